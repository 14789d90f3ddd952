// Package win32 reaches the parts of Windows' desktop that x/sys leaves out.
// Names and numbers are those of winuser.h and wingdi.h.
package win32

import (
	"sync"

	"golang.org/x/sys/windows"
)

// A DLL is one of the system's libraries.
type DLL string

// The libraries in use.
const (
	Kernel   DLL = "kernel32.dll"
	User     DLL = "user32.dll"
	GDI      DLL = "gdi32.dll"
	Scaling  DLL = "shcore.dll"
	Sessions DLL = "wtsapi32.dll"
)

// procs holds each function that was looked up, by its name.
var procs sync.Map

// Call calls a function and returns its result, or 0 if this Windows lacks it.
//
//go:uintptrescapes
func (d DLL) Call(name string, args ...uintptr) uintptr {
	known, ok := procs.Load(name)
	if !ok {
		known, _ = procs.LoadOrStore(name, windows.NewLazySystemDLL(string(d)).NewProc(name))
	}
	proc := known.(*windows.LazyProc)
	if proc.Find() != nil {
		return 0
	}
	result, _, _ := proc.Call(args...)
	return result
}

// UseRealPixels keeps Windows from scaling this process's coordinates and
// pictures, on any monitor.
func UseRealPixels() {
	const perMonitorV2, perMonitor = ^uintptr(3), 2
	if User.Call("SetProcessDpiAwarenessContext", perMonitorV2) == 0 {
		Scaling.Call("SetProcessDpiAwareness", perMonitor) // before Windows 10 1703
	}
}
