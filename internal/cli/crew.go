package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/fleet"
	"midwatch/internal/forecast"
	"midwatch/internal/outlook"
	"midwatch/internal/record"
	"midwatch/internal/rig"
	"midwatch/internal/runner"
	"midwatch/internal/suite"
)

// balance gives each device its chains of one cycle, and leaves out a device that gets none.
func (n *night) balance(ctx context.Context) error {
	var (
		fit       []fleet.Member
		histories [][]forecast.Run
		unfit     error
	)
	for _, m := range n.members {
		if m.Unfit != nil {
			unfit = errors.Join(unfit, fmt.Errorf("%s is left out: %w", m.Key, m.Unfit))
			continue
		}
		history, err := outlook.History(ctx, n.store, n.orders.Suite, n.platform.Name, m.Lane.Order.Device)
		n.warn(err)
		fit, histories = append(fit, m), append(histories, history)
	}
	if fit == nil {
		return unfit
	}
	n.warn(unfit)
	n.members, n.orders.Shares = nil, nil
	for i, ids := range fleet.Balance(n.config.Suite, n.config.Cases, histories) {
		if ids == nil && (len(n.config.Cases) > 0 || i > 0) {
			n.warn(fmt.Errorf("%s has nothing to play: no chain of cases would end sooner there", fit[i].Key))
			continue
		}
		n.members = append(n.members, fit[i])
		n.orders.Shares = append(n.orders.Shares, record.Share{Device: fit[i].Lane.Order.Device, Cases: ids})
	}
	n.orders.Plan.Cycles = len(n.members)
	n.config.Plan = n.orders.Plan
	return nil
}

// playCrew runs the lanes of a run on several devices. An error means that none could begin.
func (n *night) playCrew(ctx context.Context) error {
	n.config.ID = n.journal.ID
	crew := fleet.Crew{Start: n.config.Started("", time.Now()), Resumed: n.journal.Started(), Members: n.members, Sink: n.sink, Warn: n.warn}
	if crew.Resumed {
		if over, err := n.takeUpCrew(ctx); over || err != nil {
			return cannotResume(n.resumed, err)
		}
	}
	for i := range crew.Members {
		if err := n.enlist(ctx, &crew.Members[i], n.orders.Shares[i]); err != nil {
			n.discard(ctx)
			return err
		}
	}
	err := crew.Play(ctx)
	if err != nil {
		n.discard(ctx)
	}
	return err
}

// takeUpCrew records that the run was stopped until now, unless it is over.
func (n *night) takeUpCrew(ctx context.Context) (over bool, err error) {
	ctx, cancel := errand(ctx)
	defer cancel()
	run, err := n.store.Load(ctx, n.resumed)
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

// enlist gives a member its journal, its views and its part of the plan.
func (n *night) enlist(ctx context.Context, m *fleet.Member, share record.Share) error {
	ctx, cancel := errand(ctx)
	defer cancel()
	journal, err := n.journal.Lane(ctx, m.Key)
	if err != nil {
		return err
	}
	lane, whole, count := &m.Lane, n.config.Plan, len(n.members)
	c, progress := &lane.Config, n.progress.Lane(m.Key)
	lane.Order.Key, lane.Budget = journal.Dir, n.budget/int64(count)
	lane.Warn = func(err error) { n.warn(fmt.Errorf("%s: %w", m.Key, err)) }
	c.ID, c.Mode, c.Build, c.NoRecovery = journal.ID, n.config.Mode, n.config.Build, n.config.NoRecovery
	to := sink{journal, progress, n.notifier.Lane(whole)}
	c.Sink = to

	fair := (whole.Cycles + count - 1) / count
	if c.Plan = (event.Plan{Cycles: fair, Until: whole.Until}); whole.Sharing == event.SplitCycles {
		c.Plan.Cycles = whole.Cycles // it may have to play them all
	} else if whole.Sharing == event.SplitChains {
		c.Cases = slices.DeleteFunc(slices.Clone(c.Cases), func(cs *suite.Case) bool { return !slices.Contains(share.Cases, cs.ID) })
	}
	lane.Ready = func(ctx context.Context, c *runner.Config) {
		most := c.Plan.Cycles
		c.Plan.Cycles = fair // which is what to expect
		n.forecasting(progress, lane.Warn)(ctx, c)
		c.Plan.Cycles = most
	}
	if n.resumed == "" {
		return nil
	}
	n.warn(rig.EndOrphans(ctx, journal.Dir))
	if !journal.Started() {
		return nil
	}
	run, over, err := n.reopen(ctx, to, *c)
	if m.Past, c.Resumed = run.Cycles, &run; over {
		m.End = run.End
	}
	return cannotResume(n.resumed, err)
}
