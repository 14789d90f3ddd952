package vision

import (
	"image"
	"math"
)

// Scale maps a point taken on a screen of size from to one of size to. A zero
// from leaves the point unchanged.
func Scale(p, from, to image.Point) image.Point {
	if from.X <= 0 || from.Y <= 0 {
		return p
	}
	return image.Pt(round(float64(p.X*to.X)/float64(from.X)), round(float64(p.Y*to.Y)/float64(from.Y)))
}

func round(v float64) int { return int(math.Floor(v + 0.5)) }
