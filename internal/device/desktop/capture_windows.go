package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"runtime"
	"slices"
	"time"
	"unsafe"

	"midwatch/internal/device"
	"midwatch/internal/device/win32"
)

// The ways to take a picture.
const (
	fromScreen = "a copy of the screen"
	fromWindow = "PrintWindow"
)

// printWait is how long a window gets to draw itself. One that has hung never does.
const printWait = 500 * time.Millisecond

// Capture implements [device.Device]. The screen comes first, since it has the
// game's menus and dialogs. Where that is black or shows another program, the
// window is asked to draw itself, and failing that it is raised.
func (d *Device) Capture(ctx context.Context, frame *image.RGBA) error {
	for deadline := time.Now().Add(raiseWait); ; {
		late := time.Now().After(deadline)
		v, err := d.look(ctx)
		if err != nil {
			return err
		}
		area := v.main.area
		shown, over := area.Intersect(v.screen), v.covers()
		if err := render(frame, area, shown, copyScreen(shown)); err != nil {
			return errors.Join(err, d.Check(ctx))
		}
		// A window may have come or moved meanwhile.
		over = append(over, v.covers()...)
		steady := v.main.id.Client() == area && slices.Contains(drawn(), v.main.id)
		solid := slices.DeleteFunc(slices.Clone(over), func(c cover) bool { return c.overlay })
		for _, c := range solid {
			draw.Draw(frame, c.area.Sub(area.Min), image.Black, image.Point{}, draw.Src)
		}
		d.method = fromScreen
		switch dark := black(frame); {
		case !steady:
			if late {
				return fmt.Errorf("%w: it keeps moving", device.ErrNoGame)
			}
		case len(over) == 0 && !dark:
			return nil
		case d.print(ctx, v.main, frame):
			d.method = fromWindow
			return nil
		case len(solid) == 0, late && dark && !slices.ContainsFunc(solid, func(c cover) bool { return shown.In(c.area) }):
			return ctx.Err() // all that can be seen of the game agrees
		case late:
			return fmt.Errorf("%w by a window of class %q, and draws no picture of itself: %s", device.ErrCovered, solid[0].id.Class(), coverRemedy)
		default:
			d.conn.bringForward(v)
		}
		if err := d.pause(ctx, poll); err != nil {
			return err
		}
	}
}

// A cover is another program's window over the game's.
type cover struct {
	id   windowID
	area image.Rectangle
	// An overlay lets light and presses through. Graphics drivers keep an empty
	// one over the whole screen.
	overlay bool
}

func (v view) covers() (over []cover) {
	const extendedStyle, layeredAndTransparent = ^uintptr(19), 0x80000 | 0x20
	for _, id := range drawn() {
		if id == v.main.id {
			break
		}
		if area := id.Frame(); area.Overlaps(v.main.area) && !v.owns(id) {
			style := win32.User.Call("GetWindowLongW", uintptr(id), extendedStyle)
			over = append(over, cover{id, area, style&layeredAndTransparent == layeredAndTransparent})
		}
	}
	return over
}

func black(frame *image.RGBA) bool {
	for p := range slices.Chunk(frame.Pix, 4) {
		if p[0]|p[1]|p[2] != 0 {
			return false
		}
	}
	return true
}

// print replaces frame with the window's own picture, if it gives one. Success
// is not enough: it may come with a picture that is all black.
func (d *Device) print(ctx context.Context, w window, frame *image.RGBA) bool {
	if stretched(w.id) {
		return false
	}
	select {
	case d.printing <- struct{}{}:
	default:
		return false // the last request still holds a thread
	}
	printed := make(chan *image.RGBA, 1)
	go func() {
		own := new(image.RGBA)
		_ = render(own, w.area, w.area, func(canvas uintptr) bool { // a failure leaves it empty
			const clientOnly, fullContent = 1, 2
			return win32.User.Call("PrintWindow", uintptr(w.id), canvas, clientOnly|fullContent) != 0
		})
		<-d.printing
		printed <- own
	}()
	select {
	case own := <-printed:
		return !black(own) && copy(frame.Pix, own.Pix) > 0
	case <-time.After(printWait):
	case <-ctx.Done():
	}
	return false
}

// stretched reports whether Windows scales the window for its monitor. Its own
// picture then has another size than the one that inputs use.
func stretched(id windowID) bool {
	const nearest, effective = 2, 0
	var x, y uint32
	monitor := win32.User.Call("MonitorFromWindow", uintptr(id), nearest)
	win32.Scaling.Call("GetDpiForMonitor", monitor, effective, uintptr(unsafe.Pointer(&x)), uintptr(unsafe.Pointer(&y)))
	return x != uint32(win32.User.Call("GetDpiForWindow", uintptr(id)))
}

func copyScreen(r image.Rectangle) func(canvas uintptr) bool {
	return func(canvas uintptr) bool {
		const sourceCopy = 0x00cc0020
		screen := win32.User.Call("GetDC", 0)
		defer win32.User.Call("ReleaseDC", 0, screen)
		return win32.GDI.Call("BitBlt", canvas, 0, 0, uintptr(r.Dx()), uintptr(r.Dy()), screen, uintptr(r.Min.X), uintptr(r.Min.Y), sourceCopy) != 0
	}
}

// render has paint draw the part of an area that is shown, and makes frame its picture.
func render(frame *image.RGBA, area, shown image.Rectangle, paint func(canvas uintptr) bool) error {
	if shown.Empty() {
		fill(frame, area, shown, nil)
		return nil
	}
	runtime.LockOSThread() // a device context belongs to its thread
	defer runtime.UnlockOSThread()
	var pixels *byte
	bitmap := win32.GDI.Call("CreateDIBSection", 0, uintptr(unsafe.Pointer(win32.BGRX(shown.Size()))), 0, uintptr(unsafe.Pointer(&pixels)), 0, 0)
	defer win32.GDI.Call("DeleteObject", bitmap)
	canvas := win32.GDI.Call("CreateCompatibleDC", 0)
	defer win32.GDI.Call("DeleteDC", canvas)
	if bitmap == 0 || win32.GDI.Call("SelectObject", canvas, bitmap) == 0 || !paint(canvas) {
		return errors.New("the desktop would not give its picture: check that it is unlocked and connected")
	}
	win32.GDI.Call("GdiFlush")
	fill(frame, area, shown, unsafe.Slice(pixels, 4*shown.Dx()*shown.Dy()))
	return nil
}
