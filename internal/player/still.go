package player

import (
	"context"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/verdict"
)

// livelyLooks in a row that each differ from the last show a screen that moves
// by itself, and is not just passing from one still to another.
const livelyLooks = 4

// A Stillness tells how long the screen has gone without any change, and what
// came before that.
type Stillness struct {
	Since    time.Time // a look that brought no picture brought no change
	Lively   bool      // until then it moved by itself
	Answered int       // inputs since then that the game answered in its log
	Dead     bool      // it is all black or all white
}

// Stillness describes the latest frame.
func (p *Player) Stillness() Stillness {
	s := &p.sight
	return Stillness{Since: s.changed, Lively: s.streak >= livelyLooks, Answered: s.unshown, Dead: !s.at.IsZero() && s.tiles().Dead()}
}

// Blind returns why there has been no picture for react, or nil. A screen that is not seen is not known to be still.
func (p *Player) Blind() *verdict.Finding {
	if s := &p.sight; s.failed != nil && time.Since(s.at) >= p.limits.React {
		return uncaptured(s.failed)
	}
	return nil
}

func uncaptured(err error) *verdict.Finding {
	return verdict.Findingf(event.CaptureFailed, "The screen could not be captured: %v. Check that the game is showing on the device.", err)
}

// Stirs waits up to react for the screen to differ from the latest frame.
func (p *Player) Stirs(ctx context.Context) (bool, error) {
	before := p.sight.changed
	moved, err := p.watch(ctx, time.Now().Add(p.limits.React), func() (bool, time.Duration) { return p.sight.changed.After(before), 0 })
	if moved && p.pulse.life == Frozen {
		p.pulse.life = Untold
	}
	return moved, err
}

// note takes the checksum of a new frame.
func (s *sight) note(sum uint64, at time.Time) {
	if sum == s.sum && !s.at.IsZero() {
		return
	}
	// A game may draw less often than we look, so a short rest ends no streak.
	if s.at.Sub(s.changed) > slowFrame {
		s.streak = 0
	}
	s.sum, s.changed, s.unshown = sum, at, 0
	s.streak++
}
