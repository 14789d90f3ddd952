package vision

import (
	"image"
	"math"
	"slices"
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

func distance(a, b image.Point) int {
	d := a.Sub(b)
	return max(d.X, -d.X) + max(d.Y, -d.Y)
}

func (q Query) rescaled(frame image.Point) bool {
	return q.Screen.X > 0 && q.Screen.Y > 0 && q.Screen != frame
}

// Area is the part of a frame that q searches.
func (q Query) Area(frame image.Rectangle) image.Rectangle {
	if q.Region.Empty() {
		return frame
	}
	region, size := q.Region, frame.Size()
	if q.rescaled(size) {
		// The margin is for rounding, so that a tight region still fits.
		region = image.Rectangle{Min: Scale(region.Min, q.Screen, size), Max: Scale(region.Max, q.Screen, size)}.Inset(-2)
	}
	return region.Add(frame.Min).Intersect(frame)
}

// appendSizes adds the sizes that the template may have on a frame, likeliest
// first.
func (q Query) appendSizes(sizes []image.Point, frame image.Point) []image.Point {
	own := q.Template.Size()
	if q.zoomed() {
		sizes = append(sizes, q.Template.sizeNear(q.Zoom*q.Fit(frame)))
	}
	if !q.rescaled(frame) {
		return append(sizes, own)
	}
	x, y := float64(frame.X)/float64(q.Screen.X), float64(frame.Y)/float64(q.Screen.Y)
	fit, fill := min(x, y), max(x, y)
	for _, by := range [...][2]float64{{fit, fit}, {fill, fill}, {1, 1}, {x, y}} {
		if size := image.Pt(round(float64(own.X)*by[0]), round(float64(own.Y)*by[1])); !slices.Contains(sizes, size) {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

// Fit is the scale at which the query's screen fits into a frame.
func (q Query) Fit(frame image.Point) float64 {
	if !q.rescaled(frame) {
		return 1
	}
	return min(float64(frame.X)/float64(q.Screen.X), float64(frame.Y)/float64(q.Screen.Y))
}

// zoomed reports whether the UI is known to have a size of its own.
func (q Query) zoomed() bool { return q.Zoom != 0 && (q.Zoom < 1/pulse || q.Zoom > pulse) }

// zooms returns the range of the template's sizes on a frame, as multiples of its own.
func (q Query) zooms(frame image.Point) (least, most float64) {
	switch fit := q.Fit(frame); {
	case q.Zoom == 0:
		return fit * LeastZoom, fit * MostZoom
	case q.zoomed():
		return fit * q.Zoom / pulse, fit * q.Zoom * pulse
	default:
		return fit / pulse, fit * pulse
	}
}
