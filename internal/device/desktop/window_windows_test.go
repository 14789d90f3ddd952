package desktop

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
	"midwatch/internal/device/devicetest"
	"midwatch/internal/device/process"
	"midwatch/internal/device/win32"
	"midwatch/internal/engine/gdi"
	"midwatch/internal/event"
	"midwatch/internal/testgame/echo"
)

// A desk is a device with the echo game on it.
type desk struct {
	testing.TB
	*Device
	ctx    context.Context
	exited <-chan event.Exit
}

func newDesk(tb testing.TB, game process.Spec) *desk {
	ctx, cancel := context.WithTimeout(tb.Context(), 20*time.Second)
	tb.Cleanup(cancel)
	k := &desk{TB: tb, ctx: ctx}
	var err error
	k.Device, err = Open(ctx, Config{Spec: game})
	k.must(err)
	tb.Cleanup(func() { k.must(k.Close(context.WithoutCancel(ctx))) })
	k.exited, err = k.Launch(ctx, device.Launch{})
	k.must(err)
	k.awaitPicture(0)
	return k
}

func (k *desk) must(err error) {
	k.Helper()
	if err != nil {
		k.Fatal(err)
	}
}

func (k *desk) awaitPicture(presses int) {
	k.Helper()
	got, want := new(image.RGBA), image.NewRGBA(image.Rectangle{Max: devicetest.Size()})
	for devicetest.Paint(want, presses); !bytes.Equal(got.Pix, want.Pix); time.Sleep(10 * time.Millisecond) {
		k.must(k.Capture(k.ctx, got))
	}
}

func tap(x, y int) device.Input { return device.Stroke{From: image.Pt(x, y), To: image.Pt(x, y)} }

// stranger shows another program's window, in white, over the game's corner.
// The function closes it, and counts the presses and keys that it got.
func (k *desk) stranger(topmost bool) (inputs func() int) {
	ctx, cancel := context.WithCancel(k.ctx)
	shown, count := make(chan error), make(chan int, 1)
	go func() {
		n := 0
		defer func() { count <- n }()
		w, err := gdi.Open("Stranger", image.Pt(150, 100))
		if err != nil {
			shown <- err
			return
		}
		defer w.Close()
		if topmost {
			const above, keepSizeAndPlace = ^uintptr(0), 3
			win32.User.Call("SetWindowPos", win32.User.Call("GetActiveWindow"), above, 0, 0, 0, 0, keepSizeAndPlace)
		}
		for frame := 0; ctx.Err() == nil; frame++ {
			events, _ := w.Poll()
			for _, e := range events {
				if e.Kind != wire.Move && e.Kind != wire.Blur && e.Kind != wire.Focus {
					n++
				}
			}
			_ = w.Paint(func(p *image.RGBA) { draw.Draw(p, p.Rect, image.White, image.Point{}, draw.Src) })
			if time.Sleep(10 * time.Millisecond); frame == 10 {
				shown <- nil
			}
		}
	}()
	k.must(<-shown)
	k.Cleanup(cancel)
	return func() int {
		cancel()
		return <-count
	}
}

func TestRaisesTheGame(t *testing.T) {
	k := newDesk(t, echo.Spec(t))
	inputs := k.stranger(false)
	k.must(k.Send(k.ctx, device.Text("a")))
	k.must(k.Send(k.ctx, tap(50, 50)))
	k.awaitPicture(1)
	if n := inputs(); n != 0 {
		t.Errorf("another program got %d inputs", n)
	}
}

func TestCoverThatStays(t *testing.T) {
	k := newDesk(t, echo.Spec(t))
	inputs := k.stranger(true)
	if err := k.Send(k.ctx, tap(50, 50)); !errors.Is(err, device.ErrRefused) {
		t.Errorf("a tap under a cover: %v, want ErrRefused", err)
	}
	frame := new(image.RGBA)
	if err := k.Capture(k.ctx, frame); err == nil {
		if want := (color.RGBA{R: 50, G: 50, B: 40, A: 0xff}); frame.RGBAAt(50, 50) != want {
			t.Errorf("under the cover, %s gave %v, want %v", k.CaptureMethod(), frame.At(50, 50), want)
		}
	} else if !errors.Is(err, device.ErrCovered) {
		t.Errorf("a picture under a cover: %v, want ErrCovered", err)
	}
	if n := inputs(); n != 0 {
		t.Errorf("another program got %d inputs", n)
	}
	k.awaitPicture(0)
}

func TestWakeRestores(t *testing.T) {
	const minimise = 6
	k := newDesk(t, echo.Spec(t))
	win32.User.Call("ShowWindow", uintptr(k.shown), minimise)
	if err := k.Capture(k.ctx, new(image.RGBA)); !errors.Is(err, device.ErrNoGame) {
		t.Errorf("a picture of a minimised game: %v, want ErrNoGame", err)
	}
	k.must(k.Wake(k.ctx))
	k.awaitPicture(0)
}

func TestMovedWindowOfAChild(t *testing.T) {
	const keepSize = 1
	game := echo.Spec(t)
	game.Command = append([]string{"cmd", "/c"}, game.Command...)
	k := newDesk(t, game)
	win32.User.Call("SetWindowPos", uintptr(k.shown), 0, 401, 303, 0, 0, keepSize)
	k.must(k.Send(k.ctx, tap(5, 5)))
	k.must(k.Ping(k.ctx))
	k.awaitPicture(1)
}

func TestStopAsksFirst(t *testing.T) {
	k := newDesk(t, echo.Spec(t))
	k.must(k.Stop(k.ctx))
	if exit := <-k.exited; exit.Code != 0 {
		t.Errorf("the game %v, want it to leave by itself", exit)
	}
}

func TestBarriers(t *testing.T) {
	for s, want := range map[session]string{
		{service: true, otherDesktop: true}: "session 0",
		{disconnected: true, locked: true}:  "disconnected",
		{locked: true}:                      "is locked",
		{otherDesktop: true}:                "screen saver",
	} {
		if got := s.barrier(); !strings.Contains(got.seen, want) || got.remedy == "" {
			t.Errorf("%+v: got %+v, want %q and a remedy", s, got, want)
		}
	}
}

func TestNormaliseHitsThePixel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pair := func(name string, least, x, y int) image.Point {
			return image.Pt(rapid.IntRange(least, x).Draw(t, name+" x"), rapid.IntRange(least, y).Draw(t, name+" y"))
		}
		size, origin := pair("size", 1, 16384, 16384), pair("origin", -16384, 0, 0)
		at := pair("point", 0, size.X-1, size.Y-1)
		got := normalise(at.Add(origin), image.Rectangle{Max: size}.Add(origin))
		if back := image.Pt(got.X*size.X>>16, got.Y*size.Y>>16); back != at {
			t.Fatalf("%v lands on %v", at, back)
		}
	})
}
