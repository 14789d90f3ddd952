package player

import (
	"context"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
	"midwatch/internal/vision"
)

// See waits for a target to show.
func (p *Player) See(ctx context.Context, t *suite.Target, within time.Duration) (Sighting, error) {
	start := time.Now()
	var m match
	looks := 0
	p.need(t)
	ok, err := p.watch(ctx, start.Add(within), func() (bool, time.Duration) {
		looks++
		if m = p.seek(ctx, t, gaze{any: true, reach: p.overdue(start, within)}); !m.Found {
			p.repark(start)
		}
		return m.Found, 0
	})
	switch {
	case err != nil:
		return Sighting{}, err
	case !ok:
		return Sighting{}, p.notFound(ctx, t, m, within)
	case looks > 1:
		return Sighting{Box: m.Box, Came: p.sight.moment()}, nil
	}
	return Sighting{Box: m.Box}, nil
}

// Gone waits for a target to go. A blank frame shows nothing, so it proves
// nothing gone; nor does one in which our own pointer may hide the target.
func (p *Player) Gone(ctx context.Context, t *suite.Target, within time.Duration) (Sighting, error) {
	start := time.Now()
	var (
		m    match
		was  bool
		came Moment
	)
	ok, err := p.watch(ctx, start.Add(within), func() (bool, time.Duration) {
		// One that has never been found may be there at a size of its own.
		if m = p.seek(ctx, t, gaze{any: true, reach: vision.Reach(!p.met[t])}); m.Found || m.Refusal == vision.WrongColour || m.named() && m.Veiled() {
			was, came = true, Moment{}
			return false, 0
		}
		if was && came.At.IsZero() {
			came = p.sight.moment()
		}
		return (p.clearView() || m.named() || !t.Pictured()) && !p.sight.tiles().Blank(), 0
	})
	switch {
	case err != nil:
		return Sighting{}, err
	case ok:
		return Sighting{Came: came}, nil
	case p.sight.tiles().Blank():
		return Sighting{}, verdict.Findingf(event.CaptureFailed,
			"The screen is blank, which does not show that %s has gone. Check that the game draws, and that the device's screen is on.", t.Name)
	}
	f := verdict.Findingf(event.TargetRemained, "Target %s was still showing after %v (%s). Check in the picture whether the step before it worked.",
		t.Name, within, m.detail())
	f.Proof = event.ScreenProof
	return Sighting{}, f
}
