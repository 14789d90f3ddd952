package device

import (
	"image"
	"time"
)

// An Input is a [Stroke], a [Scroll], a [Keystroke] or a [Text].
type Input interface{ input() }

// A Stroke presses at From, moves evenly to To and releases there: a tap or a
// hold when the two are equal, else a swipe.
type Stroke struct {
	From, To image.Point
	// For is the time from press to release. A back end lengthens it to what a
	// slow game needs to see the press, so zero means a plain tap.
	For time.Duration
	// Brisk lets a plain tap end soon after the game has taken the press, where a
	// back end can tell. It is for a person who is watching, and would see it missed.
	Brisk bool
}

// A Scroll turns the wheel with the pointer at At.
type Scroll struct {
	At image.Point
	By image.Point // notches; positive is right and down
}

// A Keystroke presses its keys in order and releases them in reverse.
type Keystroke struct {
	Keys []Key
	For  time.Duration // as in [Stroke]
}

// Backs reports whether the keystroke is one that leaves a screen.
func (k Keystroke) Backs() bool {
	return len(k.Keys) == 1 && (k.Keys[0] == Back || k.Keys[0] == "escape")
}

// Text is typed exactly. It holds no control characters.
type Text string

func (Stroke) input()    {}
func (Scroll) input()    {}
func (Keystroke) input() {}
func (Text) input()      {}
