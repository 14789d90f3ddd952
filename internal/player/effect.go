package player

import (
	"context"
	"image"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/vision"
)

// An Effect is what the screen says of a tap. It steers repeats, and never
// gives a verdict.
type Effect int

// The answers.
const (
	Pending Effect = iota // it is too early to say
	Worked
	Dropped
	Unknown
)

const (
	// pressedLook is how long a control may go on looking pressed or hovered.
	pressedLook = 2 * slowFrame
	// smallestSpinner is the fewest tiles near a tap whose new motion is more
	// than a passing particle.
	smallestSpinner = 6
)

// A view is a frame as a whole, and closely around one target.
type view struct{ whole, near vision.Tiles }

func (v *view) take(s *sight, vicinity image.Rectangle) {
	v.whole.Set(s.tiles())
	v.near.MeasureClosely(&s.frame, vicinity.Intersect(s.frame.Rect))
}

// around is where a control shows that it was used: 208x144 pixels at 720
// lines, as measured on real games, and at least the target itself.
func around(box image.Rectangle, at image.Point, frame image.Rectangle) image.Rectangle {
	reach := image.Pt(104, 72).Mul(min(frame.Dx(), frame.Dy())).Div(720)
	return image.Rectangle{Min: at.Sub(reach), Max: at.Add(reach)}.Union(box).Intersect(frame)
}

// A trace follows the last tap of a case or a route.
type trace struct {
	target        *suite.Target // nil if there is none to follow
	box, vicinity image.Rectangle
	whole, near   vision.Aftermath
	lively        bool      // the screen was moving before it
	heard         time.Time // when the game first showed life after it
	scratch       view
}

// Trace follows the effect of the tap that is about to be sent to a target that
// has just been located.
func (p *Player) Trace(t *suite.Target, box image.Rectangle) {
	r := &p.trace
	r.target, r.box, r.vicinity, r.heard = t, box, p.hand.vicinity, time.Time{}
	r.scratch.take(&p.sight, r.vicinity)
	hovered := box.Inset(-box.Dy() / 2)
	r.whole.Begin(&p.hand.sighted.whole, &r.scratch.whole, hovered)
	r.near.Begin(&p.hand.sighted.near, &r.scratch.near, image.Rectangle{})
	before, _ := r.whole.Tally()
	// Two frames may both fall within one step of a slow animation, so the
	// earlier taps on this target have a say.
	if before.Stirred > 0 {
		p.lively[t] += 2
	}
	r.lively = p.lively[t] > 0
	p.lively[t] = min(max(p.lively[t]-1, 0), 8)
}

// Tracing reports whether the last tap may yet be found dropped.
func (p *Player) Tracing() bool { return p.trace.target != nil }

// Untrace stops following the last tap.
func (p *Player) Untrace() { p.trace.target = nil }

// Retrace starts the watch on the last tap anew, after a popup has had the screen.
func (p *Player) Retrace() {
	p.trace.heard = time.Time{}
	p.trace.whole.Restart()
	p.trace.near.Restart()
}

// observe shows the latest frame to the trace.
func (p *Player) observe() {
	r, s := &p.trace, &p.sight
	if since := s.at.Sub(p.hand.released); r.target != nil && since >= pressedLook && p.clearView() {
		late := since >= p.limits.React/2
		r.scratch.take(s, r.vicinity)
		r.whole.See(&r.scratch.whole, late)
		r.near.See(&r.scratch.near, late)
	}
}

// Effect judges the tap that is being traced, given when the log last showed
// life. A busy game takes its input late, so react counts from its first sign
// of life. After Worked or Dropped, the trace is over.
func (p *Player) Effect(ctx context.Context, logged time.Time) Effect {
	r := &p.trace
	if r.target == nil {
		return Unknown
	}
	alive := func(since time.Time) bool {
		if p.pulse.answers {
			return p.probe(ctx, min(p.limits.React, slowPing)) == Responding
		}
		return event.Later(p.sight.changed, logged).After(since) || p.ping(ctx)
	}
	if r.heard.IsZero() && time.Since(p.hand.released) >= slowFrame && alive(p.hand.released.Add(slowFrame)) {
		r.heard = time.Now()
	}
	if r.heard.IsZero() || p.sight.at.Sub(r.heard) < p.limits.React-slowFrame {
		return Pending
	}
	effect := r.judge()
	if effect == Dropped {
		if !alive(time.Now().Add(-p.limits.React)) {
			r.heard = time.Time{}
			return Pending
		}
		if len(p.widgetsOf(r.target)) == 0 && !p.stays(ctx, r.target) {
			effect = Worked
		}
	}
	if effect == Unknown { // a spinner stays, and a bird flies on
		r.near.LookAgain()
		r.whole.LookAgain()
	} else if effect != Pending {
		r.target = nil
	}
	return effect
}

// Stays reports whether the target of a dropped tap is where it was tapped.
// [Player.Effect] has seen to that, unless it takes a question to the bridge.
func (p *Player) Stays(ctx context.Context, t *suite.Target) bool {
	return len(p.widgetsOf(t)) == 0 || p.stays(ctx, t)
}

func (p *Player) stays(ctx context.Context, t *suite.Target) bool {
	m := p.find(ctx, t, gaze{})
	return m.single() && near(m.Box, p.trace.box)
}

// judge reads the screen. No share of changed pixels will do: on real games a
// miss changes up to 61% of them, and a hit as few as 7%.
func (r *trace) judge() Effect {
	whole, ripe := r.whole.Tally()
	near, _ := r.near.Tally()
	panel := int(stirring * float64(whole.Tiles)) // more where much is moving
	switch {
	case !ripe:
		return Pending
	case !r.lively && whole.Changed+near.Changed > 0:
		return Worked // on a still screen, any change is the tap's
	case r.near.Marked(r.box.Inset(r.box.Dy()/8), &r.whole) || whole.Sudden > panel+min(whole.Tiles-whole.Quiet, 2*panel):
		return Worked
	case near.Woken >= smallestSpinner || near.Quiet == 0:
		return Unknown
	}
	return Dropped
}
