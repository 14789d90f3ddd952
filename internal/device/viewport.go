package device

import (
	"image"
	"math"
)

// sameShape is how far two shapes may differ and be one, since a game that draws
// at a lower resolution rounds each side by itself.
const sameShape = 0.01

// Box returns where an area is in the picture, if the game is shown in viewport.
// A surface of another shape is fitted into the middle, between bars.
func (l Layout) Box(a Area, viewport image.Rectangle) image.Rectangle {
	x, width := float64(viewport.Min.X), float64(viewport.Dx())
	y, height := float64(viewport.Min.Y), float64(viewport.Dy())
	if l.Size.X > 0 && l.Size.Y > 0 && !viewport.Empty() {
		switch wider := width / height * float64(l.Size.Y) / float64(l.Size.X); {
		case wider > 1+sameShape:
			x, width = x+(width-width/wider)/2, width/wider
		case wider < 1-sameShape:
			y, height = y+(height-height*wider)/2, height*wider
		}
	}
	pixel := func(u, v float64) image.Point {
		return image.Pt(int(math.Round(x+u*width)), int(math.Round(y+v*height)))
	}
	return image.Rectangle{Min: pixel(a.X, a.Y), Max: pixel(a.X+a.W, a.Y+a.H)}
}
