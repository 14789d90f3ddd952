package process

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// Two states of a process, from sys/proc.h.
const (
	stateStopped = 4
	stateZombie  = 5
)

func statusFrom(k *unix.KinfoProc) status {
	pid := int(k.Proc.P_pid)
	session, _ := unix.Getsid(pid)
	return status{
		identity: identity{pid: pid, born: fmt.Sprint(k.Proc.P_starttime.Nano())},
		parent:   int(k.Eproc.Ppid), session: session,
		dead: k.Proc.P_stat == stateZombie, stopped: k.Proc.P_stat == stateStopped,
	}
}

// living lists the user's processes.
func living() (all []status) {
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Geteuid())
	for i := range table {
		if s := statusFrom(&table[i]); !s.dead {
			all = append(all, s)
		}
	}
	return all
}

// environOf returns a process's arguments and then its environment, each entry
// ended by a zero byte.
func environOf(pid int) []byte {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	return data
}

// signal checks the identity just before it sends, since macOS has no handle
// for a process. Only another look tells the outcome.
func (id identity) signal(sig unix.Signal) {
	if k, err := unix.SysctlKinfoProc("kern.proc.pid", id.pid); err == nil && statusFrom(k).identity == id {
		_ = unix.Kill(id.pid, sig)
	}
}
