package night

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
func (n *Night) balance(ctx context.Context) error {
	var (
		fit       []fleet.Member
		histories [][]forecast.Run
		unfit     error
	)
	for _, m := range n.Members {
		if m.Unfit != nil {
			unfit = errors.Join(unfit, fmt.Errorf("%s is left out: %w", m.Key, m.Unfit))
			continue
		}
		history, err := outlook.History(ctx, n.store, n.Orders.Suite, n.Platform.Name, m.Lane.Order.Device)
		n.Warn(err)
		fit, histories = append(fit, m), append(histories, history)
	}
	if fit == nil {
		return unfit
	}
	n.Warn(unfit)
	n.Members, n.Orders.Shares = nil, nil
	for i, ids := range fleet.Balance(n.Config.Suite, n.Config.Platform, n.Config.Cases, histories) {
		if ids == nil && (len(n.Config.Cases) > 0 || i > 0) {
			n.Warn(fmt.Errorf("%s has nothing to play: no chain of cases would end sooner there", fit[i].Key))
			continue
		}
		n.Members = append(n.Members, fit[i])
		n.Orders.Shares = append(n.Orders.Shares, record.Share{Device: fit[i].Lane.Order.Device, Cases: ids})
	}
	n.Orders.Plan.Cycles = len(n.Members)
	n.Config.Plan = n.Orders.Plan
	return nil
}

// playCrew runs the lanes of a run on several devices. An error means that none could begin.
func (n *Night) playCrew(ctx context.Context) error {
	n.Config.ID = n.journal.ID
	crew := fleet.Crew{Start: n.Config.Started("", time.Now()), Resumed: n.journal.Started(), Members: n.Members, Sink: n.sink, Warn: n.Warn}
	if crew.Resumed {
		if over, err := n.takeUpCrew(ctx); over || err != nil {
			return CannotResume(n.Resumed, err)
		}
	}
	for i := range crew.Members {
		if err := n.enlist(ctx, &crew.Members[i], n.Orders.Shares[i]); err != nil {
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

// enlist gives a member its journal, its views and its part of the plan.
func (n *Night) enlist(ctx context.Context, m *fleet.Member, share record.Share) error {
	ctx, cancel := fleet.Errand(ctx)
	defer cancel()
	journal, err := n.journal.Lane(ctx, m.Key)
	if err != nil {
		return err
	}
	lane, whole, count := &m.Lane, n.Config.Plan, len(n.Members)
	c, progress := &lane.Config, n.progress.Lane(m.Key)
	lane.Order.Key, lane.Budget = journal.Dir, n.Budget/int64(count)
	lane.Warn = func(err error) { n.Warn(fmt.Errorf("%s: %w", m.Key, err)) }
	c.ID, c.Mode, c.Build, c.NoRecovery = journal.ID, n.Config.Mode, n.Config.Build, n.Config.NoRecovery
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
	if n.Resumed == "" {
		return nil
	}
	n.Warn(rig.EndOrphans(ctx, journal.Dir))
	if !journal.Started() {
		return nil
	}
	run, over, err := n.reopen(ctx, to, *c)
	if m.Past, c.Resumed = run.Cycles, &run; over {
		m.End = run.End
	}
	return CannotResume(n.Resumed, err)
}
