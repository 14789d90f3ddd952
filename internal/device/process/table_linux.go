package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// signal never reaches a later process with the same id: the handle is a pidfd,
// taken before the identity is checked. Only another look tells the outcome.
func (id identity) signal(sig unix.Signal) {
	handle, err := os.FindProcess(id.pid)
	if err != nil {
		return
	}
	if s, ok := statusOf(id.pid); ok && s.identity == id {
		_ = handle.Signal(sig)
	}
	_ = handle.Release()
}

// living lists the host's processes.
func living() (all []status) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if s, ok := statusOf(pid); ok && !s.dead {
			all = append(all, s)
		}
	}
	return all
}

// statusOf reads /proc/PID/stat, whose fields proc(5) numbers from 1.
func statusOf(pid int) (status, bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// Field 2 is a name in brackets that may hold anything.
	rest := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if err != nil || len(rest) < 20 {
		return status{}, false
	}
	field := func(n int) string { return rest[n-3] }
	s := status{identity: identity{pid: pid, born: field(22)}}
	s.parent, _ = strconv.Atoi(field(4))
	s.session, _ = strconv.Atoi(field(6))
	// The state is the first thread's, and others may outlive it.
	s.dead = field(3) == "X" || field(3) == "Z" && field(20) == "1"
	s.stopped = field(3) == "T"
	return s, true
}

// environOf returns a process's environment, each entry ended by a zero byte.
// Another user's cannot be read.
func environOf(pid int) []byte {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return data
}
