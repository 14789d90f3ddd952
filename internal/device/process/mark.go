package process

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"
)

// A Mark is a variable in the environment by which the processes of one owner
// are found again, even after the owner was killed.
type Mark string

// MarkOf returns the mark of the owner with this key.
func MarkOf(key string) Mark {
	sum := sha256.Sum256([]byte(key))
	return Mark(fmt.Sprintf("%X", sum[:10]))
}

// Env is the mark as a NAME=value pair. Each owner has a name of its own, so
// what an owner starts keeps the marks of those who started the owner.
func (m Mark) Env() string { return "MIDWATCH_OWNER_" + string(m) + "=1" }

// EndMarked ends every process that carries the mark, except this one and its
// ancestors. It asks first, and kills after a grace or when the context ends.
func EndMarked(ctx context.Context, mark Mark) error {
	found := newSweep(mark)
	if !found.ask() {
		return nil
	}
	asking, cancel := context.WithTimeout(ctx, grace)
	defer cancel()
	killing, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace+killWait)
	defer cancel()
	tick := time.NewTicker(sweepPoll)
	defer tick.Stop()
	for found.alive() {
		if asking.Err() != nil {
			found.kill()
		}
		select {
		case <-tick.C:
		case <-killing.Done():
			if !found.alive() { // on a busy host, the look before may be seconds old
				return nil
			}
			return fmt.Errorf("a process with %s in its environment still runs after being killed: it may be stuck in a driver; check the system log", mark.Env())
		}
	}
	return nil
}

// sweepPoll is longer than stopPoll, since each look reads every environment.
const sweepPoll = 20 * time.Millisecond
