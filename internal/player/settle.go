package player

import (
	"context"
	"time"

	"midwatch/internal/suite"
	"midwatch/internal/vision"
)

const (
	// stirring is the share of the screen whose change is more than a spinner,
	// a cursor or drifting scenery.
	stirring = 0.02
	// quietToDecide outlasts the pause between the stages of one transition.
	quietToDecide = 300 * time.Millisecond
	// longestSettle bounds a wait that only makes a picture better, since some
	// screens never come to rest.
	longestSettle = 600 * time.Millisecond
)

// A calm measures how long the screen has gone without stirring.
type calm struct {
	since time.Time
	tiles vision.Tiles
}

func (c *calm) see(s *sight) time.Duration {
	if c.since.IsZero() || s.tiles().Blank() || s.tiles().Change(&c.tiles) > stirring {
		c.since = s.at
		c.tiles.Set(s.tiles())
	}
	return s.at.Sub(c.since)
}

// Settle waits briefly for the screen to come to rest, with the pointer out of the way.
func (p *Player) Settle(ctx context.Context) error {
	var c calm
	_, err := p.watch(ctx, time.Now().Add(longestSettle), func() (bool, time.Duration) {
		return c.see(&p.sight) >= slowFrame && p.clearView(), 0
	})
	return err
}

// Settled reports whether the target shows once the screen has settled: it has
// answered the last input and come to rest, or react has passed.
func (p *Player) Settled(ctx context.Context, t *suite.Target) (bool, error) {
	var (
		c calm
		m match
	)
	_, err := p.watch(ctx, time.Now().Add(p.limits.React), func() (bool, time.Duration) {
		m = p.find(ctx, t, gaze{any: true})
		quiet, answered := c.see(&p.sight), p.answeredOnScreen()
		if m.Found {
			// Before the screen has answered, it may be on its way out.
			return answered && quiet >= slowFrame, 0
		}
		// One that is veiled may be fading in.
		return answered && quiet >= quietToDecide && p.clearView() && !m.Veiled(), 0
	})
	return m.Found, err
}

// answeredOnScreen reports whether the screen has stirred since the last
// input, or has had its time to.
func (p *Player) answeredOnScreen() bool {
	h := &p.hand
	return p.sight.at.Sub(h.released) >= p.limits.React || p.sight.tiles().Change(&h.before) > stirring
}

// Which waits for pick to recognise the screen. It gives up early when the
// screen has been at rest for react.
func (p *Player) Which(ctx context.Context, within time.Duration, pick func() *suite.Screen) (*suite.Screen, error) {
	var (
		c     calm
		found *suite.Screen
	)
	_, err := p.watch(ctx, time.Now().Add(within), func() (bool, time.Duration) {
		found = pick()
		return found != nil || c.see(&p.sight) >= p.limits.React, 0
	})
	return found, err
}
