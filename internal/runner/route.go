package runner

import (
	"context"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// An atlas is what the runner has learnt of where the game is.
type atlas struct {
	last   *suite.Screen // where the game was last known to be
	unseen *suite.Case   // the case that ended with an input whose effect was not waited for
	stays  map[*suite.Case]bool
}

func (a *atlas) launched() { a.last, a.unseen = nil, nil }

func (a *atlas) played(cs *suite.Case, unseen bool) {
	if unseen {
		a.unseen = cs
	}
}

// reach brings the game to the screen at which a case begins: through leave
// steps and routes if it can, and else from a new launch.
func (c *cycle) reach(ctx context.Context, cs *suite.Case) *verdict.Finding {
	if c.running() {
		here, err := c.whereabouts(ctx, cs.At)
		f := blame(ctx, err, event.NoRoute)
		if legs, ok := path(here, cs.At); ok {
			if f = c.travel(ctx, cs, legs); f == nil {
				return nil
			}
		}
		if f != nil && (ctx.Err() != nil || f.Reason == event.DeviceLost) {
			return f
		}
		if f != nil {
			c.remark(f.Detail)
		}
		c.linger(ctx)
	}
	if f := c.launch(ctx); f != nil {
		return f
	}
	legs := descent(nil, cs.At)
	legs[0].within = c.Suite.Limits.Launch
	f := c.travel(ctx, cs, legs[:1])
	if f != nil && f.Reason == event.NoRoute {
		c.abandon(cs.ID, f.Reason)
	}
	if f != nil {
		return f
	}
	return c.travel(ctx, cs, legs[1:])
}

// whereabouts recognises the screen, or returns nil.
func (c *cycle) whereabouts(ctx context.Context, goal *suite.Screen) (*suite.Screen, error) {
	ctx, done := c.witness.until(ctx, alarm)
	defer done()
	recognise := func() (*suite.Screen, error) {
		return c.player.Which(ctx, func() *suite.Screen { return c.recognise(goal) })
	}
	here, err := recognise()
	// An anchor can come ahead of the screen that goes with it. So a screen
	// that seems not to have changed is given a moment, once for each case.
	a := &c.atlas
	if cs := a.unseen; cs != nil && here != nil && here == a.last && !a.stays[cs] {
		if err = c.player.Settle(ctx); err == nil {
			here, err = recognise()
		}
		a.stays[cs] = here == a.last
	}
	a.last, a.unseen = here, nil
	return here, err
}

// recognise picks the screen that the latest frame shows. A panel leaves the
// screen behind it in sight, so the one furthest down a route wins.
func (c *cycle) recognise(goal *suite.Screen) *suite.Screen {
	var here *suite.Screen
	if c.player.Shows(goal.See) {
		here = goal
	}
	for _, s := range c.Suite.Screens {
		if s != goal && s != here && (here == nil || leadsTo(here, s)) && c.player.Shows(s.See) {
			here = s
		}
	}
	return here
}

// A leg is a list of steps and the screen to which they lead.
type leg struct {
	steps  []suite.Step
	to     *suite.Screen
	within time.Duration // for the screen to show; zero means the default
}

// leadsTo reports whether the route to b passes through a, or ends there.
func leadsTo(a, b *suite.Screen) bool {
	for b != nil && b != a {
		b = b.From
	}
	return b == a
}

// path returns the legs from one screen to another, if there is a way without a launch.
func path(from, to *suite.Screen) ([]leg, bool) {
	var legs []leg
	for ; from != nil && !leadsTo(from, to); from = from.From {
		if from.From == nil || len(from.Leave) == 0 {
			return nil, false
		}
		legs = append(legs, leg{steps: from.Leave, to: from.From})
	}
	return append(legs, descent(from, to)...), from != nil
}

// descent returns the legs down a route; from nil, it starts at the launch.
func descent(from, to *suite.Screen) []leg {
	var legs []leg
	for ; to != from; to = to.From {
		legs = append(legs, leg{steps: to.Steps, to: to})
	}
	slices.Reverse(legs)
	return legs
}

func (c *cycle) travel(ctx context.Context, cs *suite.Case, legs []leg) *verdict.Finding {
	for _, l := range legs {
		c.remark("route to " + l.to.Name)
		arrive := suite.Step{Position: l.to.Position, Verb: "see", Action: suite.See{Target: l.to.See, Within: l.within}}
		t := &turn{cycle: c, owner: verdict.Owner{Cycle: c.n, Case: cs.ID, Route: true}}
		f := t.run(ctx, append(slices.Clip(l.steps), arrive))
		switch {
		case f.Reason.Verdict() == event.Pass || f.Reason.Verdict() == event.Evidence:
			c.atlas.last = l.to
		case ctx.Err() != nil || f.Reason.Rig():
			return &f
		default:
			return verdict.Findingf(event.NoRoute, "The route to screen %s failed (%s). %s", l.to.Name, f.Reason, f.Detail)
		}
	}
	return nil
}
