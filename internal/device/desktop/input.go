//go:build linux || windows

package desktop

import (
	"context"
	"fmt"
	"image"
	"time"

	"midwatch/internal/device"
)

const (
	// settle lets a game see the pointer arrive before it sees the press.
	settle = 10 * time.Millisecond
	// briskPress is more than a frame at 60 a second.
	briskPress = 20 * time.Millisecond
	// glide is the time between a swipe's moves: that of an ordinary mouse.
	glide = 8 * time.Millisecond
	// beat is the time between typed characters, and between a wheel's notches.
	// Toolkits take a key that comes again within 2 ms for auto-repeat.
	beat = 5 * time.Millisecond
)

// Send implements [device.Device].
func (d *Device) Send(ctx context.Context, in device.Input) (err error) {
	switch in := in.(type) {
	case device.Stroke:
		err = d.stroke(ctx, in)
	case device.Scroll:
		err = d.scroll(ctx, in)
	case device.Keystroke:
		err = d.withPlainKeyboard(ctx, func() error { return d.keystroke(ctx, in) })
	case device.Text:
		err = d.withPlainKeyboard(ctx, func() error { return d.text(ctx, in) })
	default:
		return fmt.Errorf("%w: a desktop has no input like %T", device.ErrRefused, in)
	}
	// Each of those ends by sending its releases, come what may.
	if err == nil {
		err = d.conn.sync(ctx)
	}
	if err != nil && d.conn != nil {
		d.conn.flush(ctx)
	}
	return err
}

// Hover implements [device.Hoverer].
func (d *Device) Hover(ctx context.Context, to image.Point) error {
	v, err := d.reach(ctx, to)
	if err != nil {
		return err
	}
	return d.move(ctx, v.onScreen(to))
}

// StrokeSize implements [device.Resizable].
func (d *Device) StrokeSize() image.Point { return d.stroked }

func (d *Device) stroke(ctx context.Context, s device.Stroke) error {
	v, err := d.approach(ctx, s.From, s.To)
	if err != nil {
		return err
	}
	if err := d.tremble(ctx, v, s.From); err != nil {
		return err
	}
	d.conn.press()
	defer d.conn.release()
	defer func() {
		last, _ := d.look(ctx) // with no window there is no size, and the next look says why
		d.stroked = last.main.area.Size()
	}()
	length := max(s.For, Press)
	if s.From == s.To && s.For == 0 && s.Brisk {
		return d.holdBriefly(ctx)
	}
	if s.From == s.To {
		return d.hold(ctx, length)
	}

	if err := d.conn.sync(ctx); err != nil {
		return err
	}
	start, steps := time.Now(), int(length/glide)
	for step := 1; step <= steps; step++ {
		due := start.Add(length - time.Duration(steps-step)*glide)
		if err := d.pause(ctx, time.Until(due)); err != nil || d.ended() {
			return err
		}
		if err := d.move(ctx, v.onScreen(s.From.Add(s.To.Sub(s.From).Mul(step).Div(steps)))); err != nil {
			return err
		}
	}
	return nil
}

func (d *Device) scroll(ctx context.Context, s device.Scroll) error {
	for _, turn := range []struct {
		way     image.Point
		notches int
	}{{image.Pt(0, -1), -s.By.Y}, {image.Pt(0, 1), s.By.Y}, {image.Pt(-1, 0), -s.By.X}, {image.Pt(1, 0), s.By.X}} {
		for range turn.notches {
			if _, err := d.approach(ctx, s.At, s.At); err != nil {
				return err
			}
			d.conn.turn(turn.way)
			if err := d.pause(ctx, beat); err != nil {
				return err
			}
		}
	}
	if s.By == (image.Point{}) {
		return d.Hover(ctx, s.At)
	}
	return nil
}

// approach rests the pointer at from, for a press that may travel to to.
func (d *Device) approach(ctx context.Context, from, to image.Point) (view, error) {
	v, err := d.aim(ctx, from, to)
	if rest := settle - time.Since(d.moved); err == nil && rest > 0 {
		if err := d.pause(ctx, rest); err != nil {
			return view{}, err
		}
		return d.aim(ctx, from, to) // a window or the pointer may have moved meanwhile
	}
	return v, err
}

// tremble moves the pointer a pixel away and back, as a hand does. A control that
// was made anew since the pointer arrived takes no press until it has seen motion.
func (d *Device) tremble(ctx context.Context, v view, at image.Point) error {
	aside := image.Pt(max(at.X-1, 1-at.X), at.Y)
	if err := d.conn.move(ctx, v.onScreen(aside)); err != nil {
		return err
	}
	return d.conn.move(ctx, v.onScreen(at))
}

func (d *Device) aim(ctx context.Context, from, to image.Point) (view, error) {
	v, err := d.reach(ctx, from, to)
	if err != nil {
		return view{}, err
	}
	at := v.onScreen(from)
	there, err := d.conn.pointsAt(ctx, at)
	if err != nil {
		return view{}, err
	}
	if !there {
		return v, d.move(ctx, at)
	}
	return v, nil
}

func (d *Device) move(ctx context.Context, at image.Point) error {
	err := d.conn.move(ctx, at)
	d.moved = time.Now()
	return err
}

// hold waits for a time that counts from when the system has taken the press.
func (d *Device) hold(ctx context.Context, length time.Duration) error {
	if err := d.conn.sync(ctx); err != nil {
		return err
	}
	return d.pause(ctx, length)
}

// holdBriefly waits until the game has taken the press and had a frame to see it in.
// A game that does not answer in time gets the whole of [Press].
func (d *Device) holdBriefly(ctx context.Context) error {
	if err := d.conn.sync(ctx); err != nil {
		return err
	}
	pressed := time.Now()
	asking, cancel := context.WithTimeout(ctx, Press-briskPress)
	defer cancel()
	if d.Ping(asking) == nil {
		return d.pause(ctx, briskPress)
	}
	return d.pause(ctx, Press-time.Since(pressed))
}
