// Package paint draws the demo's pictures: smooth shapes and text, rendered
// once into sprites that are then cheap to copy onto each frame.
package paint

import "math"

type point struct{ x, y float64 }

// A Shape is a closed outline, in a [Pen]'s units.
type Shape []point

// Poly joins x, y pairs with straight edges.
func Poly(xy ...float64) Shape {
	s := make(Shape, len(xy)/2)
	for i := range s {
		s[i] = point{xy[2*i], xy[2*i+1]}
	}
	return s
}

// Blob is [Poly] with every corner rounded off. A pair given twice stays sharp.
func Blob(xy ...float64) Shape {
	const steps = 8
	corners := Poly(xy...)
	var s Shape
	for i, b := range corners {
		a, c := corners[(i+len(corners)-1)%len(corners)], corners[(i+1)%len(corners)]
		for n := range steps {
			t := float64(n) / steps
			wa, wc := (1-t)*(1-t)/2, t*t/2
			wb := 1 - wa - wc
			s = append(s, point{wa*a.x + wb*b.x + wc*c.x, wa*a.y + wb*b.y + wc*c.y})
		}
	}
	return s
}

// Box is a rectangle whose corners have the radius r.
func Box(x, y, w, h, r float64) Shape {
	return Shape{}.
		sweep(x+r, y+r, r, r, 180, 270).sweep(x+w-r, y+r, r, r, 270, 360).
		sweep(x+w-r, y+h-r, r, r, 0, 90).sweep(x+r, y+h-r, r, r, 90, 180)
}

// Oval is an ellipse around x, y.
func Oval(x, y, rx, ry float64) Shape { return Shape{}.sweep(x, y, rx, ry, 0, 360) }

// Disc is a circle around x, y.
func Disc(x, y, r float64) Shape { return Oval(x, y, r, r) }

// Arc is part of a ring, between two angles in degrees, clockwise from the right.
func Arc(x, y, r, width, from, to float64) Shape {
	outer, inner := r+width/2, r-width/2
	return Shape{}.sweep(x, y, outer, outer, from, to).sweep(x, y, inner, inner, to, from)
}

// Line is a stroke with round ends.
func Line(x1, y1, x2, y2, width float64) Shape {
	r, angle := width/2, math.Atan2(y2-y1, x2-x1)*180/math.Pi
	return Shape{}.sweep(x1, y1, r, r, angle+90, angle+270).sweep(x2, y2, r, r, angle-90, angle+90)
}

// Star has its first tip at the top.
func Star(x, y, outer, inner float64, tips int) Shape {
	var s Shape
	for i := range 2 * tips {
		r := [2]float64{outer, inner}[i%2]
		sin, cos := math.Sincos(float64(i) * math.Pi / float64(tips))
		s = append(s, point{x + r*sin, y - r*cos})
	}
	return s
}

func (s Shape) sweep(x, y, rx, ry, from, to float64) Shape {
	steps := int(math.Abs(to-from)/6) + 1
	for i := range steps + 1 {
		sin, cos := math.Sincos((from + (to-from)*float64(i)/float64(steps)) * math.Pi / 180)
		s = append(s, point{x + rx*cos, y + ry*sin})
	}
	return s
}

func (s Shape) clockwise() bool {
	var area float64
	for i, a := range s {
		b := s[(i+1)%len(s)]
		area += a.x*b.y - b.x*a.y
	}
	return area >= 0
}
