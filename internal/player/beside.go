package player

import (
	"cmp"
	"image"

	"midwatch/internal/suite"
	"midwatch/internal/vision"
)

const (
	// edgeStep is the least change of a colour, over two pixels, that is an edge and not a gradient.
	edgeStep = 32
	// labelEdges is three strokes, which a card's border has not.
	labelEdges = 6
)

// beside picks the copy that belongs to the item at mark. Where an item lacks its
// button, the nearest is a neighbour's, so that is taken only if the picture rules this out.
func (p *Player) beside(t *suite.Target, m match, mark image.Rectangle) match {
	frame, scale := &p.sight.frame, p.scaleOf(t, m)
	if t.Apart != (image.Point{}) {
		stretched := vision.Scale(t.Apart, cmp.Or(t.Screen, p.screen), p.Size())
		for _, way := range []image.Point{times(t.Apart, scale), stretched} {
			for _, c := range m.copies() {
				if centre(mark).Add(way).In(c.Box) {
					return m.at(c)
				}
			}
		}
		return absent("it shows, but not [%d, %d] apart from %s", t.Apart.X, t.Apart.Y, t.Near.Name)
	}
	copies := m.copies()
	if m = m.nearest(copies, mark, t.Near.Name); !m.single() {
		return m
	}
	pitch := pitchAlong(copies, mark, m.Box)
	if pitch == 0 && len(copies) > 1 {
		return m // the items run the other way, as in a list of rows
	}
	if why := doubt(frame, mark, m.Box, pitch); why != "" {
		way := times(centre(m.Box).Sub(centre(mark)), 1/scale)
		return absent("the one nearest to %s, at %d,%d, may be another item's, since %s; if it is the right one, add `apart: [%d, %d]`",
			t.Near.Name, m.Box.Min.X, m.Box.Min.Y, why, way.X, way.Y)
	}
	return m
}

// pitchAlong is the least distance between two copies in the direction from mark to
// button, or zero if no two are in line that way.
func pitchAlong(copies []vision.Copy, mark, button image.Rectangle) (pitch int) {
	row := mark.Min.Y < button.Max.Y && button.Min.Y < mark.Max.Y
	for i, a := range copies {
		for _, b := range copies[:i] {
			d, width := apart(a.Box, b.Box), button.Dy()
			if !row {
				d, width = image.Pt(d.Y, d.X), button.Dx()
			}
			if d.Y < width && (pitch == 0 || d.X < pitch) {
				pitch = d.X
			}
		}
	}
	return pitch
}

// doubt says why a button in a row or a column with mark could be a neighbour's, if it could.
func doubt(frame *image.RGBA, mark, button image.Rectangle, pitch int) string {
	const margin = 2                    // a box's own edge may be blurred
	var between, beyond image.Rectangle // the second is as long as the first
	var label image.Point
	switch {
	case button.Overlaps(mark):
		return ""
	case button.Min.X >= mark.Max.X:
		between = image.Rect(mark.Max.X, mark.Min.Y, button.Min.X, mark.Max.Y)
		beyond, label.X = between.Add(image.Pt(button.Max.X-mark.Max.X, 0)), mark.Dx()
	case button.Min.Y >= mark.Max.Y:
		between = image.Rect(mark.Min.X, mark.Max.Y, mark.Max.X, button.Min.Y)
		beyond, label.Y = between.Add(image.Pt(0, button.Max.Y-mark.Max.Y)), mark.Dy()
	default:
		return "it comes before that"
	}
	switch beyond = beyond.Inset(margin); {
	case edges(frame, between.Inset(margin)) > 0:
		// Within half a pitch there is room for a price, but not for another item.
		if way := apart(button, mark); 2*max(way.X, way.Y) > pitch {
			return "something lies between them"
		}
	case edges(frame, beyond) > 0 && edges(frame, beyond.Union(beyond.Add(label))) >= labelEdges:
		return "it is closer to what follows it"
	}
	return ""
}

// edges is the most edges that one row of an area crosses.
func edges(frame *image.RGBA, area image.Rectangle) (most int) {
	area = area.Intersect(frame.Rect)
	differ := func(a, b uint8) bool { return max(a, b)-min(a, b) >= edgeStep }
	for y := area.Min.Y; y < area.Max.Y; y++ {
		n, was := 0, false
		for x := area.Min.X + 2; x < area.Max.X; x++ {
			a, b := frame.RGBAAt(x-2, y), frame.RGBAAt(x, y)
			is := differ(a.R, b.R) || differ(a.G, b.G) || differ(a.B, b.B)
			if is && !was {
				n++
			}
			was = is
		}
		most = max(most, n)
	}
	return most
}
