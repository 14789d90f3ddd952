package player

import (
	"context"
	"fmt"
	"image"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/pause"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
	"midwatch/internal/vision"
)

const (
	// stillBriefly is a frame at 30 a second. A target that keeps its place
	// that long, or into a newly drawn frame, is not moving.
	stillBriefly = 33 * time.Millisecond
	// slowFrame is a frame at 10 a second and some slack: the time in which a
	// slow game is sure to have seen or drawn something.
	slowFrame = 120 * time.Millisecond
)

// A Moment is the look that first showed something.
type Moment struct {
	At     time.Time
	Within time.Duration // of the look before
}

func (s *sight) moment() Moment { return Moment{s.at, s.at.Sub(s.before)} }

// A Sighting is where a target was found.
type Sighting struct {
	Box image.Rectangle // empty for a point
	At  image.Point
	// Came is when the screen first showed what was waited for. It is zero if
	// the first look did, since that tells nothing of the game's speed.
	Came Moment
	// With an error, these tell what else may be tried. Elusive is set if the
	// target is there but cannot be pinned down; Fallback, if its point may be used.
	Elusive  bool
	Fallback *image.Point
}

// Locate waits until the target is present and has stopped moving.
func (p *Player) Locate(ctx context.Context, t *suite.Target, within time.Duration) (Sighting, error) {
	if !t.VisibleWith(p.chart.locator != nil) {
		return p.point(ctx, t)
	}
	p.need(t)
	p.chart.held = image.Rectangle{}
	start := time.Now()
	p.hand.poised = false
	rest := resting{need: stillBriefly}
	if p.hand.released.IsZero() {
		rest.need = slowFrame // a game that has just started draws fitfully
	}
	var (
		m       match
		came    Moment
		missing bool
	)
	if s := &p.sight; s.at.After(p.hand.released) && start.Sub(s.at) < slowFrame+s.took {
		// The frame that the step before looked at serves as the first look.
		if m = p.seek(ctx, t, gaze{}); m.single() {
			p.rests(&rest, t, m)
			if !m.named() {
				p.anticipate(ctx, t, p.aim(t, m))
			}
			if p.hand.pointer == nil || m.named() {
				_ = pause.Until(ctx, rest.since.Add(rest.need)) // the watch tells if the context has ended
			}
		}
	}
	ok, err := p.watch(ctx, start.Add(within), func() (bool, time.Duration) {
		if m = p.seek(ctx, t, gaze{reach: p.overdue(start, within), last: rest.box}); !m.single() {
			missing, rest.box = true, image.Rectangle{}
			p.shun(t)
			p.repark(start)
			return false, 0
		}
		if missing && came.At.IsZero() {
			came = p.sight.moment()
		}
		if p.rests(&rest, t, m) {
			return true, 0
		}
		if rest.need == stillBriefly && !m.named() { // a hovered look would cost another question
			p.anticipate(ctx, t, p.aim(t, m.in(rest.box)))
		}
		left := rest.need - p.sight.at.Sub(rest.since)
		if p.hand.pointer == nil {
			return false, left // on a phone, a picture costs more than the wait
		}
		return false, min(briskLook, left)
	})
	p.hand.poised = p.hand.poised && ok
	switch {
	case err != nil:
		return Sighting{}, err
	case ok:
		return Sighting{Box: m.Box, At: p.aim(t, m.in(rest.box)), Came: came}, nil
	}
	missed := Sighting{Elusive: m.Found}
	if t.Point != nil && !m.Found && !m.Veiled() && !m.named() && m.barred == "" && !p.sight.tiles().Blank() {
		missed.Fallback = new(p.pointOf(t))
	}
	return missed, p.notFound(ctx, t, m, within)
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Size().Div(2)) }

// point needs a frame only to know the screen's size.
func (p *Player) point(ctx context.Context, t *suite.Target) (Sighting, error) {
	if err := p.Glance(ctx); err != nil {
		return Sighting{}, err
	}
	return Sighting{At: p.pointOf(t)}, nil
}

// resting tells when a target has stopped moving.
type resting struct {
	box   image.Rectangle
	since time.Time
	sum   uint64
	need  time.Duration
}

// near goes by the centre, which a pulse does not move, and allows a pixel either way for rounding.
func near(a, b image.Rectangle) bool { return centre(a).Sub(centre(b)).In(image.Rect(-1, -1, 2, 2)) }

func (p *Player) rests(r *resting, t *suite.Target, m match) bool {
	s, box := &p.sight, m.Box
	if m.named() {
		p.hold(box)
	}
	if r.since.Before(p.hand.released) {
		r.box = image.Rectangle{} // the steward has given input since
	}
	if r.box.Empty() || !near(box, r.box) {
		p.hand.vicinity = around(box, p.aim(t, m), s.frame.Rect)
		p.hand.sighted.take(s, p.hand.vicinity)
		if !r.box.Empty() {
			r.need = slowFrame
		}
		r.box, r.since, r.sum = box, event.Later(s.at, m.told), s.sum
		return false
	}
	// From one frame to the next, a pixel may be all that a moving target covers.
	return s.at.Sub(r.since) >= r.need || r.need == stillBriefly && s.sum != r.sum && centre(box) == centre(r.box)
}

// closeScore is the least that makes a near miss. Every search has a best one, however poor.
const closeScore = 0.7

// notFound explains a search that came to nothing (rule 8).
func (p *Player) notFound(ctx context.Context, t *suite.Target, m match, limit time.Duration) *verdict.Finding {
	if m.barred != "" {
		return hidden(t, m, limit)
	}
	seen, advice := m.detail(), "Check in the picture how it is spelled; lettering that cannot be read needs an image."
	if len(t.Images) > 0 {
		advice = "Compare the picture with " + t.Images[0].Path + ", and crop it again if the game's look has changed."
	}
	clue := event.Clue{Target: t.Name}
	if m.Veiled() || m.said == "" && m.Score >= closeScore {
		clue.Sign = event.NearMiss
	}
	switch {
	case m.named() && !m.Found:
		advice = "Check its region, index or `near` against the picture."
	case p.sight.tiles().Blank():
		seen, advice = "the screen is blank", "Check that the game draws, and that the device's screen is on."
		clue.Sign = ""
	case len(m.Twins) > 0:
		clue.Sign = event.Twins
		seen = fmt.Sprintf("it shows in %d places, at %v and %v first", len(m.Twins)+1, m.Box.Min, m.Twins[0].Min)
		advice = "Give the target a region, an index or `near`, or crop more of what sets it apart."
		if m.named() {
			advice = "Write more of its path, or give it a region, an index or `near`."
		}
	case m.Found:
		clue.Sign = event.Restless
		seen, advice = fmt.Sprintf("it was last at %v, and never kept still", m.Box.Min), "Wait for the screen that follows with see, or tap a point."
	case m.Refusal == vision.WrongColour:
		advice = "If it is only selected or highlighted, add a crop of that look to its list of images."
	case m.Veiled():
		clue.Sign = event.Veiled
		advice = "Something covers it or it is disabled: the case needs a step that gets the game ready. Crop it again only if this device's whole picture is darker."
	case t.Widget != "" && p.chart.locator != nil && !p.chart.refuses():
		advice = p.namesakes(ctx, t.Widget)
	}
	f := verdict.Findingf(event.TargetNotFound, "Target %s was not found in %v: %s. %s", t.Name, limit, seen, advice)
	f.Proof, f.Clue = event.ScreenProof, clue
	return f
}
