package vision

import (
	"fmt"
	"image"
)

// Query is one thing to look for.
type Query struct {
	Template *Template
	// Screen is the size of the screen that the template was cropped from.
	// Zero means the size of the frame.
	Screen image.Point
	// Region, in Screen coordinates, must hold the whole match. Empty means
	// everywhere.
	Region image.Rectangle
	// Zoom is how much larger the game draws its UI than the screen's size
	// implies, give or take a pulse. Zero means anything from [LeastZoom] to [MostZoom].
	Zoom float64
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
	// Zoom is the size of Box, as in [Query].
	Zoom float64
	// Twins are the other places that match as well as Box, in reading order.
	Twins []image.Rectangle
	// Copies are all the places that have the shape, veiled or not, in reading
	// order. It is nil unless there are several and one was found.
	Copies []Copy

	tone tone
	// unfit is the sizes of the image and of an area that cannot hold it, if that is so.
	unfit [2]image.Point
}

// A Copy is one place that has a template's shape.
type Copy struct {
	Box     image.Rectangle
	Refusal Refusal
}

// Detail is a clause that says what was seen.
func (m Match) Detail() string {
	at := fmt.Sprintf("%d,%d", m.Box.Min.X, m.Box.Min.Y)
	if m.Zoom != 0 && (m.Zoom < 1/pulse || m.Zoom > pulse) {
		at += fmt.Sprintf(", at %.2f times its size", m.Zoom)
	}
	switch picture, area := m.unfit[0], m.unfit[1]; {
	case len(m.Twins) > 0:
		return fmt.Sprintf("found at %s, the first of %d equal matches", at, len(m.Twins)+1)
	case m.Found:
		return "found at " + at
	case m.Veiled():
		return fmt.Sprintf("there but %s at %s", m.tone, at)
	case picture != image.Point{}:
		return fmt.Sprintf("its %dx%d image does not fit the %dx%d area searched", picture.X, picture.Y, area.X, area.Y)
	case m.Score == 0:
		return "nothing resembles it"
	case m.Score >= 0.9:
		return fmt.Sprintf("best near miss at %s scores %.2f: a part of it differs", at, m.Score)
	}
	return fmt.Sprintf("best near miss at %s scores %.2f: its shape differs", at, m.Score)
}

// Veiled reports whether the shape is there, but dimmed, greyed or in the wrong
// colour.
func (m Match) Veiled() bool {
	return m.Refusal == Dimmed || m.Refusal == Greyed || m.Refusal == WrongColour
}
