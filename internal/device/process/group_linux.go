package process

import (
	"bytes"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// A group is the program's session and the descendants that have left it. It is
// read from /proc, because signal 0 also finds the dead where nothing reaps
// them, as in many containers.
type group struct {
	leader identity
	// seen keeps hold of a process outside the session after its parent ends.
	seen map[identity]bool
}

// An identity tells a process from a later one with the same id.
type identity struct {
	pid  int
	born string
}

type status struct {
	identity
	parent, session int
	dead            bool
}

func startGroup(cmd *exec.Cmd) (*group, error) {
	cmd.SysProcAttr = ownSession()
	cmd.SysProcAttr.Pdeathsig = unix.SIGKILL
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	leader, _ := statusOf(cmd.Process.Pid) // there until it is waited for
	return &group{leader: leader.identity, seen: map[identity]bool{}}, nil
}

// Owns reports whether pid is the program or something that it started. It does
// not overlap Stop.
func (p *Process) Owns(pid int) bool {
	s, ok := statusOf(pid)
	return ok && p.group.holds(s)
}

func (g *group) holds(s status) bool {
	for ok := true; ok; s, ok = statusOf(s.parent) {
		if g.seen[s.identity] {
			return true
		}
		if s.session == g.leader.pid {
			// The number can go to a new session once ours is empty.
			leader, lives := statusOf(g.leader.pid)
			return !lives || leader.identity == g.leader
		}
	}
	return false
}

// members lists the group's living processes.
func (g *group) members() []int {
	entries, _ := os.ReadDir("/proc")
	var pids []int
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if s, ok := statusOf(pid); ok && !s.dead && g.holds(s) {
			g.seen[s.identity] = true
			pids = append(pids, pid)
		}
	}
	return pids
}

func (g *group) signal(sig unix.Signal) {
	for _, pid := range g.members() {
		_ = unix.Kill(pid, sig) // alive tells the outcome
	}
}

// alive looks twice before it says no, since a process that forks and ends
// during one look leaves a child that the look never listed.
func (g *group) alive() bool {
	for range 2 {
		if len(g.members()) > 0 {
			return true
		}
	}
	return false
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
	return s, true
}
