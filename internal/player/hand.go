package player

import (
	"context"
	"errors"
	"image"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/pause"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
	"midwatch/internal/vision"
)

const (
	// The game must notice the pointer, and log what it will of that, before
	// the window opens. That takes a frame or, once it has answered a ping
	// from its event loop, the rest of the frame's update.
	hoverFrame  = 17 * time.Millisecond
	hoverUpdate = 3 * time.Millisecond
	// reparkAfter is how long a target may be missing before the parked
	// pointer is suspected of hiding it.
	reparkAfter = 700 * time.Millisecond
)

// hand is the state of the pointer, and of the last input.
type hand struct {
	pointer  device.Hoverer // nil where no pointer stays on the screen
	released time.Time
	// free is when the pointer may move or press again. A game that polls once
	// a frame would take an earlier move for a release somewhere else, and an
	// earlier press for the same one.
	free     time.Time
	away     bool // the pointer is not parked
	poised   bool // it waits over a target, and must not be
	gripping bool // it is held down, and must not move
	over     image.Point
	noticed  time.Time // by when the game has seen it there
	parked   time.Time
	berth    int
	before   vision.Tiles    // the screen before the last input
	vicinity image.Rectangle // of the target that was last located
	sighted  view            // the screen as a target was first seen in its place, ahead of the pointer
	answered bool            // the log has answered the last input
}

// Aim gets ready for an input: all that comes before the window opens.
func (p *Player) Aim(ctx context.Context, in device.Input) error {
	ctx, cancel := context.WithTimeout(ctx, slowFrame+p.limits.Stall)
	defer cancel()
	defer p.book(verdict.Input, time.Now())
	h := &p.hand
	if p.sight.at.IsZero() {
		h.before = vision.Tiles{}
	} else {
		h.before.Set(p.sight.tiles())
	}
	if err := pause.Until(ctx, h.free); err != nil || h.pointer == nil {
		return err
	}
	var at image.Point
	switch in := in.(type) {
	case device.Stroke:
		at = in.From
	case device.Scroll:
		at = in.At
	case device.Grip:
		at = in.At
	default:
		return nil
	}
	if !h.poised || h.over != at {
		if err := p.hover(ctx, at); err != nil {
			return err
		}
	}
	return pause.Until(ctx, h.noticed)
}

func (p *Player) hover(ctx context.Context, at image.Point) error {
	h := &p.hand
	h.away, h.poised = true, false
	if err := h.pointer.Hover(ctx, at); err != nil {
		return err
	}
	h.poised, h.over, h.noticed = true, at, time.Now().Add(hoverFrame)
	if p.ping(ctx) {
		h.noticed = time.Now().Add(hoverUpdate)
	}
	return nil
}

// anticipate moves the pointer to a target while it is still being watched for
// motion, so that the two waits overlap.
func (p *Player) anticipate(ctx context.Context, t *suite.Target, at image.Point) {
	if h := &p.hand; h.pointer != nil && !p.shy[t] && !time.Now().Before(h.free) && (!h.poised || h.over != at) {
		ctx, cancel := context.WithTimeout(ctx, p.limits.React)
		defer cancel()
		_ = p.hover(ctx, at) // Aim tries again, and reports it
	}
}

// shun lets the pointer be parked after a target has gone from under it.
// The pointer may be why, so it keeps away from that target in future.
func (p *Player) shun(t *suite.Target) {
	if p.hand.poised {
		p.hand.poised, p.shy[t] = false, true
	}
}

// Withdraw lets the pointer be parked after an input was aimed and not sent.
func (p *Player) Withdraw() { p.hand.poised = false }

// Send gives an input, and returns the moment from which the game's time
// counts: a pointer's release, or a key's press.
func (p *Player) Send(ctx context.Context, in device.Input) (time.Time, error) {
	ctx, cancel := context.WithTimeout(ctx, length(in)+p.limits.Stall)
	defer cancel()
	h, pressed := &p.hand, time.Now()
	defer p.book(verdict.Input, pressed)
	h.poised, h.answered = false, false
	err := p.deliver(ctx, in)
	if h.released = time.Now(); h.pointer != nil {
		h.free = h.released.Add(slowFrame)
	}
	if _, key := in.(device.Keystroke); key {
		return pressed, err
	}
	if dev, ok := p.dev.(device.Confirmer); ok { // or a load that blocks the input's own frame would not count
		return event.Later(pressed, dev.Released()), err
	}
	return h.released, err
}

// length is the longest that an input may take to give.
func length(in device.Input) time.Duration {
	switch in := in.(type) {
	case device.Stroke:
		return in.For + slowFrame
	case device.Keystroke:
		return in.For + slowFrame
	case device.Scroll:
		return time.Duration(max(in.By.X, -in.By.X)+max(in.By.Y, -in.By.Y)) * slowFrame
	case device.Text:
		return time.Duration(len(in)) * slowFrame
	}
	return 0
}

// Answered notes that the game logged a reply at the given time. One that came
// during the press or after it shows that the game has seen the input, and it
// reports whether that is so.
func (p *Player) Answered(at time.Time) bool {
	if h := &p.hand; at.After(h.released.Add(-slowFrame)) {
		h.free = event.Earlier(h.free, at)
		if !h.answered && !h.released.IsZero() && p.sight.changed.Before(h.released) {
			p.sight.unshown++
		}
		h.answered = !h.released.IsZero()
	}
	return p.hand.answered
}

// park moves the pointer to where it hides nothing, once it may move.
func (p *Player) park(ctx context.Context) error {
	h := &p.hand
	if !h.away || h.poised || h.gripping || time.Now().Before(h.free) || p.sight.at.IsZero() {
		return nil
	}
	// Near an edge, but not on it, where games scroll their maps.
	berths := [...]image.Point{{96, 62}, {4, 38}, {70, 94}}
	percent, size := berths[h.berth%len(berths)], p.Size()
	h.away, h.parked = false, time.Now()
	err := h.pointer.Hover(ctx, image.Pt(size.X*percent.X/100, size.Y*percent.Y/100))
	if errors.Is(err, device.ErrRefused) {
		h.berth++ // that spot is covered; it is no reason not to look
		return nil
	}
	return err
}

// repark tries another berth when a search that began at start keeps failing.
func (p *Player) repark(start time.Time) {
	if h := &p.hand; h.pointer != nil && !h.away && time.Since(event.Later(start, h.parked)) > reparkAfter {
		h.berth++
		h.away = true
	}
}

// clearView reports whether the latest frame was drawn with the pointer parked.
func (p *Player) clearView() bool {
	return p.hand.gripping || !p.hand.away && p.sight.at.Sub(p.hand.parked) >= slowFrame
}
