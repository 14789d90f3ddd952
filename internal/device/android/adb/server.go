package adb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A Server is where an adb server listens. Other programs share it, so nothing
// here ends it.
type Server struct{ Address string }

// UsersServer returns the server that the adb command would use.
func UsersServer() Server {
	host, port := os.Getenv("ANDROID_ADB_SERVER_ADDRESS"), cmp.Or(os.Getenv("ANDROID_ADB_SERVER_PORT"), "5037")
	if socket, ok := strings.CutPrefix(os.Getenv("ADB_SERVER_SOCKET"), "tcp:"); ok {
		if strings.Contains(socket, ":") {
			return Server{socket}
		}
		host, port = "", socket
	}
	return Server{net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port)}
}

func (s Server) query(ctx context.Context, request string) (reply string, err error) {
	err = s.talk(ctx, []string{request}, func(c conn) (err error) {
		reply, err = c.text()
		return err
	})
	return reply, err
}

// Start starts the server if nothing listens at its address. One that runs is
// left alone: the adb command would kill a server of another version.
func (s Server) Start(ctx context.Context) error {
	_, err := s.query(ctx, "host:version")
	if _, refused := errors.AsType[*net.OpError](err); !refused {
		return err
	}
	program, err := findProgram()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, program, "start-server")
	cmd.WaitDelay = time.Second // the server may keep the pipe
	if said, err := cmd.CombinedOutput(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("`adb start-server` failed (%w) and said %.300q: start the server by hand", err, said)
	}
	return nil
}

func findProgram() (string, error) {
	for _, name := range []string{"adb", filepath.Join(os.Getenv("ANDROID_HOME"), "platform-tools", "adb")} {
		if path, err := exec.LookPath(name); err == nil && filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", errors.New("no adb server runs, and adb is not on PATH or under ANDROID_HOME: install Android's platform tools (apt-get install adb)")
}

// A State is what the server says of a phone. There are more than these.
type State string

// The states that call for something.
const (
	Online       State = "device"
	Offline      State = "offline"
	Unauthorized State = "unauthorized"
)

// An Entry is one phone that the server knows.
type Entry struct {
	Serial string
	State  State
}

// Phones lists the phones that the server knows.
func (s Server) Phones(ctx context.Context) ([]Entry, error) {
	list, err := s.query(ctx, "host:devices")
	var entries []Entry
	for line := range strings.Lines(list) {
		if serial, state, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			entries = append(entries, Entry{serial, State(state)})
		}
	}
	return entries, err
}

// A Phone is one phone of a server.
type Phone struct {
	Server Server
	Serial string
}

// OverTCP reports whether the serial is an address.
func (p Phone) OverTCP() bool {
	_, _, err := net.SplitHostPort(p.Serial)
	return err == nil
}

// Reconnect has the server make its link to this phone anew, and to no other.
func (p Phone) Reconnect(ctx context.Context) error {
	if !p.OverTCP() {
		_, err := p.Server.query(ctx, "host-serial:"+p.Serial+":reconnect")
		return err
	}
	// Over TCP, reconnect would only remove the phone.
	_, _ = p.Server.query(ctx, "host:disconnect:"+p.Serial) // fails if the server has forgotten it
	reply, err := p.Server.query(ctx, "host:connect:"+p.Serial)
	if err == nil && !strings.Contains(reply, "connected to") { // the status is OKAY either way
		return &LinkError{fmt.Errorf("adb says %q", reply)}
	}
	return err
}

func (p Phone) open(ctx context.Context, service string, then func(conn) error) error {
	return p.Server.talk(ctx, []string{"host:transport:" + p.Serial, service}, then)
}
