//go:build unix && !linux

package process

import (
	"os/exec"

	"golang.org/x/sys/unix"
)

// A group is the program's process group.
type group struct{ id int }

func startGroup(cmd *exec.Cmd) (*group, error) {
	cmd.SysProcAttr = ownSession()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &group{id: cmd.Process.Pid}, nil
}

func (g *group) signal(sig unix.Signal) { _ = unix.Kill(-g.id, sig) } // alive tells the outcome

func (g *group) alive() bool { return unix.Kill(-g.id, 0) == nil }
