package crop

import (
	"image"
	"iter"
	"slices"
)

// A guess is a box that may be the control.
type guess struct {
	box image.Rectangle
	// whole is set if it is one control, which can be pressed at its centre.
	whole bool
}

// guesses yields the boxes for a click, the likeliest first.
func (s *scene) guesses(at image.Point) iter.Seq[guess] {
	return func(yield func(guess) bool) {
		line := s.line()
		room := dot(at).Inset(-16 * line).Intersect(s.Rect)
		nearest := func(least int) []image.Rectangle {
			labels := slices.DeleteFunc(s.labels(room, least), func(l image.Rectangle) bool { return max(l.Dx(), l.Dy()) < line })
			slices.SortStableFunc(labels, func(a, b image.Rectangle) int { return gap(a, dot(at)) - gap(b, dot(at)) })
			return labels
		}
		if inside := s.control(at); !inside.Empty() {
			labels, low := s.labels(inside, sharp), inside.Dy() <= 3*line
			if !low && len(labels) > 2 { // a panel, on which only one thing is meant
				room = inside
			} else if !yield(guess{s.trim(inside, labels), len(labels) <= 1 && (inside.Dx() <= 20*inside.Dy() || !low) || low && inside.Dx() <= 6*inside.Dy()}) {
				return
			}
		}
		// Each contrast gives another idea of the label. The most like a line of text has least scenery in it.
		var labels, near []image.Rectangle
		for _, least := range []int{bold, stark, sharp} {
			if labels = nearest(least); len(labels) > 0 && gap(labels[0], dot(at)) <= line {
				near = append(near, labels[0])
			}
		}
		fitness := func(l image.Rectangle) int { return min(l.Dx()/l.Dy(), 3) - 4*gap(l, dot(at))/line }
		slices.SortStableFunc(near, func(a, b image.Rectangle) int { return fitness(b) - fitness(a) })
		for _, label := range slices.Compact(near) {
			if !yield(guess{label, at.In(dot(centre(label)).Inset(-min(label.Dx(), label.Dy()) / 2))}) {
				return
			}
		}
		for _, reach := range []image.Point{{3 * line / 2, line}, {4 * line, 2 * line}} {
			if !yield(guess{box: image.Rectangle{at.Sub(reach), at.Add(reach)}.Intersect(room)}) {
				return
			}
		}
		for _, label := range labels[:min(len(labels), 2)] {
			if !yield(guess{box: label}) {
				return
			}
		}
	}
}

// trim shortens a long control whose only label is lost in it. It stays centred, and keeps
// enough of the face beside the label that a longer label is no match.
func (s *scene) trim(inside image.Rectangle, labels []image.Rectangle) image.Rectangle {
	if len(labels) != 1 {
		return inside
	}
	spare := min(labels[0].Min.X-inside.Min.X, inside.Max.X-labels[0].Max.X) - 2*s.line()
	if 3*spare > inside.Dx() {
		inside.Min.X, inside.Max.X = inside.Min.X+spare, inside.Max.X-spare
	}
	return inside
}

// control returns the inside of the smallest face, border or shape around a point that bears a mark.
func (s *scene) control(at image.Point) image.Rectangle {
	best := s.face(at)
	if s.scrap(best) {
		best = image.Rectangle{}
	}
	for _, find := range []func(image.Point) image.Rectangle{s.framed, s.island, s.round} {
		if box := find(at); !box.Empty() && (best.Empty() || area(box) < area(best)/2) && !s.scrap(box) {
			best = box
		}
		if !best.Empty() && best.Dy() <= 3*s.line() && best.Dx() <= 6*best.Dy() {
			break
		}
	}
	return best
}

// scrap reports whether a box is only moving scenery, a glint, or a letter of a word. A small button differs by its straight top.
func (s *scene) scrap(box image.Rectangle) bool {
	if s.drifts(box) {
		return true
	}
	if box.Empty() || box.Dy() > 2*s.line() {
		return false
	}
	for y := box.Min.Y - 3; y <= box.Min.Y; y++ {
		if s.ruledFor(image.Pt(box.Min.X, y), image.Pt(1, 0), box.Dx()) {
			return false
		}
	}
	return box.Dy() < s.line()*4/5 || box.Dx() <= box.Dy()*3/2 &&
		slices.ContainsFunc(s.labels(box.Inset(-6*s.line()).Intersect(s.Rect), bold), func(word image.Rectangle) bool {
			return box.In(word) && word.Dx() > 2*word.Dy() && word.Dy() < 4*box.Dy()
		})
}
