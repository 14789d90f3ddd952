package engine

import (
	"context"
	"errors"

	"midwatch/internal/engine/x11"
)

// show runs the game in a window.
func show(ctx context.Context, l *loop, opts Options) error {
	window, err := x11.Open(x11.Options{Title: opts.Title, Size: l.game.Size(), NoPings: opts.NoPings})
	if err != nil {
		return err
	}
	defer window.Close()
	for {
		events, err := window.Poll()
		if errors.Is(err, x11.ErrClosed) {
			return nil
		} else if err != nil {
			return err
		}
		if l.step(events); l.quit {
			return nil
		}
		if err := window.Paint(l.game.Draw); err != nil && !errors.Is(err, x11.ErrClosed) {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-l.ticks:
		}
	}
}
