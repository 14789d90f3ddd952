package crop

import (
	"image"
	"slices"

	"midwatch/internal/vision"
)

// cell is the side of the squares in which ink is gathered.
const cell = 2

func (s *scene) inked(p image.Point) bool {
	return s.step(p, image.Pt(1, 0)) > sharp || s.step(p, image.Pt(0, 1)) > sharp
}

// bare reports whether a box has next to no ink within its border.
func (s *scene) bare(box image.Rectangle) bool {
	inside, ink := box.Inset(min(box.Dx(), box.Dy())/8+1), 0
	for i := range area(inside) {
		if s.inked(inside.Min.Add(image.Pt(i%inside.Dx(), i/inside.Dx()))) {
			ink++
		}
	}
	return ink < max(12, area(inside)/100)
}

// labels returns the lines of text and the icons in a part of the frame, each with a margin.
// Ink is an edge of more than the least contrast. Ink that moves is passed over, unless there is no other.
func (s *scene) labels(room image.Rectangle, least int) []image.Rectangle {
	if still := s.gather(room, least, true); len(still) > 0 || len(s.frames) == 1 {
		return still
	}
	return s.gather(room, least, false)
}

func (s *scene) gather(room image.Rectangle, least int, still bool) (labels []image.Rectangle) {
	grid := image.Rectangle{Max: room.Size().Div(cell).Add(image.Pt(1, 1))}
	ink, w := make([]bool, area(grid)), grid.Dx()
	for y := room.Min.Y + 1; y < room.Max.Y-2; y++ {
		row := s.Pix[y*s.Stride:]
		for x := room.Min.X + 1; x < room.Max.X-2; x++ {
			i := (y-room.Min.Y)/cell*w + (x-room.Min.X)/cell
			if p := row[4*x:]; !ink[i] && max(differ(p, p[8:]), differ(p, p[2*s.Stride:])) > least {
				ink[i] = !still || !s.moves(x, y) || !s.moves(x+2, y) && !s.moves(x, y+2)
			}
		}
	}
	// Touching cells make a mark. Borders and scenery make marks too large or too hollow for a label.
	var marks []image.Rectangle
	for i := range ink {
		if !ink[i] {
			continue
		}
		var mark image.Rectangle
		cells := 0
		ink[i] = false
		for todo := []image.Point{{i % w, i / w}}; len(todo) > 0; {
			p := todo[len(todo)-1]
			todo, mark, cells = todo[:len(todo)-1], mark.Union(dot(p)), cells+1
			for n := range 9 {
				if q := p.Add(image.Pt(n%3-1, n/3-1)); q.In(grid) && ink[q.Y*w+q.X] {
					ink[q.Y*w+q.X], todo = false, append(todo, q)
				}
			}
		}
		hollow := 4*cells < area(mark) && cell*mark.Dx() > 4*s.line()
		if mark = (image.Rectangle{mark.Min.Mul(cell), mark.Max.Mul(cell)}).Add(room.Min); !hollow && mark.Dy() > 3*cell && mark.Dy() <= 6*s.line() {
			marks = append(marks, mark)
		}
	}
	// Marks side by side, no further apart than words are, make a line.
	slices.SortFunc(marks, func(a, b image.Rectangle) int { return a.Min.X - b.Min.X })
	for _, mark := range marks {
		i := slices.IndexFunc(labels, func(l image.Rectangle) bool {
			low, shared := min(l.Dy(), mark.Dy()), min(l.Max.Y, mark.Max.Y)-max(l.Min.Y, mark.Min.Y)
			return mark.In(l) || 2*shared > low && max(l.Dy(), mark.Dy()) <= 2*low && mark.Min.X-l.Max.X <= min(low*2/3, s.line())
		})
		if i < 0 {
			labels = append(labels, mark)
		} else {
			labels[i] = labels[i].Union(mark)
		}
	}
	labels = slices.DeleteFunc(labels, func(l image.Rectangle) bool { return l.Dx() <= 3*cell })
	for i, l := range labels {
		labels[i] = l.Add(image.Pt(1, 1)).Inset(-cell).Intersect(room)
	}
	return labels
}

// labelsBeside returns the labels on the same card or row as one of several equal controls.
// The widest comes first: a name is longer than a price or a count, and changes less.
func (s *scene) labelsBeside(box image.Rectangle, copies []vision.Copy) []image.Rectangle {
	card := s.card(box)
	labels := slices.DeleteFunc(s.labels(card, bold), func(l image.Rectangle) bool {
		inRow, inColumn := l.Min.Y < box.Max.Y && box.Min.Y < l.Max.Y, l.Min.X < box.Max.X && box.Min.X < l.Max.X
		shared := false // whether another copy stands on the card, and no further from the label
		for _, c := range copies {
			if !c.Box.Overlaps(box) && c.Box.Overlaps(card) {
				shared = shared || !inRow && (!inColumn || gap(l, box) > 3*s.line()) || gap(l, c.Box) <= gap(l, box) || l.Union(box).Overlaps(c.Box)
			}
		}
		return shared || !l.In(card.Inset(1)) || l.Overlaps(box) || l.Dx() < l.Dy()*3/2 || area(l.Union(box)) > area(s.Rect)/12
	})
	slices.SortStableFunc(labels, func(a, b image.Rectangle) int { return b.Dx() - a.Dx() })
	return labels
}

// card returns the box of the plain surface on which a control stands. It is empty amid scenery.
func (s *scene) card(box image.Rectangle) image.Rectangle {
	for by := 1; by <= s.line(); by++ {
		for _, p := range []image.Point{{box.Min.X - by, centre(box).Y}, {centre(box).X, box.Min.Y - by}} {
			if !p.In(s.Rect) {
				continue
			}
			if f := s.surfaceAt(p); box.In(f.box) && area(f.box) > 2*area(box) && 3*f.pixels > area(f.box) {
				return f.box
			}
		}
	}
	return image.Rectangle{}
}
