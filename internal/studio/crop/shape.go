package crop

import (
	"image"
	"math"
)

// round returns the square inside the largest circle around a point, if there is one of a button's size.
func (s *scene) round(at image.Point) image.Rectangle {
	for r := 3 * s.line(); r >= s.line()*2/3; r-- {
		rim := rimOf(r)
		for y := -r; y <= r; y += 2 {
			for x := -r; x <= r; x += 2 {
				if c := at.Add(image.Pt(x, y)); x*x+y*y <= r*r && s.ringed(c, r, rim) {
					return dot(c).Inset(-r * 7 / 10)
				}
			}
		}
	}
	return image.Rectangle{}
}

// A spoke holds the ways from a circle's centre to just inside and just outside its rim.
type spoke struct{ in, out image.Point }

func rimOf(r int) (rim [32]spoke) {
	for i := range rim {
		sin, cos := math.Sincos(2 * math.Pi * float64(13*i) / float64(len(rim))) // far apart, so that a miss shows early
		at := func(r int) image.Point {
			return image.Pt(int(math.Round(cos*float64(r))), int(math.Round(sin*float64(r))))
		}
		rim[i] = spoke{at(r - 2), at(r + 1)}
	}
	return rim
}

// ringed reports whether an edge runs all round c, with much the same colour along it. Busy scenery has only the edges.
func (s *scene) ringed(c image.Point, r int, rim [32]spoke) bool {
	if !dot(c).Inset(-r - 2).In(s.Rect) {
		return false
	}
	pixel := func(by image.Point) []uint8 { return s.Pix[s.PixOffset(c.X+by.X, c.Y+by.Y):] }
	misses, jumps := 0, 0
	for i := range rim {
		if differ(pixel(rim[i].in), pixel(rim[i].out)) <= sharp {
			if misses++; misses > 1 {
				return false
			}
		}
	}
	for i := range rim {
		a, b := rim[i], rim[(i+5)%len(rim)] // 5 places on is the next one round
		if min(differ(pixel(a.in), pixel(b.in)), differ(pixel(a.out), pixel(b.out))) > sharp {
			jumps++
		}
	}
	return jumps <= len(rim)/4
}

// island returns the inside of a solid thing that stands alone on large surfaces, as a glossy button does on a panel.
func (s *scene) island(at image.Point) image.Rectangle {
	most := image.Pt(16*s.line(), 6*s.line())
	room := image.Rectangle{at.Sub(most), at.Add(most)}.Intersect(s.Rect)
	seen, box, pixels := make([]bool, area(room)), dot(at), 0
	for todo := []image.Point{at}; len(todo) > 0; {
		p := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; !p.In(room) {
			continue
		}
		i := (p.Y-room.Min.Y)*room.Dx() + p.X - room.Min.X
		if seen[i] {
			continue
		}
		seen[i] = true
		if f := s.surfaceAt(p); f.box.Dx() > most.X || f.box.Dy() > most.Y {
			continue
		}
		if box, pixels = box.Union(dot(p)), pixels+1; box.Dx() > most.X || box.Dy() > most.Y {
			return image.Rectangle{}
		}
		todo = append(todo, image.Pt(p.X-1, p.Y), image.Pt(p.X+1, p.Y), image.Pt(p.X, p.Y-1), image.Pt(p.X, p.Y+1))
	}
	if inside := box.Inset(min(box.Dx(), box.Dy()) / 8); pixels >= area(box)*17/20 && s.plausible(inside) {
		return inside
	}
	return image.Rectangle{}
}
