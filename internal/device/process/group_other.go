//go:build unix && !linux

package process

import (
	"os/exec"

	"golang.org/x/sys/unix"
)

// A group is the program's process group.
type group struct{ id int }

func startGroup(cmd *exec.Cmd) (*group, error) {
	cmd.SysProcAttr = ownSession(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &group{id: cmd.Process.Pid}, nil
}

func (g *group) signal(sig unix.Signal) { _ = unix.Kill(-g.id, sig) } // alive tells the outcome

// retain gives the group up: its number may go to another before the run ends.
// [EndMarked] finds what is left of it.
func (*group) retain() bool { return false }

// Suspended reports whether the system has stopped the program. Only Linux tells.
func (*Process) Suspended() bool { return false }

func (g *group) alive() bool { return unix.Kill(-g.id, 0) == nil }
