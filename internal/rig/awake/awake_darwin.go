package awake

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// hold keeps the display (-d) and the system (-i, and -s on mains power) awake
// for as long as this process lives (-w).
func hold(ctx context.Context) (func(), error) {
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	cmd := exec.CommandContext(life, "/usr/bin/caffeinate", "-d", "-i", "-s", "-w", strconv.Itoa(os.Getpid()))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of Ctrl-C
	if err := cmd.Start(); err != nil {
		end()
		return nil, err
	}
	return func() {
		end()
		_ = cmd.Wait() // it was told to end
	}, nil
}
