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
	// FrameTimes returns how long each frame after the mark stayed on the screen,
	// oldest first and as far back as it remembers, with the mark for the next
	// call. The error is [errors.ErrUnsupported] if this game will never tell.
	FrameTimes(ctx context.Context, after FrameMark) ([]time.Duration, FrameMark, error)
	// FramePace is how long to leave between calls, which cost the game something.
	// It is zero if they do not, and then no frame is lost by asking late.
	FramePace() time.Duration
}

// A FrameMark names the last frame that was told; zero is ahead of them all. A
// device that forgets each frame once told needs none, and always gives zero.
type FrameMark int64

// A CPUTimer is a device that knows how much work the game does.
type CPUTimer interface {
	// CPUTime returns the processor time that the running game has used, on all cores.
	CPUTime(ctx context.Context) (time.Duration, error)
}
