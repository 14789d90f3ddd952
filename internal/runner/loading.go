package runner

import (
	"context"
	"slices"
	"time"

	"midwatch/internal/suite"
)

// awaitLoad gives a launch what is left of its limit to show a first known screen.
// A case may pass on an early line, and a game that loads may keep quite still.
func (c *cycle) awaitLoad(ctx context.Context, goal *suite.Screen) error {
	a := &c.atlas
	lands := func(s *suite.Screen) bool { return s.From == nil && !sendsInput(s.Steps) }
	// After an input, only experience tells that a known screen is to come.
	coming := c.game.acted.IsZero() && slices.ContainsFunc(c.Suite.Screens, lands) || c.incident == nil && a.lands[a.after]
	if !coming || time.Now().After(a.due) {
		return nil
	}
	return c.player.AwaitUntil(ctx, a.due, func() bool { return c.recognise(ctx, goal) != nil })
}

// findTime is how long a target has to show. On a route, the first after a launch waits for the load.
func (t *turn) findTime() time.Duration {
	if t.owner.Route && !t.aside && t.game.acted.IsZero() && time.Now().Before(t.atlas.due) {
		return max(t.Suite.Limits.Find, time.Until(t.atlas.due).Round(time.Second))
	}
	return t.Suite.Limits.Find
}
