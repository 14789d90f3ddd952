//go:build linux || windows

package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/device/process"
	"midwatch/internal/event"
)

// poll is how often a window is looked for while it is awaited: a fraction of a
// frame, at a cost of a few round trips.
const poll = 4 * time.Millisecond

// A Device is a display and the game on it. It implements [device.Device],
// [device.Hoverer], [device.Prober], [device.Waker] and [device.Repairer].
type Device struct {
	host
	config Config
	out    *process.Output

	conn    *conn // nil while disconnected
	game    *process.Process
	moved   time.Time   // when the pointer was last moved
	stroked image.Point // the picture's size at the end of the last stroke
	gripped bool        // the button is held down between calls
	shown   windowID    // the game's main window when it was last seen
}

// Output implements [device.Device].
func (d *Device) Output() device.Log { return d.out }

// Launch implements [device.Device]. The game is ready once it has a window
// with the keyboard's focus.
func (d *Device) Launch(ctx context.Context, how device.Launch) (<-chan event.Exit, error) {
	if err := d.Repair(ctx); err != nil {
		return nil, err
	}
	spec := d.config.Spec
	spec.Env = slices.Concat(d.env(), how.Env)
	var err error
	if d.game, err = process.Start(spec, d.out); err != nil {
		return nil, err
	}
	if err := d.awaitWindow(ctx); err != nil {
		return nil, errors.Join(err, d.Stop(ctx))
	}
	return d.game.Exited(), nil
}

func (d *Device) awaitWindow(ctx context.Context) error {
	obstacle := errors.New("the game showed no window: see its output, and check that the command opens one and stays in the foreground")
	for {
		// Noted before the look, so that a game which ended because the
		// display did is not blamed.
		ended := d.ended()
		v, err := d.reach(ctx)
		switch {
		case err == nil:
			return d.checkFit(v)
		case errors.Is(err, device.ErrLost):
			return err
		case ended:
			return &device.ExitError{Exit: d.game.Exit()}
		case errors.Is(err, device.ErrRefused):
			obstacle = err
		}
		if err := d.pause(ctx, poll); err != nil {
			return fmt.Errorf("%w (%w)", obstacle, err)
		}
	}
}

func (d *Device) ended() bool {
	if d.game == nil {
		return true
	}
	select {
	case <-d.game.Done():
		return true
	default:
		return false
	}
}

// pause waits for the time, but no longer than the game runs: a key held past
// its end would repeat into the next window.
func (d *Device) pause(ctx context.Context, length time.Duration) error {
	timer := time.NewTimer(length)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-d.game.Done():
	case <-d.conn.lost.Done():
		return context.Cause(d.conn.lost)
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Stop implements [device.Device].
func (d *Device) Stop(ctx context.Context) error {
	if d.game == nil {
		return nil
	}
	if err := d.game.Stop(ctx); err != nil {
		return err
	}
	d.game, d.shown = nil, 0
	d.conn.tidy(ctx)
	return nil
}

// pingRecheck is how often a window that has not answered is checked to be
// still there.
const pingRecheck = 50 * time.Millisecond
