package awake

import (
	"context"
	"errors"
	"runtime"

	"golang.org/x/sys/windows"
)

// The flags of SetThreadExecutionState.
const (
	systemRequired  = 0x00000001
	displayRequired = 0x00000002
	continuous      = 0x80000000
)

// hold sets the state on a thread of its own, since it lasts only as long as
// the thread that set it.
func hold(context.Context) (func(), error) {
	set := windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadExecutionState")
	if err := set.Find(); err != nil {
		return nil, err
	}
	taken, released := make(chan bool), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		earlier, _, _ := set.Call(continuous | systemRequired | displayRequired)
		if taken <- earlier != 0; earlier != 0 {
			<-released
			_, _, _ = set.Call(continuous)
		}
	}()
	if !<-taken {
		return nil, errors.New("SetThreadExecutionState failed")
	}
	return func() { close(released) }, nil
}
