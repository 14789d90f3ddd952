package player

import (
	"context"
	"errors"
	"image"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/vision"
)

const (
	// hoverTime lets the game notice the pointer, and log that it has, before
	// the window opens.
	hoverTime = 12 * time.Millisecond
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
	free   time.Time
	away   bool // the pointer is not parked
	parked time.Time
	berth  int
	before vision.Tiles // the screen before the last input
}

// Aim gets ready for an input: all that comes before the window opens.
func (p *Player) Aim(ctx context.Context, in device.Input) error {
	h := &p.hand
	if p.sight.at.IsZero() {
		h.before = vision.Tiles{}
	} else {
		h.before.Set(p.sight.tiles())
	}
	if err := Pause(ctx, h.free); err != nil || h.pointer == nil {
		return err
	}
	var at image.Point
	switch in := in.(type) {
	case device.Stroke:
		at = in.From
	case device.Scroll:
		at = in.At
	default:
		return nil
	}
	h.away = true
	if err := h.pointer.Hover(ctx, at); err != nil {
		return err
	}
	return Pause(ctx, time.Now().Add(hoverTime))
}

// Send gives an input, and returns the moment from which the game's time
// counts: a pointer's release, or a key's press.
func (p *Player) Send(ctx context.Context, in device.Input) (time.Time, error) {
	h, pressed := &p.hand, time.Now()
	err := p.dev.Send(ctx, in)
	if h.released = time.Now(); h.pointer != nil {
		h.free = h.released.Add(slowFrame)
	}
	if _, key := in.(device.Keystroke); key {
		return pressed, err
	}
	return h.released, err
}

// Answered notes that the game logged a reply at the given time. One that came
// during the press or after it shows that the game has seen the input.
func (p *Player) Answered(at time.Time) {
	if h := &p.hand; at.After(h.released.Add(-slowFrame)) {
		h.free = earlier(h.free, at)
	}
}

// park moves the pointer to where it hides nothing, once it may move.
func (p *Player) park(ctx context.Context) error {
	h := &p.hand
	if !h.away || time.Now().Before(h.free) || p.sight.at.IsZero() {
		return nil
	}
	// Near an edge, but not on it, where games scroll their maps.
	berths := [...]image.Point{{96, 62}, {4, 38}, {70, 94}}
	percent, size := berths[h.berth%len(berths)], p.sight.frame.Rect.Size()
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
	if h := &p.hand; h.pointer != nil && !h.away && time.Since(later(start, h.parked)) > reparkAfter {
		h.berth++
		h.away = true
	}
}

// clearView reports whether the latest frame was drawn with the pointer parked.
func (p *Player) clearView() bool {
	return !p.hand.away && p.sight.at.Sub(p.hand.parked) >= slowFrame
}
