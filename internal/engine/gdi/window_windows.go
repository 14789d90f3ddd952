// Package gdi is the engine's window on Windows.
package gdi

import (
	"errors"
	"image"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"

	"midwatch/internal/device"
	"midwatch/internal/device/win32"
)

// ErrClosed means that the player has closed the window.
var ErrClosed = errors.New("the window was closed")

// A Window shows pictures of one size and collects the player's input. Only the
// goroutine that opened it may use it.
type Window struct {
	id      win32.Window
	picture *image.RGBA
	names   map[win32.VirtualKey]device.Key
	high    rune // the first half of a surrogate pair
	away    bool // it had lost the focus at the last poll
}

// A class is a WNDCLASSW.
type class struct {
	style              uint32
	procedure          uintptr
	_                  [2]int32
	_, _, cursor, _, _ uintptr
	name               *uint16
}

// Open shows a window whose client area has the size.
func Open(title string, size image.Point) (*Window, error) {
	const (
		fixedFrame = 0x00ca0000 // a caption, a menu and a minimise button
		visible    = 0x10000000
		arrow      = 32512
	)
	runtime.LockOSThread() // messages go to the thread that made the window
	win32.UseRealPixels()
	// Input is read from the queue, so the system's own procedure does for the rest.
	c := class{
		procedure: windows.NewLazySystemDLL(string(win32.User)).NewProc("DefWindowProcW").Addr(),
		cursor:    win32.User.Call("LoadCursorW", 0, arrow), name: windows.StringToUTF16Ptr("midwatch"),
	}
	win32.User.Call("RegisterClassW", uintptr(unsafe.Pointer(&c))) // fails, harmlessly, for a second window
	frame := win32.Rect{Max: win32.Point{X: int32(size.X), Y: int32(size.Y)}}
	win32.User.Call("AdjustWindowRect", uintptr(unsafe.Pointer(&frame)), fixedFrame, 0)
	outer := frame.Rectangle().Size()
	id := win32.User.Call("CreateWindowExW", 0, uintptr(unsafe.Pointer(c.name)), uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(title))),
		fixedFrame|visible, 0, 0, uintptr(outer.X), uintptr(outer.Y), 0, 0, 0, 0)
	if id == 0 {
		runtime.UnlockOSThread()
		return nil, errors.New("cannot open a window; run the game on a desktop")
	}
	w := &Window{id: win32.Window(id), picture: image.NewRGBA(image.Rectangle{Max: size}), names: map[win32.VirtualKey]device.Key{}}
	for name, key := range win32.Keys() {
		w.names[key] = name
	}
	return w, nil
}

// Close removes the window.
func (w *Window) Close() {
	win32.User.Call("DestroyWindow", uintptr(w.id))
	runtime.UnlockOSThread()
}

// Paint shows what draw paints.
func (w *Window) Paint(draw func(*image.RGBA)) error {
	draw(w.picture)
	pixels, size := w.picture.Pix, w.picture.Rect.Size()
	for i := 0; i < len(pixels); i += 4 {
		pixels[i], pixels[i+2] = pixels[i+2], pixels[i]
	}
	canvas := win32.User.Call("GetDC", uintptr(w.id))
	if canvas == 0 {
		return ErrClosed
	}
	defer win32.User.Call("ReleaseDC", uintptr(w.id), canvas)
	win32.GDI.Call("SetDIBitsToDevice", canvas, 0, 0, uintptr(size.X), uintptr(size.Y), 0, 0, 0, uintptr(size.Y),
		uintptr(unsafe.Pointer(&pixels[0])), uintptr(unsafe.Pointer(win32.BGRX(size))), 0)
	return nil
}
