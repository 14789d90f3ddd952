// Package device is the one interface between midwatch and whatever runs a
// game. Back ends only carry out what they are told; every policy lives above
// them. Package devicetest holds the contract that each must pass.
package device

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"midwatch/internal/event"
)

// A Device runs one game at a time. Its methods are called from one goroutine,
// and each returns soon after its context ends, whatever the game is doing.
type Device interface {
	// Name identifies the device in the record.
	Name() string

	// Launch starts the game and returns once it can be captured and can take
	// input. The channel receives one value when the game ends, for any
	// reason, and by then all of its output can be read. If the game ends
	// before it is ready the error is an *ExitError. After any error, nothing
	// is left running.
	Launch(ctx context.Context, how Launch) (<-chan event.Exit, error)

	// Stop asks the game to end, and kills it and all that it started if it
	// has not after a short grace, or when the context ends. With no game
	// running it does nothing.
	Stop(ctx context.Context) error

	// Capture replaces frame with the game's picture: opaque, with its origin
	// at 0,0, in the coordinates that inputs use. It reuses frame's pixels
	// when they are large enough; see [Resize]. After an error, frame may hold
	// parts of two pictures.
	Capture(ctx context.Context, frame *image.RGBA) error

	// Send gives one input to the game, never to anything else, and returns
	// as soon as it is released. Nothing stays held down after an error.
	Send(ctx context.Context, in Input) error

	// Output is what the game prints, across all launches.
	Output() Log

	// Close stops the game and gives back all that the device holds.
	Close(ctx context.Context) error
}

// Launch holds what may differ from one launch to the next.
type Launch struct {
	Env []string // NAME=value pairs, added to the game's environment last
}

// A Hoverer is a device with a pointer that stays on the screen between inputs.
type Hoverer interface {
	// Hover moves the pointer without pressing.
	Hover(ctx context.Context, to image.Point) error
}

// A Confirmer is a device whose Send returns only after the game has acted on the input.
type Confirmer interface {
	// Released is when the last part of the last input went to the game.
	Released() time.Time
}

// A Resizable is a device whose picture can be given another size at any moment.
type Resizable interface {
	// StrokeSize is the picture's size as the last [Stroke] was about to be
	// released, which is before the game can answer the release. It is zero if unknown.
	StrokeSize() image.Point
}

// A Prober is a device that can ask the game whether it is still running its loop.
type Prober interface {
	// Ping returns once the game has taken all the input sent so far. The
	// error is [errors.ErrUnsupported] for a game that cannot be asked, and
	// [ErrSuspended] for one that the system has stopped.
	Ping(ctx context.Context) error
}

// A Waker is a device on which something else can get in front of the game.
type Waker interface {
	// Wake turns the screen on and brings the game to the front. It gives the
	// game no input, and never starts it.
	Wake(ctx context.Context) error
}

// A Coverable is a [Waker] on which the game stands still while it is covered.
type Coverable interface {
	// InFront returns [ErrCovered], naming the cover, unless the game is in front.
	InFront(ctx context.Context) error
}

// A Repairer is a device that can be lost and got back.
type Repairer interface {
	// Check returns [ErrLost] if the device is gone or silent, whatever the
	// game is doing.
	Check(ctx context.Context) error

	// Repair makes one attempt to get the device back. No game runs after it.
	Repair(ctx context.Context) error
}

// An Installer is a device that holds the game apart from the suite's folder.
type Installer interface {
	// Install puts the build in a file on the device.
	Install(ctx context.Context, path string) error

	// Build returns the label of the build that is there. It fails if there is none.
	Build(ctx context.Context) (string, error)
}

// Errors that lay blame. Back ends wrap them with the cause and the remedy.
var (
	// ErrLost means that the device itself is gone or silent: the rig's fault.
	ErrLost = errors.New("the device was lost")
	// ErrRefused means that the device works but would not take the input.
	ErrRefused = errors.New("the input was refused")
	// ErrCovered is an [ErrRefused] that [Waker.Wake] may mend. Nothing was sent.
	ErrCovered = fmt.Errorf("%w: the game is covered", ErrRefused)
	// ErrNoGame means that the device works but the game has nothing on it
	// just now: it has ended, or is replacing its window.
	ErrNoGame = errors.New("the game has no window")
	// ErrSuspended means that the game's process exists but is not being run.
	ErrSuspended = errors.New("the game's process is suspended")
)

// An ExitError reports a game that ended before it was ready.
type ExitError struct{ Exit event.Exit }

func (e *ExitError) Error() string { return "the game " + e.Exit.String() + " before it was ready" }

// Resize gives frame the size, keeping its pixel memory when that is enough.
func Resize(frame *image.RGBA, size image.Point) {
	n := 4 * size.X * size.Y
	if cap(frame.Pix) < n {
		frame.Pix = make([]byte, n)
	}
	*frame = image.RGBA{Pix: frame.Pix[:n], Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
}
