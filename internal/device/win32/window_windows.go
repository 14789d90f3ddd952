package win32

import (
	"image"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A Window is a window's handle. One that is gone answers with zeros.
type Window uintptr

// A Point is a POINT.
type Point struct{ X, Y int32 }

// Pt converts the point.
func (p Point) Pt() image.Point { return image.Pt(int(p.X), int(p.Y)) }

// A Rect is a RECT.
type Rect struct{ Min, Max Point }

// Rectangle converts the rectangle.
func (r Rect) Rectangle() image.Rectangle { return image.Rectangle{Min: r.Min.Pt(), Max: r.Max.Pt()} }

// collect is made once, since a callback is never freed.
var collect = sync.OnceValue(func() uintptr {
	return windows.NewCallback(func(w Window, list *[]Window) uintptr {
		if windows.IsWindowVisible(windows.HWND(w)) {
			*list = append(*list, w)
		}
		return 1
	})
})

// Visible lists the visible top-level windows, from the top of the stack down.
func Visible() []Window {
	list := new([]Window)
	var pin runtime.Pinner // the callback may move the stack
	pin.Pin(list)
	defer pin.Unpin()
	_ = windows.EnumWindows(collect(), unsafe.Pointer(list)) // fails on a desktop with no windows
	return *list
}

// Maker returns the thread and the process that made the window.
func (w Window) Maker() (thread uint32, pid int) {
	var id uint32
	thread, _ = windows.GetWindowThreadProcessId(windows.HWND(w), &id)
	return thread, int(id)
}

// Class returns the name of the window's class.
func (w Window) Class() string {
	var name [256]uint16
	_, _ = windows.GetClassName(windows.HWND(w), &name[0], int32(len(name)))
	return windows.UTF16ToString(name[:])
}

// Client returns the window without its frame, on the screen.
func (w Window) Client() image.Rectangle {
	var r Rect
	var origin Point
	User.Call("GetClientRect", uintptr(w), uintptr(unsafe.Pointer(&r)))
	User.Call("ClientToScreen", uintptr(w), uintptr(unsafe.Pointer(&origin)))
	return r.Rectangle().Add(origin.Pt())
}

// Frame returns all of the window that is drawn, on the screen.
func (w Window) Frame() image.Rectangle {
	var r Rect
	if windows.DwmGetWindowAttribute(windows.HWND(w), windows.DWMWA_EXTENDED_FRAME_BOUNDS, unsafe.Pointer(&r), uint32(unsafe.Sizeof(r))) != nil {
		User.Call("GetWindowRect", uintptr(w), uintptr(unsafe.Pointer(&r))) // with its invisible borders
	}
	return r.Rectangle()
}

// Minimised reports whether the window is in the task bar alone.
func (w Window) Minimised() bool { return User.Call("IsIconic", uintptr(w)) != 0 }

// Cloaked reports whether a visible window is not drawn, as on another virtual desktop.
func (w Window) Cloaked() bool {
	var why uint32
	err := windows.DwmGetWindowAttribute(windows.HWND(w), windows.DWMWA_CLOAKED, unsafe.Pointer(&why), uint32(unsafe.Sizeof(why)))
	return err == nil && why != 0
}

// AskToClose does what the window's close button does, and does not wait.
func (w Window) AskToClose() {
	const wmClose = 0x10
	User.Call("PostMessageW", uintptr(w), wmClose, 0, 0)
}

// A Bitmap is a BITMAPINFO.
type Bitmap struct {
	size          uint32
	width, height int32
	planes, bits  uint16
	_             [7]uint32
}

// BGRX describes a picture with four bytes to a pixel and the top row first.
func BGRX(size image.Point) *Bitmap {
	return &Bitmap{size: 40, width: int32(size.X), height: -int32(size.Y), planes: 1, bits: 32}
}
