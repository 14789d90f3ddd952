//go:build linux

package x11

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device/devicetest"
	"midwatch/internal/needs"
)

// A desk is a window on a server of its own, and a second client to play the
// user and the window manager.
type desk struct {
	testing.TB
	*Window
	user       *xgb.Conn
	stopServer context.CancelFunc
}

func newDesk(tb testing.TB, size image.Point, serverArgs ...string) *desk {
	xvfb := needs.Program(tb, "Xvfb", "xvfb")
	// Left to choose, an Xvfb in a network namespace can take another's socket.
	display := fmt.Sprintf(":%d", 60000+os.Getpid()%5000)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(tb.Context()), time.Minute)
	server := exec.CommandContext(ctx, xvfb, append(serverArgs, display, "-displayfd", "1", "-nolisten", "tcp",
		"-noreset", "-screen", "0", fmt.Sprintf("%dx%dx24", size.X, size.Y))...)
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) }
	d := &desk{TB: tb, stopServer: cancel}
	ready, err := server.StdoutPipe()
	d.must(err)
	d.must(server.Start())
	tb.Cleanup(func() {
		cancel()
		_ = server.Wait()
	})
	_, err = bufio.NewReader(ready).ReadString('\n')
	d.must(err)
	tb.Setenv("DISPLAY", display)

	d.Window, err = Open(Options{Title: "Grüße", Size: size})
	d.must(err)
	tb.Cleanup(d.Close)
	d.user, err = xgb.NewConn()
	d.must(err)
	tb.Cleanup(func() { hangUp(d.user) })
	d.must(xtest.Init(d.user))
	d.focus(d.id)
	return d
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) focus(window xproto.Window) {
	d.must(xproto.SetInputFocusChecked(d.user, xproto.InputFocusNone, window, xproto.TimeCurrentTime).Check())
}

// keys presses positive keycodes and releases negative ones.
func (d *desk) keys(codes ...int) {
	for _, code := range codes {
		kind := byte(xproto.KeyPress)
		if code < 0 {
			kind, code = xproto.KeyRelease, -code
		}
		d.must(xtest.FakeInputChecked(d.user, kind, byte(code), 0, d.root, 0, 0, 0).Check())
	}
}

func (d *desk) tell(protocol xproto.Atom) {
	message := xproto.ClientMessageEvent{Format: 32, Window: d.id, Type: d.protocols,
		Data: xproto.ClientMessageDataUnionData32New([]uint32{uint32(protocol), 77, uint32(d.id), 0, 0})}
	d.must(xproto.SendEventChecked(d.user, false, d.id, 0, string(message.Bytes())).Check())
}

// pollUntil gathers events until done. The server's own deadline bounds it.
func (d *desk) pollUntil(done func([]wire.Event) bool) (all []wire.Event, err error) {
	for ; err == nil && !done(all); time.Sleep(time.Millisecond) {
		var events []wire.Event
		events, err = d.Poll()
		all = append(all, slices.DeleteFunc(events, func(e wire.Event) bool { return e.Kind == wire.Blur || e.Kind == wire.Focus })...)
	}
	return all, err
}

func (d *desk) awaitEnd() error {
	_, err := d.pollUntil(func([]wire.Event) bool { return false })
	return err
}

// expect takes events as "+key", "-key" and typed text.
func (d *desk) expect(want string) {
	d.Helper()
	events, err := d.pollUntil(func(all []wire.Event) bool { return len(all) >= len(strings.Fields(want)) })
	d.must(err)
	var got []string
	for _, e := range events {
		got = append(got, map[wire.Kind]string{wire.KeyDown: "+", wire.KeyUp: "-"}[e.Kind]+string(e.Key)+e.Text)
	}
	if diff := cmp.Diff(strings.Fields(want), got); diff != "" {
		d.Fatal(diff)
	}
}

// Keycodes of Xvfb's default layout.
const keyA, key1, keyShift, keyCtrl, keyCaps, keySpare = 38, 10, 50, 37, 66, 248

func TestKeyboard(t *testing.T) {
	d := newDesk(t, image.Pt(64, 48))
	d.keys(keyA, -keyA, keyA, -keyA)
	d.expect("+a a -a +a a -a")
	d.keys(keyShift, keyA, -keyA, key1, -key1, -keyShift)
	d.expect("+shift +a A -a +1 ! -1 -shift")
	d.keys(keyCaps, -keyCaps, keyA, -keyA, key1, -key1, keyShift, keyA, -keyA, -keyShift, keyCaps, -keyCaps)
	d.expect("+a A -a +1 1 -1 +shift +a a -a -shift")
	d.keys(keyCtrl, keyA, -keyA, -keyCtrl)
	d.expect("+ctrl +a -a -ctrl")

	for text, sym := range map[string]xproto.Keysym{"ü": 0xfc, "勇": 0x01000000 + '勇'} {
		d.must(xproto.ChangeKeyboardMappingChecked(d.user, 1, keySpare, 2, []xproto.Keysym{sym, sym}).Check())
		d.keys(keySpare, -keySpare)
		d.expect(text)
	}

	d.keys(keyA)
	time.Sleep(800 * time.Millisecond) // the server repeats after 660 ms
	d.focus(d.root)
	d.expect("+a a -a")
}

func TestPaint(t *testing.T) {
	for name, serverArgs := range map[string][]string{"shared": nil, "plain": {"-extension", "MIT-SHM"}} {
		t.Run(name, func(t *testing.T) {
			size := devicetest.Size() // too large for one request
			d := newDesk(t, size, serverArgs...)
			if shared := d.canvas.segment != 0; shared != (name == "shared") {
				t.Errorf("shared memory: %v", shared)
			}
			want := make([]byte, 4*size.X*size.Y)
			_, _ = rand.NewChaCha8([32]byte{}).Read(want)
			d.must(d.Paint(func(picture *image.RGBA) { copy(picture.Pix, want) }))
			got, err := xproto.GetImage(d.user, xproto.ImageFormatZPixmap, xproto.Drawable(d.id),
				0, 0, uint16(size.X), uint16(size.Y), 0xffffff).Reply()
			d.must(err)
			for i := 0; i < len(want); i += 4 {
				if bgr := []byte{want[i+2], want[i+1], want[i]}; !slices.Equal(got.Data[i:i+3], bgr) {
					t.Fatalf("pixel %d is %v, want %v", i/4, got.Data[i:i+3], bgr)
				}
			}
		})
	}
}

func TestWindowManager(t *testing.T) {
	d := newDesk(t, image.Pt(64, 48))
	property := func(name string) []byte {
		atom, err := xproto.InternAtom(d.user, true, uint16(len(name)), name).Reply()
		d.must(err)
		reply, err := xproto.GetProperty(d.user, false, d.id, atom.Atom, xproto.AtomAny, 0, 100).Reply()
		d.must(err)
		return reply.Value
	}
	if title, pid := property("_NET_WM_NAME"), xgb.Get32(property("_NET_WM_PID")); string(title) != "Grüße" || int(pid) != os.Getpid() {
		t.Errorf("title %q, pid %d", title, pid)
	}

	d.must(xproto.ChangeWindowAttributesChecked(d.user, d.root, xproto.CwEventMask,
		[]uint32{xproto.EventMaskSubstructureNotify}).Check())
	answered := func([]wire.Event) bool {
		event, _ := d.user.PollForEvent()
		pong, ok := event.(xproto.ClientMessageEvent)
		return ok && pong.Window == d.root && pong.Data.Data32[1] == 77
	}
	d.tell(d.ping)
	time.Sleep(50 * time.Millisecond)
	if answered(nil) {
		t.Fatal("a ping was answered while the game's loop stood still")
	}
	_, err := d.pollUntil(answered)
	d.must(err)

	d.tell(d.deleteWindow)
	if err := d.awaitEnd(); !errors.Is(err, ErrClosed) {
		t.Errorf("got %v, want ErrClosed", err)
	}
}

func TestDestroyed(t *testing.T) {
	d := newDesk(t, image.Pt(64, 48))
	d.must(xproto.DestroyWindowChecked(d.user, d.id).Check())
	if paint, poll := d.Paint(func(*image.RGBA) {}), d.awaitEnd(); !errors.Is(paint, ErrClosed) || !errors.Is(poll, ErrClosed) {
		t.Errorf("got %v and %v, want ErrClosed", paint, poll)
	}
}

func TestServerGone(t *testing.T) {
	d := newDesk(t, image.Pt(64, 48))
	d.stopServer()
	if err := d.awaitEnd(); errors.Is(err, ErrClosed) {
		t.Error("a lost server passed for a closed window")
	}
	if d.Paint(func(*image.RGBA) {}) == nil {
		t.Error("painted with no server")
	}
}

func TestNoDisplay(t *testing.T) {
	t.Setenv("DISPLAY", "")
	if _, err := Open(Options{Size: image.Pt(1, 1)}); err == nil || !strings.Contains(err.Error(), "set DISPLAY") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkPaint1080p(b *testing.B) {
	d := newDesk(b, image.Pt(1920, 1080))
	b.ReportAllocs()
	for b.Loop() {
		d.must(d.Paint(func(*image.RGBA) {}))
	}
}
