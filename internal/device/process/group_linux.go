package process

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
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

func startGroup(cmd *exec.Cmd) (*group, error) {
	cmd.SysProcAttr = ownSession(cmd)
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

// Suspended reports whether the system has stopped the program or something
// that it started: the game is often the child of a script.
func (p *Process) Suspended() bool { return stoppedBelow(p.pid) }

// Stopped reports whether the system has stopped this one process.
func Stopped(pid int) bool {
	s, _ := statusOf(pid)
	return s.stopped
}

// stoppedBelow walks down from a process, which is far cheaper than reading all
// of /proc. It follows the children of each first thread, as a script's are.
func stoppedBelow(pid int) bool {
	if Stopped(pid) {
		return true
	}
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", pid))
	return slices.ContainsFunc(strings.Fields(string(children)), func(child string) bool {
		pid, err := strconv.Atoi(child)
		return err == nil && stoppedBelow(pid)
	})
}

// members lists the group's living processes.
func (g *group) members() (members []identity) {
	for _, s := range living() {
		if g.holds(s) {
			g.seen[s.identity] = true
			members = append(members, s.identity)
		}
	}
	return members
}

// retain readies the group to be kept for long, and reports whether anything
// is left in it. From here on it goes by identities alone, since in a night the
// session's number may go to a stranger.
func (g *group) retain() bool {
	alive := g.alive()
	g.leader = identity{pid: -1}
	return alive
}

func (g *group) signal(sig unix.Signal) {
	for _, member := range g.members() {
		member.signal(sig)
	}
}

func (g *group) alive() bool { return anyLeft(g.members) }
