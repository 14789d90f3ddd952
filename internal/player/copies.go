package player

import (
	"fmt"
	"image"
	"math"
	"slices"

	"midwatch/internal/vision"
)

// cardHeight is how many times its button or its title a card is high, at most. A row may be of any width.
const cardHeight = 5

func (m match) copies() []vision.Copy {
	if m.Copies == nil {
		return []vision.Copy{{Box: m.Box}}
	}
	return m.Copies
}

// with adds the places of another look of the same target.
func (m match) with(copies ...vision.Copy) match {
	for _, c := range copies {
		if all := m.copies(); !slices.ContainsFunc(all, func(known vision.Copy) bool { return centre(c.Box).In(known.Box) }) {
			if m.Copies = append(slices.Clip(all), c); c.Refusal == vision.NotRefused {
				m.Twins = append(slices.Clip(m.Twins), c.Box)
			}
		} else if c.Refusal == vision.NotRefused { // one look's wrong colour is another's own
			m.Copies = slices.Clone(all)
			m.Copies[slices.IndexFunc(all, func(known vision.Copy) bool { return centre(c.Box).In(known.Box) })].Refusal = c.Refusal
		}
	}
	vision.InReadingOrder(m.Copies, func(c vision.Copy) image.Rectangle { return c.Box })
	return m
}

// at narrows a match to one of its copies.
func (m match) at(c vision.Copy) match {
	if m.Box, m.Twins, m.Refusal, m.Found = c.Box, nil, c.Refusal, c.Refusal == vision.NotRefused; !m.Found {
		m.said = fmt.Sprintf("there but dimmed or greyed at %d,%d", c.Box.Min.X, c.Box.Min.Y)
		if i := slices.IndexFunc(m.barriers, func(b barrier) bool { return b.box == c.Box }); i >= 0 {
			m.barred = m.barriers[i].what
			m.said = fmt.Sprintf("its widget at %d,%d is %s", c.Box.Min.X, c.Box.Min.Y, m.barred)
		}
	}
	return m
}

func apart(a, b image.Rectangle) image.Point {
	d := centre(a).Sub(centre(b))
	return image.Pt(max(d.X, -d.X), max(d.Y, -d.Y))
}

// nearest picks among the copies that are in a row or a column with the mark, and
// closer to it than to each other: an item that lacks its button must not borrow the next one's.
func (m match) nearest(copies []vision.Copy, mark image.Rectangle, name string) match {
	pitch := image.Pt(math.MaxInt, cardHeight*max(mark.Dy(), m.Box.Dy())) // from one copy to the next, each way
	for i, a := range copies {
		for _, b := range copies[:i] {
			if d := apart(a.Box, b.Box); d.X > a.Box.Dx()/2 && d.Y <= a.Box.Dy()/2 {
				pitch.X = min(pitch.X, d.X)
			} else if d.Y > a.Box.Dy()/2 {
				pitch.Y = min(pitch.Y, d.Y)
			}
		}
	}
	copies = slices.DeleteFunc(slices.Clone(copies), func(c vision.Copy) bool {
		inRow, inColumn := c.Box.Min.Y < mark.Max.Y && mark.Min.Y < c.Box.Max.Y, c.Box.Min.X < mark.Max.X && mark.Min.X < c.Box.Max.X
		d := apart(c.Box, mark)
		return (!inRow || d.X >= pitch.X) && (!inColumn || d.Y >= pitch.Y)
	})
	if len(copies) == 0 {
		return absent("it shows, but not in a row or a column with %s, and close to it", name)
	}
	distance := func(c vision.Copy) int {
		d := apart(c.Box, mark)
		return d.X + d.Y
	}
	slices.SortStableFunc(copies, func(a, b vision.Copy) int { return distance(a) - distance(b) })
	const rounding = 4
	if m = m.at(copies[0]); len(copies) > 1 && distance(copies[1])-distance(copies[0]) <= rounding {
		m.Twins = []image.Rectangle{copies[1].Box}
	}
	return m
}
