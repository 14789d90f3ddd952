package runner

import (
	"context"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// rehearse walks from a launch each route that the order of the cases spared a
// calibration pass. A night needs it after any fault, so a broken one blocks its case.
func (c *cycle) rehearse(ctx context.Context) {
	began, mending := time.Now(), c.mending
	defer func() { c.rehearsing, c.mending = time.Since(began), mending }()
	c.witness.warnings.deafen(true) // or the launches would look like a rise
	defer c.witness.warnings.deafen(false)
	// A longer route proves those that it passes through.
	slices.SortStableFunc(c.sound, func(a, b *suite.Case) int { return len(descent(nil, b.At)) - len(descent(nil, a.At)) })
	var broken []*suite.Screen
	for _, cs := range c.sound {
		passes := func(s *suite.Screen) bool { return leadsTo(cs.At, s) }
		if c.abandoned != "" || ctx.Err() != nil || slices.ContainsFunc(c.proven, passes) || slices.Contains(broken, cs.At) {
			continue
		}
		f := c.tryRoute(ctx, cs)
		if f != nil && ctx.Err() == nil {
			broken = append(broken, cs.At)
			detail := "The case ran, but its screen cannot be reached from a launch, as it must be after any fault. " + f.Detail
			c.emit(ctx, event.CaseAmended{Cycle: c.n, Case: cs.ID, Reason: f.Reason, Detail: detail, Clue: f.Clue})
			c.trouble(cs.ID, f, began)
			c.incident.CasesLost++
			c.giveUp(ctx)
			c.closeIncident(ctx)
		}
		c.stop(ctx)
		c.recovered(ctx)
	}
}

// tryRoute tries with the game's data as the cases left it, and then as a cycle
// finds it: some screens show only to a new player, and some only after a save.
func (c *cycle) tryRoute(ctx context.Context, cs *suite.Case) *verdict.Finding {
	c.remark("the route of case " + cs.ID + ", from a launch")
	c.except = cs.Except
	defer func() { c.except = nil }()
	f := c.setOut(ctx, cs)
	if f != nil && f.Reason == event.NoRoute && ctx.Err() == nil {
		c.stop(ctx)
		c.incident = nil
		c.tearDown(ctx)
		if f = c.setUp(ctx); f == nil {
			f = c.setOut(ctx, cs)
		}
	}
	c.linger(ctx)
	return f
}
