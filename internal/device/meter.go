package device

import (
	"context"
	"time"

	"midwatch/internal/event"
)

// A Meter is a device that can tell how it is bearing up.
type Meter interface {
	// Vitals reads what it can, and names the rest in [event.Vitals.Missed].
	// The game's memory is read only while a game runs. That can make the game
	// stutter, so this is not for use during a case.
	Vitals(ctx context.Context) event.Vitals
}

// A FrameTimer is a device that knows when the game's frames were shown.
type FrameTimer interface {
	// FrameTimes returns how long each of the game's last frames stayed on the
	// screen, oldest first: about two seconds' worth. Having none is an error.
	FrameTimes(ctx context.Context) ([]time.Duration, error)
}
