package ocr

import (
	"image"
	"slices"
)

// A group is a row of blobs that grows to the right.
type group struct {
	box    image.Rectangle
	glyphs []blob
	inked  int // the widths of the glyphs
	reach  int // the right end, with any dash
}

// space is the widest gap between two words, which grows with the gaps between letters.
func (g *group) space() int {
	h := g.box.Dy()
	if len(g.glyphs) < 3 {
		return h * 5 / 4
	}
	tracking := (g.box.Dx() - g.inked) / (len(g.glyphs) - 1)
	return min(h*5/4+4*max(tracking-h/4, 0), 3*h)
}

// chain groups neighbours of like height into rows.
func chain(blobs []blob) [][]blob {
	slices.SortFunc(blobs, func(a, b blob) int { return a.box.Min.X - b.box.Min.X })
	var done [][]blob
	var open []*group
	for _, b := range blobs {
		if b.dash() {
			for _, g := range open {
				h := g.box.Dy()
				if b.box.In(image.Rect(g.box.Max.X-1, g.box.Min.Y+h/4, g.box.Max.X+h*3/2, g.box.Max.Y-h/8)) {
					g.reach = b.box.Max.X
				}
			}
			continue
		}
		var best *group
		bestFit := 0.4 // of the joint height, shared
		open = slices.DeleteFunc(open, func(g *group) bool {
			gap := b.box.Min.X - max(g.box.Max.X, g.reach)
			if gap > g.space() {
				done = append(done, g.glyphs)
				return true
			}
			shared := min(g.box.Max.Y, b.box.Max.Y) - max(g.box.Min.Y, b.box.Min.Y)
			if shared*3 < 2*min(g.box.Dy(), b.box.Dy()) || gap < -g.box.Dy() {
				return false
			}
			if fit := float64(shared) / float64(g.box.Union(b.box).Dy()); fit > bestFit {
				best, bestFit = g, fit
			}
			return false
		})
		if best == nil {
			best = new(group)
			open = append(open, best)
		}
		best.box, best.glyphs = best.box.Union(b.box), append(best.glyphs, b)
		best.inked += b.box.Dx()
	}
	for _, g := range open {
		done = append(done, g.glyphs)
	}
	return done
}
