//go:build linux || windows

package engine

import (
	"context"
	"errors"
)

// show runs the game in a window.
func show(ctx context.Context, l *loop, opts Options) error {
	window, err := openWindow(opts, l.game.Size())
	if err != nil {
		return err
	}
	defer window.Close()
	for {
		events, err := window.Poll()
		if errors.Is(err, errClosed) {
			return nil
		} else if err != nil {
			return err
		}
		if l.step(events); l.quit {
			return nil
		}
		if err := window.Paint(l.game.Draw); err != nil && !errors.Is(err, errClosed) {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-l.ticks:
		}
	}
}
