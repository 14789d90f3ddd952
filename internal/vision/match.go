package vision

import "image"

// Query is one thing to look for.
type Query struct {
	Template *Template
	// Screen is the size of the screen that the template was cropped from.
	// Zero means the size of the frame.
	Screen image.Point
	// Region, in Screen coordinates, must hold the whole match. Empty means
	// everywhere.
	Region image.Rectangle
}

// Refusal is why a search found nothing.
type Refusal int

// The refusals.
const (
	NotRefused  Refusal = iota
	Absent              // nothing has the template's shape
	Dimmed              // the shape is there, but much darker or fainter
	Greyed              // the shape is there, but has lost its colour
	WrongColour         // the shape is there, in another colour or much brighter
)

// Match is the answer to a Query.
type Match struct {
	Found bool
	// Box, in frame pixels, is the match or the best near miss. It is empty
	// when nothing came near.
	Box image.Rectangle
	// Score is how well the shape at Box agrees, from 0 to 1. It is for people:
	// Found rests on more than this number.
	Score   float64
	Refusal Refusal
	// Detail is a clause that says what was seen.
	Detail string
	// Twins are the other places that match as well as Box, in reading order.
	Twins []image.Rectangle
}

// Veiled reports whether the shape is there, but dimmed, greyed or in the wrong
// colour.
func (m Match) Veiled() bool {
	return m.Refusal == Dimmed || m.Refusal == Greyed || m.Refusal == WrongColour
}
