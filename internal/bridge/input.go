package bridge

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
)

// swipeStep spaces a swipe's moves: one for each frame at 60 frames a second.
const swipeStep = 16 * time.Millisecond

// Send implements [device.Device]. The game answers each part of an input only
// after a frame has seen it, so a press lasts just as long as this game needs.
func (d *Device) Send(ctx context.Context, in device.Input) error {
	switch in := in.(type) {
	case device.Stroke:
		return d.stroke(ctx, in)
	case device.Scroll:
		wheel := pointer(wire.Wheel, in.At)
		wheel.DX, wheel.DY = in.By.X, in.By.Y
		if err := d.Hover(ctx, in.At); err != nil {
			return err
		}
		_, err := d.give(ctx, wheel)
		return err
	case device.Keystroke:
		return d.keystroke(ctx, in)
	case device.Text:
		_, err := d.give(ctx, wire.Event{Kind: wire.Text, Text: string(in)})
		return err
	}
	return fmt.Errorf("%w: a bridge cannot send a %T", device.ErrRefused, in)
}

// Released implements [device.Confirmer].
func (d *Device) Released() time.Time { return d.released }

// Hover implements [device.Hoverer].
func (d *Device) Hover(ctx context.Context, to image.Point) error {
	_, err := d.give(ctx, pointer(wire.Move, to))
	return err
}

func (d *Device) stroke(ctx context.Context, s device.Stroke) error {
	// Many widgets take a press only if the frame before found the pointer on them.
	if err := d.Hover(ctx, s.From); err != nil {
		return err
	}
	held, err := d.give(ctx, pointer(wire.Press, s.From))
	if !held {
		return err
	}
	at := s.From
	if err == nil {
		at, err = d.drag(ctx, s)
	}
	return d.release(ctx, err, pointer(wire.Release, at))
}

// drag spends a stroke's time on the way to its end, and returns where the
// pointer got to.
func (d *Device) drag(ctx context.Context, s device.Stroke) (image.Point, error) {
	at, start := s.From, time.Now()
	if s.From == s.To {
		return at, d.link.pause(ctx, s.For)
	}
	for last := false; !last; {
		if err := d.link.pause(ctx, min(swipeStep, s.For-time.Since(start))); err != nil {
			return at, err
		}
		next, spent := s.To, time.Since(start)
		if last = spent >= s.For; !last {
			next = s.From.Add(s.To.Sub(s.From).Mul(int(spent.Microseconds())).Div(int(s.For.Microseconds()) + 1))
		}
		if err := d.Hover(ctx, next); err != nil {
			return at, err
		}
		at = next
	}
	return at, nil
}

func (d *Device) keystroke(ctx context.Context, k device.Keystroke) error {
	var downs, ups []wire.Event
	for _, key := range k.Keys {
		downs = append(downs, wire.Event{Kind: wire.KeyDown, Key: key})
		ups = append(ups, wire.Event{Kind: wire.KeyUp, Key: key})
	}
	slices.Reverse(ups)
	held, err := d.give(ctx, downs...)
	if !held {
		return err
	}
	if err == nil {
		err = d.link.pause(ctx, k.For)
	}
	return d.release(ctx, err, ups...)
}

// give sends events for one frame. Even with an error, they may have acted.
func (d *Device) give(ctx context.Context, events ...wire.Event) (acted bool, err error) {
	d.released = time.Now()
	_, taken, err := d.call(ctx, wire.Request{Op: wire.Input, Events: events})
	if taken && errors.Is(err, device.ErrNoGame) {
		return true, nil // a tap on Quit has worked, though it gets no reply
	}
	return taken && !errors.Is(err, device.ErrRefused), err
}

// release lets go of what is held, whatever went wrong while holding it, and
// returns the outcome of the whole input. A game that ended in the meantime has
// had its input.
func (d *Device) release(ctx context.Context, holding error, events ...wire.Event) error {
	d.released = time.Now()
	defer d.count(d.released)
	err := d.link.insist(ctx, wire.Request{Op: wire.Input, Events: events})
	if holding != nil {
		err = holding
	}
	if errors.Is(err, device.ErrNoGame) {
		return nil
	}
	return err
}

func pointer(kind wire.Kind, at image.Point) wire.Event {
	return wire.Event{Kind: kind, X: at.X, Y: at.Y}
}
