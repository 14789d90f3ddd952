package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"midwatch/internal/device/desktop"
	"midwatch/internal/device/process"
)

// A lease is what one run holds on this host. Its note in the [register]
// outlives a kill, but its lock does not: that tells a live run from a dead one.
type lease struct {
	Key     string  `json:"key"`
	Pid     int     `json:"pid"`
	Suite   string  `json:"suite"`
	Scratch string  `json:"scratch"` // holds all of the run's temporary files
	Claims  []claim `json:"claims"`

	register register
	lock     *flock.Flock // nil unless this process holds it
}

// A BusyError reports that a live run has what was asked for.
type BusyError struct {
	holder *lease
	claim  claim // zero if what was asked for is the run itself
}

func (e *BusyError) Error() string {
	who := fmt.Sprintf("run %s of the suite %s (process %d)", filepath.Base(e.holder.Key), e.holder.Suite, e.holder.Pid)
	if e.claim == (claim{}) {
		return who + " is still going: wait for it, or end it"
	}
	return fmt.Sprintf("the %s %s is in use by %s: wait for that run, end it, or %s", e.claim.Kind, e.claim.Name, who, e.claim.Kind.remedy())
}

// EndOrphans ends what the killed run whose folder is key left running, and
// removes its temporary files. If that run is alive it touches nothing, and the
// error is a *BusyError.
func EndOrphans(ctx context.Context, key string) error {
	l, err := takeLease(ctx, key, "", nil)
	if err != nil {
		return err
	}
	return l.end(ctx)
}

// takeLease enters a run in the register. It clears away the dead runs that had
// the same key or a clashing claim: an orphaned game could write to our log.
func takeLease(ctx context.Context, key, suiteDir string, claims []claim) (*lease, error) {
	reg, err := openRegister()
	if err != nil {
		return nil, err
	}
	l := &lease{Key: RealPath(key), Pid: os.Getpid(), Suite: suiteDir, Claims: claims, register: reg}
	l.Scratch = filepath.Join(RealPath(os.TempDir()), l.scratchPrefix()+rand.Text()[:8])
	err = reg.guard(ctx, func() error {
		var dead []*lease
		for _, other := range reg.leases() {
			wanted, clash := l.clash(other)
			if !clash {
				continue
			}
			if reg.isLive(other) {
				return &BusyError{holder: other, claim: wanted}
			}
			dead = append(dead, other)
		}
		for _, other := range dead {
			if err := other.clear(ctx); err != nil {
				return fmt.Errorf("clearing up after the killed run %s: %w", other.Key, err)
			}
			reg.strike(other)
		}
		return reg.enter(l)
	})
	if err != nil {
		return nil, err
	}
	// Made after the note, so that no kill leaves a folder that nobody knows of.
	if err := os.Mkdir(l.Scratch, 0o700); err != nil {
		return nil, errors.Join(fmt.Errorf("%w: point TMPDIR at a folder that can be written", err), l.end(ctx))
	}
	return l, nil
}

// clash reports whether two leases exclude each other, and over which claim.
func (l *lease) clash(other *lease) (claim, bool) {
	if other.Key == l.Key {
		return claim{}, true
	}
	for _, c := range l.Claims {
		if slices.ContainsFunc(other.Claims, c.clashes) {
			return c, true
		}
	}
	return claim{}, false
}

func (l *lease) mark() process.Mark { return process.MarkOf(l.Key) }

func (l *lease) scratchPrefix() string { return "midwatch-" + string(l.mark())[:8] + "-" }

// env is what all that the run starts must carry, to be found again.
func (l *lease) env() []string {
	if l == nil {
		return nil
	}
	return []string{l.mark().Env()}
}

// clear ends the run's processes and removes its files.
func (l *lease) clear(ctx context.Context) error {
	if err := process.EndMarked(ctx, l.mark()); err != nil {
		return err
	}
	desktop.Sweep(context.WithoutCancel(ctx), l.Scratch)
	return removeTree(l.Scratch)
}

// end clears up and gives the lease back. If something is left, so is the note,
// and the next run that needs the same tries again.
func (l *lease) end(ctx context.Context) error {
	if !l.lock.Locked() {
		return nil // ended before; the key may be another process's by now
	}
	defer l.lock.Close()
	if err := l.clear(ctx); err != nil {
		return err
	}
	return l.register.guard(context.WithoutCancel(ctx), func() error {
		err := l.lock.Close() // first, since Windows removes no open file
		l.register.strike(l)
		return err
	})
}
