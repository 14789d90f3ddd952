//go:build linux || darwin

package process

import (
	"bytes"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// A sweep is the processes that carry a mark, with their descendants and the
// sessions that they lead, which may have lost it.
type sweep struct {
	pair []byte
	seen map[identity]bool // keeps hold of a process after the one that led to it has ended
}

func newSweep(mark Mark) sweep { return sweep{pair: []byte(mark.Env()), seen: map[identity]bool{}} }

func (w sweep) members() (members []identity) {
	all := map[int]status{}
	for _, s := range living() {
		all[s.pid] = s
	}
	// Whoever sweeps may descend from the owner, say by a shell that a hook opened.
	for s, ok := all[os.Getpid()]; ok; s, ok = all[s.parent] {
		delete(all, s.pid)
	}
	for pid, s := range all {
		if slices.ContainsFunc(bytes.Split(environOf(pid), []byte{0}), func(pair []byte) bool { return bytes.Equal(pair, w.pair) }) {
			w.seen[s.identity] = true
		}
	}
	for known := -1; known < len(members); {
		known = len(members)
		for _, s := range all {
			if (w.seen[s.identity] || w.seen[all[s.parent].identity] || w.seen[all[s.session].identity]) && !slices.Contains(members, s.identity) {
				w.seen[s.identity] = true
				members = append(members, s.identity)
			}
		}
	}
	return members
}

func (w sweep) signal(signals ...unix.Signal) (found bool) {
	members := w.members()
	for _, member := range members {
		for _, sig := range signals {
			member.signal(sig)
		}
	}
	return len(members) > 0
}

// ask reports whether there is anything to wait for.
func (w sweep) ask() bool { return w.signal(unix.SIGTERM, unix.SIGCONT) || w.alive() }

func (w sweep) kill() { w.signal(unix.SIGKILL) }

func (w sweep) alive() bool { return anyLeft(w.members) }
