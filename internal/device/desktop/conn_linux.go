package desktop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"midwatch/internal/device"
)

const (
	// silence is how long a server may leave a request unanswered. It answers
	// in microseconds, but can be starved for seconds by a game that draws in
	// software.
	silence = 5 * time.Second
	// flushWait is how long a call that is over stays to see the server undo
	// what it did: ample for a live server, and short beside any deadline.
	flushWait = 250 * time.Millisecond
)

// A conn is a connection to an X server on which no wait is endless.
//
// Requests that change something are sent straight from the caller's goroutine,
// so they keep their order. Every wait for a reply goes through [await].
type conn struct {
	x       *xgb.Conn
	socket  net.Conn
	name    string
	silence time.Duration
	lost    context.Context // ends, with a device.ErrLost, when the server is given up
	giveUp  context.CancelCauseFunc

	root  xproto.Window
	atoms atoms
	pongs chan uint32 // the stamp of each ping that a window has answered

	shared   sharedMemory
	borrowed map[xproto.Keycode]xproto.Keysym // spare keys that were given a symbol
}

type atoms struct{ state, protocols, pid, active, ping xproto.Atom }

func dial(ctx context.Context, to display) (*conn, error) {
	xgb.Logger.SetOutput(io.Discard) // what matters of it also comes back as errors

	c := &conn{name: to.name, silence: silence, pongs: make(chan uint32, 16), borrowed: map[xproto.Keycode]xproto.Keysym{}}
	c.lost, c.giveUp = context.WithCancelCause(context.Background())
	if err := c.open(ctx, to); err != nil {
		c.close()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fmt.Errorf("cannot use the display %s: %w; check DISPLAY and XAUTHORITY, or set `headless: WxH` for a private display", to.name, err)
	}
	go c.takeEvents()
	return c, nil
}

func (c *conn) open(ctx context.Context, to display) error {
	addr, err := to.address()
	if err != nil {
		return err
	}
	if c.socket, err = addr.dial(ctx); err != nil {
		return err
	}
	authority, _ := os.ReadFile(to.authority) // if one is needed, the server says so
	link := &link{Conn: c.socket, cookie: findCookie(authority, addr.number, c.socket.RemoteAddr())}
	_, err = await(ctx, c, func() (_ struct{}, err error) {
		if c.x, err = xgb.NewConnNet(link); err == nil {
			err = c.learnServer(addr.screen)
		}
		return struct{}{}, err
	})
	if err == nil {
		c.shared.offered = addr.host == "" && c.has("MIT-SHM")
	}
	return err
}

func (c *conn) learnServer(screen int) error {
	setup := xproto.Setup(c.x)
	if screen >= len(setup.Roots) {
		return fmt.Errorf("it has no screen %d", screen)
	}
	c.root = setup.Roots[screen].Root
	if err := checkPixels(setup, setup.Roots[screen]); err != nil {
		return err
	}

	// The extensions' own Init functions write to maps that the readers of all
	// connections share, only to decode events and errors that never come here.
	for name, needed := range map[string]bool{"XTEST": true, "XKEYBOARD": true, "X-Resource": false, "MIT-SHM": false, "DPMS": false} {
		extension, err := xproto.QueryExtension(c.x, uint16(len(name)), name).Reply()
		switch {
		case err != nil:
			return err
		case extension.Present:
			c.x.Extensions[name] = extension.MajorOpcode
		case needed:
			return fmt.Errorf("it lacks the %s extension", name)
		}
	}
	for name, atom := range map[string]*xproto.Atom{
		"WM_STATE": &c.atoms.state, "WM_PROTOCOLS": &c.atoms.protocols,
		"_NET_WM_PID": &c.atoms.pid, "_NET_ACTIVE_WINDOW": &c.atoms.active, "_NET_WM_PING": &c.atoms.ping,
	} {
		reply, err := xproto.InternAtom(c.x, false, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		*atom = reply.Atom
	}
	// Answers to pings are sent to those who watch the root's children.
	xproto.ChangeWindowAttributes(c.x, c.root, xproto.CwEventMask, []uint32{xproto.EventMaskSubstructureNotify})
	return c.useXKB()
}

func (c *conn) has(extension string) bool { return c.x.Extensions[extension] != 0 }

// takeEvents keeps xgb's queue empty: when that fills, replies stop too.
func (c *conn) takeEvents() {
	for {
		event, err := c.x.WaitForEvent()
		if event == nil && err == nil {
			c.lose("closed the connection")
			return
		}
		if m, ok := event.(xproto.ClientMessageEvent); ok && m.Type == c.atoms.protocols && m.Data.Data32[0] == uint32(c.atoms.ping) {
			select {
			case c.pongs <- m.Data.Data32[1]:
			default:
			}
		}
	}
}

func (c *conn) lose(how string) {
	c.giveUp(fmt.Errorf("%w: the X server of display %s %s; see the system log for why", device.ErrLost, c.name, how))
}

// await runs ask, which waits for replies, and returns as soon as it does, the
// context ends or the server is lost. Since ask may outlive the call, it must
// change nothing that is used afterwards.
func await[T any](ctx context.Context, c *conn, ask func() (T, error)) (T, error) {
	var none, answer T
	if err := errors.Join(ctx.Err(), context.Cause(c.lost)); err != nil {
		return none, err
	}
	// The clock runs on after a cancelled call, so a series of impatient calls
	// also finds the server out.
	limit := c.silence
	watchdog := time.AfterFunc(limit, func() { c.lose(fmt.Sprintf("has not answered for %v", limit)) })
	done := make(chan error, 1)
	go func() {
		var err error
		answer, err = ask()
		watchdog.Stop()
		if errors.Is(err, io.EOF) {
			c.lose("closed the connection")
			return
		}
		done <- err
	}()
	select {
	case err := <-done:
		return answer, err
	case <-c.lost.Done():
		return none, context.Cause(c.lost)
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// sync returns once the server has carried out all that was sent.
func (c *conn) sync(ctx context.Context) error {
	_, err := await(ctx, c, func() (*xproto.GetInputFocusReply, error) { return xproto.GetInputFocus(c.x).Reply() })
	return err
}

// flush is a brief sync for cleaning up, even after the context has ended. What
// was sent is carried out whether or not the wait succeeds.
func (c *conn) flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushWait)
	defer cancel()
	_ = c.sync(ctx)
}

// close closes the socket, which ends xgb's goroutines. Its own Close would
// wait for the server.
func (c *conn) close() {
	c.lose("was disconnected")
	if c.socket != nil {
		c.socket.Close()
	}
	c.shared.free()
}

// A link is the socket as xgb sees it. It bounds each write, and puts our
// cookie in the greeting, since xgb takes one only from this process's
// environment.
type link struct {
	net.Conn
	cookie  []byte
	greeted bool
}

func (l *link) Write(data []byte) (int, error) {
	if err := l.SetWriteDeadline(time.Now().Add(silence)); err != nil {
		return 0, err
	}
	if l.greeted {
		return l.Conn.Write(data)
	}
	l.greeted = true
	scheme := cookieScheme
	if l.cookie == nil {
		scheme = ""
	}
	greeting := make([]byte, 12+xgb.Pad(len(scheme))+xgb.Pad(len(l.cookie)))
	copy(greeting, data[:6]) // the byte order and the protocol's version
	xgb.Put16(greeting[6:], uint16(len(scheme)))
	xgb.Put16(greeting[8:], uint16(len(l.cookie)))
	copy(greeting[12:], scheme)
	copy(greeting[12+xgb.Pad(len(scheme)):], l.cookie)
	_, err := l.Conn.Write(greeting)
	return len(data), err
}
