package echo

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"midwatch/internal/device/devicetest"
)

// longest bounds a trick, so that a failed test leaves no process behind for
// long. It is more than any test waits.
const longest = 2 * time.Minute

// play performs the trick that a variable names, if any.
func play(variable string) {
	switch devicetest.Trick(os.Getenv(variable)) {
	case devicetest.Quit:
		fmt.Println("bye")
		os.Exit(devicetest.QuitStatus)
	case devicetest.Die:
		self, err := os.FindProcess(os.Getpid())
		check(err)
		check(self.Kill())
		<-time.After(longest)
	case devicetest.Freeze:
		freeze()
	case devicetest.Linger:
		lock := linger()
		time.AfterFunc(longest, func() { check(lock.Close()) })
		startChild()
	}
}

func freeze() {
	fmt.Println("frozen")
	for start := time.Now(); time.Since(start) < longest; <-time.After(5 * time.Millisecond) {
		if _, err := os.Stat(os.Getenv(devicetest.EnvFile)); err == nil {
			return
		}
	}
}

// linger returns the lock that shows this process to be alive. The caller must
// keep it from the garbage collector, which would release it.
func linger() *flock.Flock {
	signal.Ignore(syscall.SIGTERM, syscall.SIGHUP, os.Interrupt)
	lock := flock.New(os.Getenv(devicetest.EnvFile))
	check(lock.RLock())
	return lock
}

// startChild returns once the child lingers.
func startChild() {
	child := exec.CommandContext(context.Background(), os.Args[0], asChild)
	child.Stderr = os.Stderr // so that it keeps the game's output open
	ready, err := child.StdoutPipe()
	check(err)
	check(child.Start())
	_, err = ready.Read(make([]byte, 1))
	check(err)
}

func beChild() {
	defer linger().Close()
	fmt.Println()
	<-time.After(longest)
}
