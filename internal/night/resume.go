package night

import (
	"context"
	"errors"
	"fmt"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/fleet"
	"midwatch/internal/rig"
	"midwatch/internal/runner"
)

// takeUp clears up after a stopped run, and reports whether it has no cycle left.
func (n *Night) takeUp(ctx context.Context) (over bool, err error) {
	n.Warn(rig.EndOrphans(ctx, n.journal.Dir))
	if n.Config.Suite.Hash != n.Orders.SuiteHash {
		return false, errors.New("the suite has changed since it started, so its cycles could not be compared; put the suite back, " + OrStartAfresh)
	}
	if !n.journal.Started() || n.Members != nil {
		return false, nil
	}
	run, over, err := n.reopen(ctx, n.sink, n.Config)
	if n.Platform.Android != nil {
		n.Device = run.Device
	}
	if !over {
		n.Config.Resumed = &run
	}
	return over, err
}

// reopen readies the record of a stopped run or lane to go on, and reports whether it has no cycle left.
func (n *Night) reopen(ctx context.Context, s sink, c runner.Config) (run event.Run, over bool, err error) {
	if run, err = n.store.Load(ctx, s.journal.ID); err != nil {
		return run, false, err
	}
	run.Plan, over = c.Plan, true
	s.progress.Resume(run)
	s.notifier.Resume(run.RunStarted)
	for _, e := range runner.Resume(run, c.Cases, time.Now()) {
		if err := s.Append(ctx, e); err != nil {
			return run, false, err
		}
		_, over = e.(event.RunEnded)
	}
	run, err = n.store.Load(ctx, s.journal.ID)
	return run, over, err
}

// takeUpCrew records that the run was stopped until now, unless it is over.
func (n *Night) takeUpCrew(ctx context.Context) (over bool, err error) {
	ctx, cancel := fleet.Errand(ctx)
	defer cancel()
	run, err := n.store.Load(ctx, n.Resumed)
	if err != nil || run.End != nil && run.End.Cut == "" {
		return true, err
	}
	n.progress.Resume(run)
	stopped, now := run.At, time.Now()
	for _, c := range run.Attempts() {
		stopped = event.Later(stopped, c.Started.Add(c.Took))
	}
	for _, p := range run.Pauses {
		stopped = event.Later(stopped, p.Until)
	}
	return false, n.Append(ctx, event.Pause{From: event.Earlier(stopped, now), Until: now})
}

// CannotResume says of an error that it keeps a run from going on. Nil stays nil.
func CannotResume(id string, why error) error {
	if why == nil {
		return nil
	}
	return fmt.Errorf("cannot resume run %s: %w", id, why)
}

// OrStartAfresh ends the remedy for a run that cannot go on.
const OrStartAfresh = "or start a new run without --resume"
