package runner

import (
	"context"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// reach brings the game to the screen at which a case begins: through leave
// steps and routes if it can, and else from a new launch.
func (c *cycle) reach(ctx context.Context, cs *suite.Case) *verdict.Finding {
	if c.incident != nil && c.incident.suspect {
		c.incident.suspect = false
		c.giveUp(ctx)
	}
	if c.running() {
		arrived, f := c.walk(ctx, cs)
		switch {
		case arrived:
			return nil
		case ctx.Err() != nil:
			return blame(ctx, ctx.Err(), event.NoRoute)
		case f != nil && f.Reason == event.DeviceLost:
			c.trouble(cs.ID, f, time.Now())
			c.repair(ctx)
		case f != nil:
			c.linger(ctx)
			c.giveUp(ctx)
		default:
			c.linger(ctx)
		}
		if c.abandoned != "" && f != nil {
			return f
		}
	}
	return c.setOut(ctx, cs)
}

// setOut reaches a case's screen from a new launch.
func (c *cycle) setOut(ctx context.Context, cs *suite.Case) *verdict.Finding {
	if f := c.launch(ctx); f != nil {
		return f
	}
	legs := descent(nil, cs.At)
	legs[0].within = c.Suite.Limits.Launch
	f := c.travel(ctx, cs, legs[:1])
	started := f == nil
	if started {
		c.falseStarts, f = 0, c.travel(ctx, cs, legs[1:])
	}
	if f == nil {
		c.proven = append(c.proven, cs.At)
	}
	// What hides the screen that a route leads to may give way to Back.
	if f != nil && f.Reason == event.NoRoute && c.running() && c.player.Life() != player.Frozen && c.recognise(ctx, cs.At) == nil {
		if arrived, _ := c.walk(ctx, cs); arrived {
			return nil
		}
	}
	if !started {
		c.falseStarts++
	}
	return f
}

// walk tries to reach a case's screen without a launch. If it does not, the
// finding says what went wrong; there is none if there just is no such way.
func (c *cycle) walk(ctx context.Context, cs *suite.Case) (bool, *verdict.Finding) {
	t := &turn{cycle: c, owner: verdict.Owner{Cycle: c.n, Case: cs.ID, Route: true}}
	here, f := t.orient(ctx, cs.At)
	legs, ok := path(here, cs.At)
	if ok {
		f = c.travel(ctx, cs, legs)
	}
	return ok && f == nil, f
}

// orient recognises the screen, up the ladder if it should be a known one. A
// good case may well end at one that is not.
func (t *turn) orient(ctx context.Context, goal *suite.Screen) (*suite.Screen, *verdict.Finding) {
	ctx, done := t.witness.until(ctx, alarm)
	defer done()
	defer t.attend(ctx, 0)()
	began := time.Now()
	here, err := t.whereabouts(ctx, goal)
	if here == nil && t.noticeFreeze(ctx) && t.running() {
		here, err = t.whereabouts(ctx, goal)
	}
	if here != nil {
		return here, nil
	}
	f := blame(ctx, err, event.CaptureFailed)
	if !t.running() && f == nil {
		f = verdict.Findingf(event.NoRoute, "The game froze or ended on the way to screen %s.", goal.Name)
	}
	if f == nil && t.player.Stillness().Dead {
		f = deadPicture()
	}
	veiled := func(s *suite.Screen) bool { return t.player.Veiled(ctx, s.See) }
	if f == nil && t.incident == nil && !t.atlas.lands[t.atlas.after] && !slices.ContainsFunc(t.Suite.Screens, veiled) {
		return nil, nil
	}
	if f != nil {
		t.trouble(t.owner.Case, f, began)
		return nil, f
	}
	f = verdict.Findingf(event.NoRoute, "The game was at no screen that the suite knows. Look at the last frames, and add what they show to `popups` or `screens`.")
	t.trouble(t.owner.Case, verdict.Findingf(event.UnknownScreen, "%s", f.Detail), began)
	found := func(ctx context.Context) (bool, error) {
		here, err = t.player.Which(ctx, t.Suite.Limits.React, func() *suite.Screen { return t.recognise(ctx, goal) })
		return here != nil, err
	}
	if _, err = t.steward.dismiss(ctx); err == nil {
		if here = t.recognise(ctx, goal); here == nil {
			_, err = t.back(ctx, found)
		}
	}
	if t.atlas.last = here; here != nil {
		return here, nil
	}
	if err != nil {
		f = blame(ctx, err, event.NoRoute)
	}
	return nil, f
}

// whereabouts recognises the screen, or returns nil.
func (c *cycle) whereabouts(ctx context.Context, goal *suite.Screen) (*suite.Screen, error) {
	if err := c.awaitLoad(ctx, goal); err != nil {
		return nil, err
	}
	recognise := func() (*suite.Screen, error) {
		return c.player.Which(ctx, c.Suite.Limits.Find, func() *suite.Screen { return c.recognise(ctx, goal) })
	}
	here, err := recognise()
	// An anchor can come ahead of the screen that goes with it. So a screen
	// that seems not to have changed is given a moment, once for each case.
	a := &c.atlas
	if a.unseen && here != nil && here == a.last && !a.stays[a.after] {
		if err = c.player.Settle(ctx); err == nil {
			here, err = recognise()
		}
		a.stays[a.after] = here == a.last
	}
	if a.last, a.unseen = nil, false; here == nil {
		return nil, err
	}
	if a.arrived(here); a.after != nil {
		a.lands[a.after] = true
	}
	return here, err
}

// recognise picks the screen that the latest frame shows. A panel leaves the
// screen behind it in sight, so the one furthest down a route wins.
func (c *cycle) recognise(ctx context.Context, goal *suite.Screen) *suite.Screen {
	var here *suite.Screen
	if c.player.Shows(ctx, goal.See) {
		here = goal
	}
	for _, s := range c.Suite.Screens {
		if s != goal && s != here && (here == nil || leadsTo(here, s)) && c.player.Shows(ctx, s.See) {
			here = s
		}
	}
	return here
}

func (c *cycle) travel(ctx context.Context, cs *suite.Case, legs []leg) *verdict.Finding {
	for _, l := range legs {
		c.remark("route to " + l.to.Name)
		arrive := suite.Step{Position: l.to.Position, Verb: "see", Action: suite.See{Target: l.to.See, Within: l.within}}
		t := &turn{cycle: c, owner: verdict.Owner{Cycle: c.n, Case: cs.ID, Route: true}}
		f := t.run(ctx, append(slices.Clip(l.steps), arrive))
		if v := f.Reason.Verdict(); v == event.Pass || v == event.Evidence {
			c.atlas.arrived(l.to)
			continue
		}
		c.trouble(cs.ID, &f, t.stepBegan())
		if ctx.Err() != nil || f.Reason.Rig() {
			return &f
		}
		if f.Reason == event.Stalled && !c.thaws(ctx) {
			c.casualty(ctx, &f, t.stepBegan())
		}
		if f.Reason == event.Stalled || f.Reason == event.Crashed {
			c.stop(ctx)
		}
		failed := verdict.Findingf(event.NoRoute, "The route to screen %s failed (%s). %s", l.to.Name, f.Reason, f.Detail)
		failed.Clue, failed.Clue.Route = f.Clue, f.Reason
		return failed
	}
	return nil
}
