// Package crop chooses the picture by which a later run finds a control.
//
// Every function takes a few frames of one size, oldest first, with their origin
// at 0,0. The picture is cut from the last. It takes three to see what animates.
//
// # Method
//
// A click gives boxes, the likeliest first: the inside of a plain face, of four
// straight edges, of a solid shape on a panel or of a circle; then the nearest
// line of text; then a fixed box. Keeping to the inside keeps the background out.
// The first box wins that the run's own search finds there in every frame.
// What keeps moving in it, or took another colour under the pointer, is made
// transparent. One of several equal controls grows to take in a name on its card
// or row, and gets an index only if there is none.
//
// # Figures
//
// On the demo game, all 52 clicks on 26 controls lead to the same control in a
// later run (TestALaterRunPressesTheSameControl). The method was tuned on that
// game and on OpenTTD 13.0. BenchmarkAround, with three
// 1080p frames, takes under 70 ms of CPU time a crop (two AMD EPYC cores, Linux).
//
// Scenery that stands still while the frames are taken cannot be told from a
// control, so bare text over it is cropped with it. Nor can a count on a button.
package crop

import (
	"fmt"
	"image"
	"slices"

	"midwatch/internal/vision"
)

// A Crop is a target's picture, and what a run needs beside it.
type Crop struct {
	// Box is where Picture was cut from the last frame.
	Box image.Rectangle
	// Picture has its origin at 0,0, and is transparent where the game animates.
	// It is nil if there is nothing to know the place by: Advice then says why.
	Picture image.Image
	// Offset leads from the centre of Box to where input goes.
	Offset image.Point
	// Index says which of equal matches is meant, from 1. It is zero if there is only one.
	Index int
	// Unique is set if a run's search, with Index, leads to Box and nowhere else.
	Unique bool
	// Stable is set if it does so in every frame.
	Stable bool
	// Advice is a sentence for the user. It is empty if all is well.
	Advice string
}

// Around crops the control that a click at this point presses.
func Around(frames []*image.RGBA, at image.Point) Crop {
	s := newScene(frames)
	if s == nil || !at.In(s.Rect) {
		return Crop{Advice: "The click is outside the game's picture: click on the control."}
	}
	best := Crop{Advice: "There is nothing here to know the place by: drag a box around a label or an icon nearby."}
	for guess := range s.guesses(at) {
		c := s.try(guess.box)
		if c.Index > 0 {
			c = s.tellApart(c)
		}
		aim := at
		if guess.whole {
			aim = centre(guess.box)
		}
		c.Offset = aim.Sub(centre(c.Box))
		// A control that has just appeared is better than the scenery around it.
		if c.Stable || c.Unique && !s.restless(guess.box) {
			return c
		}
		if c.Picture != nil && (best.Picture == nil || c.Unique && !best.Unique) {
			best = c
		}
	}
	return best
}

// Try tests a box that the user dragged, for input that is to go to at. The box is kept as it is.
func Try(frames []*image.RGBA, box image.Rectangle, at image.Point) Crop {
	s := newScene(frames)
	if s == nil || !box.Canon().Overlaps(s.Rect) {
		return Crop{Advice: "The box holds nothing of the game's picture: drag it around the control."}
	}
	c := s.try(box.Canon().Intersect(s.Rect))
	c.Offset = at.Sub(centre(c.Box))
	return c
}

// try makes the best crop that it can of one box.
func (s *scene) try(box image.Rectangle) Crop {
	whole := s.test(box, cut(s.RGBA, box))
	if whole.Picture == nil || !s.restless(box) && (whole.Stable || !s.recoloured(whole)) {
		return whole
	}
	// Scenery that happens to pass now may not tomorrow, so the cut-out comes first.
	if still := s.cutOut(box); still != nil {
		if c := s.test(box, still); c.Stable && (c.Index == 0 || whole.Index > 0 || !whole.Stable) {
			return c
		}
	}
	return whole
}

// test searches for a picture as a run would.
func (s *scene) test(box image.Rectangle, picture image.Image) Crop {
	template, err := vision.NewTemplate(picture)
	if err != nil {
		return Crop{Box: box, Advice: fmt.Sprintf("This box will not do, as %v.", err)}
	}
	c, q := Crop{Box: box, Picture: picture}, vision.Query{Template: template}
	m := s.scout(len(s.frames)-1).Find(q, vision.Usual)
	c.Index, c.Unique = turn(m, box)
	if !c.Unique {
		c.Advice = "A run would not find this picture here: drag a box around a label or an icon."
		return c
	}
	c.Stable = true
	for i := len(s.frames) - 2; i >= 0 && c.Stable; i-- {
		if c.Stable = s.scout(i).Recheck(q, box).Found; c.Stable && (i == 0 || c.Index > 0) {
			index, ok := turn(s.scout(i).Find(q, vision.Usual), box)
			c.Stable = ok && index == c.Index
		}
	}
	switch {
	case !c.Stable:
		c.Advice = "This looked different a moment before the click. If it keeps changing, drag a box around a part that stays still."
	case c.Index > 0:
		c.Advice = fmt.Sprintf("This is number %d of %d that look the same. If their order can change, drag the box to take in a name beside it.", c.Index, len(m.Copies))
	case s.bare(box):
		c.Advice = "This picture is nearly blank, so another plain place could be taken for it: drag a box around a label or an icon."
	}
	return c
}

// recoloured reports whether an earlier frame shows the crop's shape in another colour, as under the pointer.
func (s *scene) recoloured(c Crop) bool {
	q := queryFor(c.Picture)
	for i := range len(s.frames) - 1 {
		if s.scout(i).Recheck(q, c.Box).Refusal == vision.WrongColour {
			return true
		}
	}
	return false
}

// queryFor takes a picture that has passed test.
func queryFor(picture image.Image) vision.Query {
	template, _ := vision.NewTemplate(picture)
	return vision.Query{Template: template}
}

// turn tells whether the box is among the matches, and which it is if there are others.
// A copy that matches less well counts too: it would be pressed on a day when this one is missing.
func turn(m vision.Match, box image.Rectangle) (index int, found bool) {
	const slack = 4
	here := func(other image.Rectangle) bool { return other.In(box.Inset(-slack)) }
	if !m.Found {
		return 0, false
	}
	if !slices.ContainsFunc(m.Copies, func(c vision.Copy) bool { return c.Refusal == vision.NotRefused && !here(c.Box) }) {
		return 0, here(m.Box)
	}
	i := slices.IndexFunc(m.Copies, func(c vision.Copy) bool { return c.Refusal == vision.NotRefused && here(c.Box) })
	return i + 1, i >= 0
}

// tellApart grows one of several equal controls to take in a label that is its
// own. That outlasts a change of their order, which an index does not.
func (s *scene) tellApart(c Crop) Crop {
	const tries = 3
	copies := s.scout(len(s.frames)-1).Find(queryFor(c.Picture), vision.Usual).Copies
	labels := s.labelsBeside(c.Box, copies)
	for _, label := range labels[:min(len(labels), tries)] {
		if grown := s.try(c.Box.Union(label)); grown.Stable && grown.Index == 0 {
			return grown
		}
	}
	return c
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

// gap is the way from one box to the other, across and down.
func gap(a, b image.Rectangle) int {
	return max(0, a.Min.X-b.Max.X, b.Min.X-a.Max.X) + max(0, a.Min.Y-b.Max.Y, b.Min.Y-a.Max.Y)
}

func dot(p image.Point) image.Rectangle { return image.Rect(p.X, p.Y, p.X+1, p.Y+1) }
