package desktop

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"
	"unsafe"

	"midwatch/internal/device"
	"midwatch/internal/device/win32"
)

const coverRemedy = "close that window, and turn on Do Not Disturb for the night"

// What GetSystemMetrics is asked for.
const (
	virtualLeft   = 76
	virtualTop    = 77
	virtualWidth  = 78
	virtualHeight = 79
	monitorCount  = 80
	buttonsSwap   = 23
	remoteSession = 0x1000
)

type windowID = win32.Window

func metric(which uintptr) int { return int(int32(win32.User.Call("GetSystemMetrics", which))) }

// virtualScreen surrounds all monitors. Those left of or above the main one
// have negative coordinates.
func virtualScreen() image.Rectangle {
	return image.Rect(0, 0, metric(virtualWidth), metric(virtualHeight)).Add(image.Pt(metric(virtualLeft), metric(virtualTop)))
}

// drawn lists the windows on the screen, from the top of the stack down.
func drawn() []windowID {
	return slices.DeleteFunc(win32.Visible(), func(id windowID) bool { return id.Minimised() || id.Cloaked() })
}

// survey lists the windows of all applications, but for consoles: those go by
// the name of the program that prints to them.
func (d *Device) survey(ctx context.Context) (view, error) {
	if err := d.checkLately(ctx); err != nil {
		return view{}, err
	}
	return await(ctx, d.conn, func() (view, error) {
		v := view{screen: virtualScreen()}
		for _, id := range slices.Backward(drawn()) {
			if _, pid := id.Maker(); id.Class() != "ConsoleWindowClass" {
				v.windows = append(v.windows, window{id: id, area: id.Client(), pids: []int{pid}})
			}
		}
		return v, nil
	})
}

// owns reports whether a window is the game's, or the likeness that Windows
// puts in the place of one that has hung.
func (v view) owns(id windowID) bool {
	return v.holds(id) || v.holds(windowID(win32.User.Call("HungWindowFromGhostWindow", uintptr(id))))
}

// showsGame reports whether a press at this place on the screen would land in
// one of the game's windows.
func (*conn) showsGame(v view, at image.Point) bool {
	const root = 2
	under := win32.User.Call("WindowFromPoint", uintptr(uint64(uint32(at.X))|uint64(uint32(at.Y))<<32)) // a POINT, by value
	return v.owns(windowID(win32.User.Call("GetAncestor", under, root)))
}

func (*conn) focusInGame(v view) bool {
	return v.owns(windowID(win32.User.Call("GetForegroundWindow")))
}

// bringForward raises the game's windows in their order, and activates the main
// one or its dialog. It waits for none of them.
func (*conn) bringForward(v view) {
	const keepSize, keepPlace, keepFocus, async = 0x1, 0x2, 0x10, 0x4000
	// The foreground is granted to the source of the last input, even an empty one.
	_ = send(input{})
	win32.User.Call("SetForegroundWindow", win32.User.Call("GetLastActivePopup", uintptr(v.main.id)))
	for _, w := range v.windows {
		win32.User.Call("SetWindowPos", uintptr(w.id), 0, 0, 0, 0, 0, keepSize|keepPlace|keepFocus|async)
	}
}

// Wake implements [device.Waker].
func (d *Device) Wake(ctx context.Context) error {
	const displayRequired, restore = 0x2, 9
	win32.Kernel.Call("SetThreadExecutionState", displayRequired)
	_, err := d.reach(ctx)
	if !errors.Is(err, device.ErrNoGame) || d.ended() || !d.shown.Minimised() {
		return err
	}
	win32.User.Call("ShowWindowAsync", uintptr(d.shown), restore)
	return d.awaitReturn(ctx)
}

// leave minimises the game, and waits until that is done.
func (d *Device) leave(ctx context.Context, v view) error {
	const minimise = 6
	win32.User.Call("ShowWindowAsync", uintptr(v.main.id), minimise)
	for !v.main.id.Minimised() && !d.ended() {
		if err := d.pause(ctx, poll); err != nil {
			return err
		}
	}
	return nil
}

// Ping implements [device.Prober] with an empty message, which a window takes
// only in its message loop.
func (d *Device) Ping(ctx context.Context) error {
	v, err := d.look(ctx)
	if err != nil {
		return err
	}
	// Windows withdraws a message whose time is up, so the next follows at once:
	// a slow game looks only once a frame.
	for id := v.main.id; ; {
		answered, err := await(ctx, d.conn, func() (bool, error) { return answers(id, pingRecheck), nil })
		if answered || err != nil {
			return err
		}
		if now, err := d.look(ctx); err != nil || !now.holds(id) {
			return err // a window that is gone reads nothing more
		}
		if err := d.checkRights(v); err != nil {
			return errors.ErrUnsupported
		}
	}
}

func answers(id windowID, within time.Duration) bool {
	const wmNull = 0
	var result uintptr
	return win32.User.Call("SendMessageTimeoutW", uintptr(id), wmNull, 0, 0, 0, uintptr(within.Milliseconds()), uintptr(unsafe.Pointer(&result))) != 0
}
