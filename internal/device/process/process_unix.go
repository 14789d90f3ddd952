//go:build unix

package process

import (
	"context"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"midwatch/internal/event"
)

// ownSession takes a program out of reach of the user's Ctrl-C. If its output
// is a terminal, that becomes its controlling one, so if midwatch dies the
// system hangs up on the program and on its children.
func ownSession(cmd *exec.Cmd) *syscall.SysProcAttr {
	output, isFile := cmd.Stdout.(*os.File)
	return &syscall.SysProcAttr{Setsid: true, Setctty: isFile && term.IsTerminal(int(output.Fd())), Ctty: 1}
}

func (g *group) ask(context.Context) {
	g.signal(unix.SIGTERM)
	g.signal(unix.SIGCONT) // a stopped process acts on nothing else
}

func (g *group) kill() { g.signal(unix.SIGKILL) }

func (*group) close() {}

func exitOf(state *os.ProcessState) event.Exit {
	exit := event.Exit{Code: state.ExitCode()}
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		if exit.Signal = unix.SignalName(status.Signal()); exit.Signal == "" {
			exit.Signal = status.Signal().String()
		}
	}
	return exit
}
