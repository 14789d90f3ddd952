package player

import (
	"context"
	"image"

	"midwatch/internal/suite"
	"midwatch/internal/vision"
)

// A Look is what one search for a step's target came to.
type Look struct {
	vision.Match
	Target *suite.Target
	Said   string      // a clause that tells what was seen
	Frame  *image.RGBA // nil, or valid only during the call
}

// Spy has the player tell of each search for a target that a step waits on.
func (p *Player) Spy(tell func(Look)) { p.spy = tell }

// seek is find, for the target that a wait is about.
func (p *Player) seek(ctx context.Context, t *suite.Target, g gaze) match {
	m := p.find(ctx, t, g)
	if p.spy != nil {
		p.spy(Look{Match: m.Match, Target: t, Said: m.detail(), Frame: p.Frame()})
	}
	return m
}

// Preview tells the spy how a target stands in a fresh frame.
func (p *Player) Preview(ctx context.Context, t *suite.Target) {
	if t.VisibleWith(p.chart.locator != nil) && p.Peek(ctx) {
		p.seek(ctx, t, gaze{})
	}
}
