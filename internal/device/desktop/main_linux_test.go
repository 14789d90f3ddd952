package desktop

import (
	"context"
	"image"
	"image/color"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"midwatch/internal/device"
	"midwatch/internal/device/devicetest"
	"midwatch/internal/device/process"
	"midwatch/internal/needs"
	"midwatch/internal/testgame/echo"
)

func TestMain(m *testing.M) {
	echo.Main()
	needs.Main(m)
}

func TestContract(t *testing.T) {
	t.Parallel()
	needs.Program(t, "Xvfb", "xvfb")
	devicetest.Run(t, echo.Spec(t), func(t *testing.T, game process.Spec) device.Device {
		d, err := Open(t.Context(), Config{Spec: game, Headless: image.Pt(640, 480)})
		if err != nil {
			t.Fatal(err)
		}
		return d
	})
}

// A desk is a device, and a second client of its display that stands for the
// user's other programs.
type desk struct {
	testing.TB
	*Device
	ctx   context.Context
	other *conn
	heard string
}

func newDesk(tb testing.TB) *desk {
	needs.Program(tb, "Xvfb", "xvfb")
	ctx, cancel := context.WithTimeout(tb.Context(), time.Minute)
	tb.Cleanup(cancel)
	return &desk{TB: tb, ctx: ctx}
}

// privateDesk has a private display, where the other client's windows count as
// the game's.
func privateDesk(tb testing.TB, game process.Spec, size image.Point) *desk {
	k := newDesk(tb)
	k.open(Config{Spec: game, Headless: size})
	return k
}

// userDesk has a display that the device did not start.
func userDesk(t *testing.T, game process.Spec) *desk {
	k := newDesk(t)
	server, err := startXvfb(k.ctx, image.Pt(640, 480), Config{})
	k.must(err)
	t.Cleanup(func() { k.must(server.stop(context.WithoutCancel(k.ctx))) })
	t.Setenv("DISPLAY", server.name)
	t.Setenv("XAUTHORITY", server.authority)
	k.open(Config{Spec: game})
	return k
}

func (k *desk) open(config Config) {
	var err error
	k.Device, err = Open(k.ctx, config)
	k.must(err)
	k.Cleanup(func() { k.must(k.Close(context.WithoutCancel(k.ctx))) })
	k.other, err = dial(k.ctx, k.display)
	k.must(err)
	k.Cleanup(k.other.close)
}

func (k *desk) must(err error) {
	k.Helper()
	if err != nil {
		k.Fatal(err)
	}
}

func (k *desk) launch(env ...string) {
	k.Helper()
	_, err := k.Launch(k.ctx, device.Launch{Env: env})
	k.must(err)
}

// run runs an X program to its end.
func (k *desk) run(debianPackage string, command ...string) {
	k.Helper()
	cmd := exec.CommandContext(k.ctx, needs.Program(k.TB, command[0], debianPackage), command[1:]...)
	cmd.Env = append(os.Environ(), k.display.env()...)
	if said, err := cmd.CombinedOutput(); err != nil {
		k.Fatalf("%v: %v: %s", command, err, said)
	}
}

// show has the other client map a window of one colour, past any window manager.
func (k *desk) show(r image.Rectangle, fill color.RGBA) xproto.Window {
	k.Helper()
	x := k.other.x
	id, err := xproto.NewWindowId(x)
	k.must(err)
	xproto.CreateWindow(x, 0, id, k.other.root, int16(r.Min.X), int16(r.Min.Y), uint16(r.Dx()), uint16(r.Dy()), 0,
		xproto.WindowClassInputOutput, 0, xproto.CwBackPixel|xproto.CwOverrideRedirect,
		[]uint32{uint32(fill.R)<<16 | uint32(fill.G)<<8 | uint32(fill.B), 1})
	k.must(xproto.MapWindowChecked(x, id).Check())
	return id
}

func (k *desk) capture() *image.RGBA {
	k.Helper()
	frame := new(image.RGBA)
	k.must(k.Capture(k.ctx, frame))
	return frame
}

func (k *desk) until(what string, done func() bool) {
	k.Helper()
	for !done() {
		if k.ctx.Err() != nil {
			k.Fatalf("timed out waiting for %s; the game printed %q", what, k.heard)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// await waits for the game to print the text, and returns what came before it.
func (k *desk) await(text string) (before string) {
	k.Helper()
	k.until(text, func() bool {
		k.must(k.out.Read(k.ctx, func(c device.Chunk) { k.heard += string(c.Data) }))
		return strings.Contains(k.heard, text)
	})
	before, k.heard, _ = strings.Cut(k.heard, text)
	return before
}

func tap(x, y int) device.Input { return device.Stroke{From: image.Pt(x, y), To: image.Pt(x, y)} }

func press(keys ...device.Key) device.Input { return device.Keystroke{Keys: keys} }

// idle is a game that opens no window itself.
func idle() process.Spec { return process.Spec{Command: []string{"sleep", "600"}} }
