package player

import (
	"context"
	"time"

	"midwatch/internal/suite"
	"midwatch/internal/vision"
)

// Offered is [Player.Settled] for a target that may show only while the screen
// moves, such as a button that skips an animation.
func (p *Player) Offered(ctx context.Context, t *suite.Target) (bool, error) {
	var (
		c calm
		m match
	)
	_, err := p.watch(ctx, time.Now().Add(p.limits.React), func() (bool, time.Duration) {
		m = p.find(ctx, t, gaze{any: true, reach: vision.Reach(!p.met[t])})
		quiet := c.see(&p.sight)
		return p.answeredOnScreen() && (m.Found || quiet >= quietToDecide && p.clearView() && !m.Veiled()), 0
	})
	return m.Found, err
}

// Lacks reports whether the latest frame shows that the target has gone, as [Player.Gone] would have it.
func (p *Player) Lacks(ctx context.Context, t *suite.Target) bool {
	m := p.find(ctx, t, gaze{any: true, reach: vision.Reach(!p.met[t])})
	there := m.Found || m.Refusal == vision.WrongColour || m.named() && m.Veiled()
	return !there && (p.clearView() || m.named() || !t.Pictured()) && !p.sight.tiles().Blank()
}

// Limit sets the limits of the waits to come.
func (p *Player) Limit(limits suite.Limits) { p.limits = limits }
