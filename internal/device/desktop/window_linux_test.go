package desktop

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"midwatch/internal/device"
	"midwatch/internal/device/devicetest"
	"midwatch/internal/device/process"
	"midwatch/internal/needs"
	"midwatch/internal/testgame/echo"
)

func red() color.RGBA  { return color.RGBA{R: 200, G: 10, B: 30, A: 255} }
func blue() color.RGBA { return color.RGBA{R: 20, G: 40, B: 220, A: 255} }

func TestFollowsAReplacedWindow(t *testing.T) {
	t.Parallel()
	k := privateDesk(t, idle(), image.Pt(640, 480))
	k.show(image.Rect(600, 0, 632, 32), blue())
	splash := k.show(image.Rect(10, 10, 110, 90), red())
	k.launch()
	check := func(size image.Point, fill color.RGBA) {
		t.Helper()
		if frame := k.capture(); frame.Rect.Max != size || frame.RGBAAt(size.X-1, size.Y-1) != fill {
			t.Errorf("got %v of %v, want %v of %v", frame.Rect, frame.At(0, 0), size, fill)
		}
	}
	check(image.Pt(100, 80), red())

	k.must(xproto.DestroyWindowChecked(k.other.x, splash).Check())
	for _, err := range []error{k.Capture(k.ctx, new(image.RGBA)), k.Send(k.ctx, tap(1, 1))} {
		if !errors.Is(err, device.ErrNoGame) {
			t.Errorf("with only a tiny window: %v", err)
		}
	}

	main := k.show(image.Rect(50, 60, 350, 260), blue())
	check(image.Pt(300, 200), blue())
	k.must(xproto.ConfigureWindowChecked(k.other.x, main, xproto.ConfigWindowWidth, []uint32{401}).Check())
	check(image.Pt(401, 200), blue())

	k.must(k.Send(k.ctx, tap(400, 7)))
	pointer, err := xproto.QueryPointer(k.other.x, main).Reply()
	k.must(err)
	focus, err := xproto.GetInputFocus(k.other.x).Reply()
	k.must(err)
	if pointer.WinX != 400 || pointer.WinY != 7 || focus.Focus != main {
		t.Errorf("the pointer is at %d,%d and the focus on %d, not %d", pointer.WinX, pointer.WinY, focus.Focus, main)
	}
}

func TestStrokeSizeIsFromJustBeforeTheRelease(t *testing.T) {
	t.Parallel()
	k := privateDesk(t, idle(), image.Pt(640, 480))
	main := k.show(image.Rect(0, 0, 300, 200), blue())
	k.launch()
	widen := func(to uint32) {
		k.must(xproto.ConfigureWindowChecked(k.other.x, main, xproto.ConfigWindowWidth, []uint32{to}).Check())
	}
	sent := make(chan error, 1)
	go func() {
		sent <- k.Send(k.ctx, device.Stroke{From: image.Pt(5, 5), To: image.Pt(5, 5), For: time.Second})
	}()
	k.until("the press", func() bool {
		pointer, err := xproto.QueryPointer(k.other.x, main).Reply()
		return err == nil && pointer.Mask&xproto.KeyButMaskButton1 != 0
	})
	widen(400)
	k.must(<-sent)
	if widen(500); k.StrokeSize() != image.Pt(400, 200) {
		t.Errorf("got %v, want 400x200", k.StrokeSize())
	}
}

func TestAPressFollowsMotionEvenWhereThePointerRests(t *testing.T) {
	t.Parallel()
	k := privateDesk(t, echo.Spec(t), image.Pt(640, 480))
	k.launch()
	k.must(k.Hover(k.ctx, image.Pt(30, 40)))
	k.must(k.Send(k.ctx, tap(30, 40)))
	var output []byte
	k.until("the press", func() bool {
		k.must(k.Device.Output().Read(k.ctx, func(c device.Chunk) { output = append(output, c.Data...) }))
		return bytes.Contains(output, []byte("press 30,40"))
	})
	if !bytes.Contains(output, []byte("move 29,40")) {
		t.Errorf("the game printed %q", output)
	}
}

func TestWindowOverTheEdgeWithADialog(t *testing.T) {
	t.Parallel()
	k := privateDesk(t, idle(), image.Pt(320, 240))
	k.show(image.Rect(0, 0, 50, 50), red())
	k.launch()
	k.show(image.Rect(-21, 100, 400, 300), red())
	k.show(image.Rect(10, 110, 70, 170), blue())
	want := image.NewRGBA(image.Rect(0, 0, 421, 200))
	draw.Draw(want, want.Rect, image.Black, image.Point{}, draw.Src)
	draw.Draw(want, image.Rect(21, 0, 341, 140), image.NewUniform(red()), image.Point{}, draw.Src)
	draw.Draw(want, image.Rect(31, 10, 91, 70), image.NewUniform(blue()), image.Point{}, draw.Src)
	for _, shared := range []bool{true, false} {
		k.conn.shared.offered = shared
		if !bytes.Equal(k.capture().Pix, want.Pix) || k.conn.shared.offered != shared {
			t.Errorf("wrong picture with shared memory %v", shared)
		}
	}

	k.must(k.Send(k.ctx, tap(40, 20)))
	for _, in := range []device.Input{
		tap(5, 5), tap(100, 150), tap(-1, 0), tap(100, -1), tap(65536+100, 5),
		device.Stroke{From: image.Pt(50, 50), To: image.Pt(500, 50)},
		device.Scroll{At: image.Pt(5, 5), By: image.Pt(0, 1)},
		press("hyper"),
	} {
		if err := k.Send(k.ctx, in); !errors.Is(err, device.ErrRefused) {
			t.Errorf("%+v: %v, want ErrRefused", in, err)
		}
	}
}

func TestWindowTooLargeForThePrivateDisplay(t *testing.T) {
	t.Parallel()
	k := privateDesk(t, echo.Spec(t), image.Pt(320, 240))
	if _, err := k.Launch(k.ctx, device.Launch{}); err == nil || !strings.Contains(err.Error(), "headless: 331x240") || k.game != nil {
		t.Errorf("Launch: %v", err)
	}
}

func TestWakeEndsTheScreenSaver(t *testing.T) {
	t.Parallel()
	k := privateDesk(t, idle(), image.Pt(320, 240))
	k.show(image.Rect(0, 0, 100, 100), red())
	k.launch()
	xproto.SetScreenSaver(k.other.x, 0, 0, xproto.BlankingNotPreferred, xproto.ExposuresAllowed)
	k.must(xproto.ForceScreenSaverChecked(k.other.x, xproto.ScreenSaverActive).Check())
	if k.capture().RGBAAt(5, 5) == red() {
		t.Fatal("the screen saver hides nothing")
	}
	k.must(k.Wake(k.ctx))
	if got := k.capture().RGBAAt(5, 5); got != red() {
		t.Errorf("got %v", got)
	}
}

func TestSuspendedGameThatTakesNoPing(t *testing.T) {
	t.Parallel()
	k := privateDesk(t, idle(), image.Pt(320, 240))
	k.show(image.Rect(0, 0, 100, 100), red())
	k.launch()
	if err := k.Ping(k.ctx); !errors.Is(err, errors.ErrUnsupported) {
		t.Fatalf("Ping: %v", err)
	}
	k.must(syscall.Kill(k.game.Pid(), syscall.SIGSTOP))
	k.until("ErrSuspended", func() bool { return errors.Is(k.Ping(k.ctx), device.ErrSuspended) })
}

func TestForeignWindowIsNotTheGame(t *testing.T) {
	k := userDesk(t, idle())
	k.show(image.Rect(0, 0, 640, 480), red())
	ctx, cancel := context.WithTimeout(k.ctx, 100*time.Millisecond)
	defer cancel()
	if _, err := k.Launch(ctx, device.Launch{}); !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "no window") {
		t.Errorf("Launch: %v", err)
	}
}

func TestTakesBackTheTopAndTheFocus(t *testing.T) {
	game := echo.Spec(t)
	// Through a script, and with a HOME that holds no cookie.
	game.Command = append([]string{"sh", "-c", `"$@"; exit`, "sh"}, game.Command...)
	k := userDesk(t, game)
	k.launch("HOME=" + t.TempDir())

	foreign := k.show(image.Rect(20, 20, 600, 400), red())
	k.must(k.Send(k.ctx, tap(50, 60)))
	k.await("release 50,60")

	k.must(xproto.SetInputFocusChecked(k.other.x, xproto.InputFocusNone, foreign, xproto.TimeCurrentTime).Check())
	k.must(k.Send(k.ctx, press("q")))
	k.await("keyup q")
}

func TestRefusesInputUnderAWindowThatStaysOnTop(t *testing.T) {
	k := userDesk(t, echo.Spec(t))
	k.launch()
	// As a window manager that ignores every request to raise.
	k.must(xproto.ChangeWindowAttributesChecked(k.other.x, k.other.root, xproto.CwEventMask, []uint32{xproto.EventMaskSubstructureRedirect}).Check())

	k.show(image.Rect(100, 50, 200, 150), red())
	if err := k.Send(k.ctx, tap(150, 100)); !errors.Is(err, device.ErrRefused) {
		t.Errorf("a covered tap: %v", err)
	}
	k.must(k.Send(k.ctx, tap(10, 10)))
	k.must(k.Send(k.ctx, press("a")))
	k.await("keyup a")

	k.show(image.Rect(0, 0, 640, 480), blue())
	if err := k.Send(k.ctx, device.Text("secret")); !errors.Is(err, device.ErrRefused) {
		t.Errorf("text under a screen locker: %v", err)
	}
}

func TestUnderAWindowManager(t *testing.T) {
	openbox := needs.Program(t, "openbox", "openbox")
	k := userDesk(t, echo.Spec(t))
	start := func(spec process.Spec) *process.Output {
		out := process.NewOutput()
		p, err := process.Start(spec, out)
		k.must(err)
		t.Cleanup(func() { k.must(p.Stop(context.WithoutCancel(k.ctx))) })
		return out
	}
	own := k.out
	k.out = start(process.Spec{Command: []string{openbox, "--sm-disable", "--startup", "echo managing"}, Env: []string{"HOME=" + t.TempDir()}})
	k.await("managing")
	k.out = own
	k.launch()

	want := image.NewRGBA(image.Rectangle{Max: devicetest.Size()})
	devicetest.Paint(want, 0)
	k.until("the picture without its frame", func() bool { return bytes.Equal(k.capture().Pix, want.Pix) })

	k.run("xdotool", "xdotool", "windowminimize", strconv.Itoa(int(k.shown)))
	k.until("the window to go", func() bool { return errors.Is(k.Capture(k.ctx, new(image.RGBA)), device.ErrNoGame) })
	k.until("Wake to bring it back", func() bool { return k.Wake(k.ctx) == nil })
	k.until("the picture again", func() bool { return bytes.Equal(k.capture().Pix, want.Pix) })

	// A second copy of the game is as foreign as any program.
	v, err := k.look(k.ctx)
	k.must(err)
	twin := start(echo.Spec(t))
	k.until("the twin to take the focus", func() bool { return !k.other.focusInGame(v) })
	for _, at := range []image.Point{{0, 0}, {165, 100}, {330, 202}} {
		k.must(k.Send(k.ctx, tap(at.X, at.Y)))
	}
	k.must(k.Send(k.ctx, press("z")))
	for _, line := range []string{"press 0,0", "press 165,100", "press 330,202", "keyup z"} {
		k.await(line)
	}
	k.must(twin.Read(k.ctx, func(c device.Chunk) {
		if bytes.Contains(c.Data, []byte("press")) || bytes.Contains(c.Data, []byte("key")) {
			t.Errorf("the twin got input: %q", c.Data)
		}
	}))
}

func TestToRGBA(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for pixels := range 40 {
		src, got := make([]byte, 4*pixels), make([]byte, 4*pixels+4)
		_, _ = random.Read(src)
		var want []byte
		for i := 0; i < len(src); i += 4 {
			want = append(want, src[i+2], src[i+1], src[i], 0xff)
		}
		if toRGBA(got, src); !bytes.Equal(got, append(want, 0, 0, 0, 0)) {
			t.Fatalf("%x became %x", src, got)
		}
	}
}

func fullHD(b *testing.B) *desk {
	size := image.Pt(1920, 1080)
	k := privateDesk(b, idle(), size)
	k.show(image.Rectangle{Max: size}, red())
	k.launch()
	return k
}

func BenchmarkCapture1080p(b *testing.B) {
	for _, way := range []string{"shared", "socket"} {
		b.Run(way, func(b *testing.B) {
			k := fullHD(b)
			k.conn.shared.offered = way == "shared"
			frame := k.capture()
			b.ReportAllocs()
			for b.Loop() {
				k.must(k.Capture(k.ctx, frame))
			}
		})
	}
}

func BenchmarkTap(b *testing.B) {
	k := fullHD(b)
	for i := 0; b.Loop(); i++ {
		k.must(k.Send(k.ctx, tap(i%2, 0)))
	}
	b.ReportMetric((b.Elapsed()/time.Duration(b.N)-Press).Seconds()*1000, "ms-beyond-press")
}
