//go:build unix

package process

import (
	"errors"
	"os"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// A terminal is a pseudo-terminal: the C library passes on each line at once to
// a terminal, but only full blocks to a pipe.
type terminal struct {
	master *os.File
	fd     int // master's
	// child stays open here too, so that a program that redirects its own
	// output does not look like one that has hung up.
	child *os.File
}

func openTerminal() (*terminal, error) {
	blocking, child, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer blocking.Close()

	_, rawErr := term.MakeRaw(int(child.Fd())) // no echo, and no CR before LF
	// The width is for programs that wrap their own lines to fit.
	sizeErr := pty.Setsize(child, &pty.Winsize{Rows: 50, Cols: 10000})
	// Go's poller takes only a file that is non-blocking when it is made.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		child.Close()
		return nil, err
	}
	modeErr := unix.SetNonblock(fd, true)
	t := &terminal{master: os.NewFile(uintptr(fd), blocking.Name()), fd: fd, child: child}
	if err := errors.Join(rawErr, sizeErr, modeErr); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// read never waits, and returns 0 only when all that was written has been read.
func (t *terminal) read(buf []byte) int {
	for {
		if n, err := unix.Read(t.fd, buf); !errors.Is(err, unix.EINTR) {
			return max(n, 0)
		}
	}
}

// follow calls drain whenever there may be output, until the terminal is closed.
func (t *terminal) follow(drain func() (more bool)) {
	raw, err := t.master.SyscallConn()
	for err == nil {
		err = raw.Read(func(uintptr) bool { return drain() })
	}
}

func (t *terminal) close() {
	t.master.Close()
	t.child.Close()
}
