package player

import (
	"context"
	"fmt"
	"image"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
	"midwatch/internal/vision"
)

const (
	// stillBriefly is a frame at 30 a second. A target that keeps its place
	// that long, or into a newly drawn frame, is not moving.
	stillBriefly = 34 * time.Millisecond
	// slowFrame is a frame at 10 a second and some slack: the time in which a
	// slow game is sure to have seen or drawn something.
	slowFrame = 120 * time.Millisecond
)

// A Sighting is where a target was found.
type Sighting struct {
	Box image.Rectangle // empty for a point
	At  image.Point
	// Came is when the screen first showed what was waited for. It is zero if
	// the first look did, since that tells nothing of the game's speed.
	Came time.Time
	// Missed is set when At is the target's point because its image was not found.
	Missed *verdict.Finding
}

// Locate waits until the target is present and has stopped moving.
func (p *Player) Locate(ctx context.Context, t *suite.Target, until time.Time) (Sighting, error) {
	if t.Image == nil {
		return p.point(ctx, t)
	}
	start := time.Now()
	rest := resting{need: stillBriefly}
	var (
		match  vision.Match
		came   time.Time
		absent bool
	)
	ok, err := p.watch(ctx, until, func() (bool, time.Duration) {
		if match = p.follow(t, rest.box); !match.Found || len(match.Twins) > 0 {
			absent, rest.box = true, image.Rectangle{}
			p.repark(start)
			return false, 0
		}
		if absent && came.IsZero() {
			came = p.sight.at
		}
		return rest.see(match.Box, &p.sight), briskLook
	})
	switch {
	case err != nil:
		return Sighting{}, err
	case ok:
		return Sighting{Box: match.Box, At: match.Box.Min.Add(match.Box.Size().Div(2)), Came: came}, nil
	}
	missed := p.notFound(t, match, start)
	if t.Point == nil || match.Found || match.Veiled() || p.sight.tiles().Blank() {
		return Sighting{}, missed
	}
	return Sighting{At: p.scale(*t.Point), Missed: missed}, nil
}

// point needs a frame only to know the screen's size.
func (p *Player) point(ctx context.Context, t *suite.Target) (Sighting, error) {
	if err := p.Glance(ctx); err != nil {
		return Sighting{}, err
	}
	return Sighting{At: p.scale(*t.Point)}, nil
}

// follow tries a target's last place before the whole frame.
func (p *Player) follow(t *suite.Target, last image.Rectangle) vision.Match {
	if !last.Empty() {
		if m := p.sight.finder.Recheck(p.query(t), last); m.Found {
			return m
		}
	}
	return p.search(t)
}

// resting tells when a target has stopped moving.
type resting struct {
	box   image.Rectangle
	since time.Time
	sum   uint32
	need  time.Duration
}

func (r *resting) see(box image.Rectangle, s *sight) bool {
	// A pixel either way is a search's rounding, or a pulse.
	if shift := box.Min.Sub(r.box.Min); r.box.Empty() || !shift.In(image.Rect(-1, -1, 2, 2)) {
		if !r.box.Empty() {
			r.need = slowFrame
		}
		r.box, r.since, r.sum = box, s.at, s.sum
		return false
	}
	return s.at.Sub(r.since) >= r.need || r.need == stillBriefly && s.sum != r.sum
}

// notFound explains a search that came to nothing (rule 8).
func (p *Player) notFound(t *suite.Target, m vision.Match, start time.Time) *verdict.Finding {
	seen, advice := m.Detail, "Compare the picture with "+t.ImagePath+", and crop it again if the game's look has changed."
	switch {
	case p.sight.tiles().Blank():
		seen, advice = "the screen is blank", "Check that the game draws, and that the device's screen is on."
	case len(m.Twins) > 0:
		seen = fmt.Sprintf("it shows in %d places, at %v and %v first", len(m.Twins)+1, m.Box.Min, m.Twins[0].Min)
		advice = "Give the target a region, or crop more of what sets it apart."
	case m.Found:
		seen, advice = fmt.Sprintf("it was last at %v, and never kept still", m.Box.Min), "Wait for the screen that follows with see, or tap a point."
	case m.Veiled():
		advice = "Something covers it or it is disabled: the case needs a step that gets the game ready, not a new image."
	}
	f := verdict.Findingf(event.TargetNotFound, "Target %s was not found in %v: %s. %s", t.Name, verdict.Brief(time.Since(start)), seen, advice)
	f.Proof = event.ScreenProof
	return f
}
