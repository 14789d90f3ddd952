// Package engine is the small loop that runs midwatch's own games, the demo
// and the ones in tests, either behind a bridge or in a real window.
package engine

import (
	"image"
	"time"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
)

// A Game holds no clock and does no waiting of its own, so it also runs on
// simulated time. It logs to a writer that it was built with.
type Game interface {
	// Size is the size of the game's picture, which never changes.
	Size() image.Point
	// Update advances the game to now, the time since its start, and takes the
	// inputs that came since the last call. It returns false to quit.
	Update(now time.Duration, inputs []Input) bool
	// Draw paints every pixel of frame, opaque. It changes no state: behind a
	// bridge it is called only when a picture is asked for.
	Draw(frame *image.RGBA)
}

// A Furnished game has widgets to tell a bridge of.
type Furnished interface {
	// Widgets lists them all, in the tree's order.
	Widgets() []wire.Widget
}

// An Action is a kind of [Input].
type Action int

// The actions, with the fields of [Input] that each sets.
const (
	Move        Action = iota // At
	Press                     // At
	Release                   // At
	Wheel                     // At, By
	KeyDown                   // Key; Escape arrives as device.Back
	KeyUp                     // Key
	Typed                     // Text
	FocusLost                 // nothing: the game has gone to the background
	FocusGained               // nothing: it is back
)

// An Input is one thing that the player did.
type Input struct {
	Action Action
	At     image.Point
	By     image.Point // notches; positive is right and down
	Key    device.Key
	Text   string
}
