package process

import (
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"midwatch/internal/device/win32"
)

const (
	// pipePoll is short beside a frame. The pipe is polled because a read that
	// waits in the background would hold bytes that Output.Read cannot see.
	pipePoll = 5 * time.Millisecond
	// pipeSize is more than a game prints between two polls.
	pipeSize = 1 << 20
)

// A terminal is a pipe: a pseudo-console would redraw and wrap the lines.
type terminal struct {
	pipe   windows.Handle
	child  *os.File
	closed chan struct{}
}

func openTerminal() (*terminal, error) {
	var r, w windows.Handle
	if err := windows.CreatePipe(&r, &w, nil, pipeSize); err != nil {
		return nil, err
	}
	return &terminal{
		pipe:   r,
		child:  os.NewFile(uintptr(w), "output"),
		closed: make(chan struct{}),
	}, nil
}

// read never waits, and returns 0 only when all that was written has been read.
func (t *terminal) read(buf []byte) int {
	var ready, n uint32
	if ok := win32.Kernel.Call("PeekNamedPipe", uintptr(t.pipe), 0, 0, 0, uintptr(unsafe.Pointer(&ready)), 0); ok == 0 || ready == 0 {
		return 0
	}
	if windows.ReadFile(t.pipe, buf[:min(len(buf), int(ready))], &n, nil) != nil {
		return 0
	}
	return int(n)
}

// follow calls drain whenever there may be output, until the terminal is closed.
func (t *terminal) follow(drain func() (more bool)) {
	tick := time.NewTicker(pipePoll)
	defer tick.Stop()
	for {
		select {
		case <-tick.C:
			drain()
		case <-t.closed:
			return
		}
	}
}

func (t *terminal) close() {
	close(t.closed)
	_ = windows.CloseHandle(t.pipe) // fails only for a handle that is not open
	t.child.Close()
}
