package desktop

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

const (
	socketPrefix = "/tmp/.X11-unix/X"
	firstTCPPort = 6000

	cookieScheme = "MIT-MAGIC-COOKIE-1"
	// Two families of address in an authority file. The others are IP addresses.
	familyLocal = 256
	familyWild  = 65535
)

// A display is what a client needs to reach an X server.
type display struct {
	name      string // as in DISPLAY
	authority string // the file that holds its cookie
}

func userDisplay() display {
	// Made absolute, because the game has a folder and a HOME of its own.
	authority, _ := filepath.Abs(cmp.Or(os.Getenv("XAUTHORITY"), filepath.Join(os.Getenv("HOME"), ".Xauthority")))
	return display{name: os.Getenv("DISPLAY"), authority: authority}
}

func (d display) env() []string { return []string{"DISPLAY=" + d.name, "XAUTHORITY=" + d.authority} }

// An address is a display's name taken apart: [host]:number[.screen].
type address struct {
	host           string
	number, screen int
}

func (d display) address() (address, error) {
	parts := regexp.MustCompile(`^(?:unix|\[?(.*?)\]?):(\d{1,5})(?:\.(\d{1,3}))?$`).FindStringSubmatch(d.name)
	if parts == nil {
		return address{}, errors.New("that is not a display's name, such as :0")
	}
	a := address{host: parts[1]}
	a.number, _ = strconv.Atoi(parts[2])
	a.screen, _ = strconv.Atoi(parts[3]) // 0 if left out
	return a, nil
}

// dial is here, not left to xgb, so that the socket can be given deadlines.
func (a address) dial(ctx context.Context) (net.Conn, error) {
	dialer := net.Dialer{Timeout: silence}
	if a.host == "" {
		return dialer.DialContext(ctx, "unix", socketPrefix+strconv.Itoa(a.number))
	}
	return dialer.DialContext(ctx, "tcp", net.JoinHostPort(a.host, strconv.Itoa(firstTCPPort+a.number)))
}

// authorityEntry is a record of an authority file that gives the cookie for a
// display number on any host: a family, then four counted strings.
func authorityEntry(number int, cookie []byte) []byte {
	entry := binary.BigEndian.AppendUint16(nil, familyWild)
	for _, field := range []string{"", strconv.Itoa(number), cookieScheme, string(cookie)} {
		entry = append(binary.BigEndian.AppendUint16(entry, uint16(len(field))), field...)
	}
	return entry
}

// findCookie returns an authority file's cookie for a display number at peer,
// or nil: a server may let a client in without one.
func findCookie(file []byte, number int, peer net.Addr) []byte {
	hostname, _ := os.Hostname()
	tcp, overTCP := peer.(*net.TCPAddr)
	local := !overTCP || tcp.IP.IsLoopback()

	rest := bytes.NewBuffer(file)
	short := func() int {
		var n [2]byte
		copy(n[:], rest.Next(2))
		return int(binary.BigEndian.Uint16(n[:]))
	}
	for rest.Len() > 0 {
		family := short()
		host, display, scheme, cookie := rest.Next(short()), string(rest.Next(short())), rest.Next(short()), rest.Next(short())
		ours := family == familyWild ||
			family == familyLocal && local && string(host) == hostname ||
			family != familyLocal && overTCP && tcp.IP.Equal(host)
		if ours && (display == "" || display == strconv.Itoa(number)) && string(scheme) == cookieScheme {
			return cookie
		}
	}
	return nil
}
