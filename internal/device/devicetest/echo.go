package devicetest

import (
	"image"
	"image/color"
)

// The contract drives an echo game: a process that shows [Paint] and prints a
// line for all that happens to it.
//
//	start NOTE             before it is ready
//	move X,Y    press X,Y    release X,Y    wheel X,Y DX,DY
//	keydown NAME    keyup NAME    typed "TEXT"
//	held, free             a frame found the button or a key newly down, or all newly up
//	frozen, bye            see [Freeze] and [Quit]
//
// These variables in its environment set it up.
const (
	EnvNote    = "ECHO_NOTE"     // printed at the start
	EnvFPS     = "ECHO_FPS"      // its frame rate
	EnvOnStart = "ECHO_ON_START" // a [Trick] for before it is ready
	EnvOnPress = "ECHO_ON_PRESS" // a [Trick] for each press of the button
	EnvFile    = "ECHO_FILE"     // the file that some tricks use
)

// A Trick is a way for the echo game to misbehave.
type Trick string

// The tricks.
const (
	// Quit prints "bye" and exits with [QuitStatus].
	Quit Trick = "quit"
	// Die has the game killed.
	Die Trick = "die"
	// Freeze prints "frozen" and stops the game's loop until the file exists.
	Freeze Trick = "freeze"
	// Linger starts a child. Both ignore requests to end, and hold a shared lock
	// on the file for as long as they live.
	Linger Trick = "linger"
)

// QuitStatus is the exit status after [Quit].
const QuitStatus = 7

// Size is the size of the echo game's picture. Its odd sides show up mistakes
// about padding.
func Size() image.Point { return image.Pt(331, 203) }

// Paint draws the echo game's picture after a number of presses. No two pixels
// are alike, and each press changes them all.
func Paint(frame *image.RGBA, presses int) {
	for y := range frame.Rect.Dy() {
		for x := range frame.Rect.Dx() {
			frame.SetRGBA(x, y, color.RGBA{R: uint8(x), G: uint8(y), B: uint8(40*(presses+1) + x>>8), A: 0xff})
		}
	}
}
