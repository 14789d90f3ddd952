package vision

import (
	"image"
	"slices"
)

// InReadingOrder sorts things by their boxes: in lines, and each line from the
// left. Boxes less than half their height apart are on one line.
func InReadingOrder[T any](things []T, box func(T) image.Rectangle) {
	middle := func(t T) int { return (box(t).Min.Y + box(t).Max.Y) / 2 }
	slices.SortFunc(things, func(a, b T) int { return middle(a) - middle(b) })
	for len(things) > 0 {
		n := 1
		for n < len(things) && middle(things[n])-middle(things[0]) < box(things[0]).Dy()/2 {
			n++
		}
		slices.SortFunc(things[:n], func(a, b T) int { return box(a).Min.X - box(b).Min.X })
		things = things[n:]
	}
}
