package ocr

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
)

const (
	minHeight    = 6  // pixels; nothing smaller can be read
	minSharpness = 28 // low enough for dimmed text, so that a refusal can say so
	minClarity   = 24
)

// A line is a row of blobs that may be text.
type line struct {
	cut
	box     image.Rectangle
	glyphs  int
	ink     int     // the depth of a typical glyph
	clarity float64 // how much it looks like text: its sharpness, less for each irregularity
	strip   *strip  // made when first needed
}

func (l *line) weight() float64 { return l.clarity * float64(l.box.Dx()) }
func (l *line) aspect() float64 { return float64(l.box.Dx()) / float64(l.box.Dy()) }

// A spotter finds the lines of a frame.
type spotter struct {
	tracer
	brightness, colour *image.Gray
}

// spot cuts the frame at several levels, since each lettering parts from its
// outline and ground at another one. The clearest lines come first.
func (s *spotter) spot(ctx context.Context, frame *image.RGBA) ([]*line, error) {
	s.split(frame)
	// Colourfulness holds together the gradients that brightness cuts in two.
	cuts := []cut{{s.colour, 80, false}, {s.colour, 150, false}}
	for _, level := range []uint8{48, 80, 112, 144, 176, 204, 230} {
		cuts = append(cuts, cut{s.brightness, level, false}, cut{s.brightness, level - 20, true})
	}
	var all []*line
	for _, c := range cuts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, glyphs := range chain(slices.DeleteFunc(s.trace(c, frame.Rect), func(b blob) bool { return !b.glyph(frame.Rect) && !b.dash() })) {
			if l := measure(c, glyphs); l.clarity >= minClarity {
				all = append(all, &l)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *line) int { return cmp.Compare(b.weight(), a.weight()) })
	var kept []*line
	for _, l := range all {
		if !slices.ContainsFunc(kept, l.repeats) {
			kept = append(kept, l)
		}
	}
	slices.SortStableFunc(kept, func(a, b *line) int { return cmp.Compare(b.rank(), a.rank()) })
	return kept, nil
}

// resembles reports whether two lines could have the same words.
func (l *line) resembles(o *line) bool {
	return l.aspect() < 1.6*o.aspect() && o.aspect() < 1.6*l.aspect() && l.clarity > o.clarity/3
}

// rank favours several glyphs, since scenery lines up two by chance.
func (l *line) rank() float64 { return l.clarity * min(max(float64(l.glyphs), l.aspect()), 5) }

func (s *spotter) split(frame *image.RGBA) {
	if s.brightness == nil || s.brightness.Rect != frame.Rect {
		s.brightness, s.colour = image.NewGray(frame.Rect), image.NewGray(frame.Rect)
	}
	for y := frame.Rect.Min.Y; y < frame.Rect.Max.Y; y++ {
		pix, brightness, colour := frame.Pix[frame.PixOffset(frame.Rect.Min.X, y):], row(s.brightness, frame.Rect, y), row(s.colour, frame.Rect, y)
		for x := range brightness {
			r, g, b := int(pix[4*x]), int(pix[4*x+1]), int(pix[4*x+2])
			brightness[x], colour[x] = uint8(luma(r, g, b)), uint8(max(r, g, b)-min(r, g, b))
		}
	}
}

func (b blob) glyph(frame image.Rectangle) bool {
	w, h := b.box.Dx(), b.box.Dy()
	return h >= minHeight-1 && h <= max(frame.Dy()/4, 100) && w <= 12*h && !b.dash() &&
		b.area*7 >= w*h && b.depth >= 12 && b.sharpness() >= minSharpness
}

// dash reports a flat stroke, which may join two words but begins no line.
func (b blob) dash() bool {
	w, h := b.box.Dx(), b.box.Dy()
	return w > 2*h && w > 3 && b.runs <= h*3/2
}

// measure rates a row: text stands on one baseline, in one ink, on clear ground.
func measure(c cut, glyphs []blob) line {
	l := line{cut: c, glyphs: len(glyphs)}
	var sum blob
	var feet, depths []int
	for _, g := range glyphs {
		l.box = l.box.Union(g.box)
		sum.edge, sum.runs = sum.edge+g.edge, sum.runs+g.runs
		feet, depths = append(feet, g.box.Max.Y), append(depths, g.depth)
	}
	if l.box.Dy() < minHeight {
		return l
	}
	slices.Sort(feet)
	slices.Sort(depths)
	l.ink = depths[len(depths)/2]
	var standing, uneven, covered float64
	for _, g := range glyphs {
		if off := g.box.Max.Y - feet[(len(feet)-1)/2]; max(off, -off) <= l.box.Dy()/8 {
			standing++
		}
		uneven += math.Abs(float64(g.depth - l.ink))
		covered += float64(g.box.Dx())
	}
	if float64(sum.runs) < 0.7*covered {
		return l // too few strokes for its width
	}
	n, sharpness := float64(len(glyphs)), sum.sharpness()
	l.clarity = sharpness * min(1, standing/n+0.2) * max(0, 1-3*uneven/n/sharpness) *
		min(1, covered/float64(l.box.Dx())/0.65) * l.clearance() * min(1, 3*float64(l.ink)/sharpness)
	return l
}

// clearance falls from 1 as ink crowds the rows just above and below.
func (l *line) clearance() float64 {
	crowd := 0
	for _, y := range [...]int{l.box.Min.Y - 1, l.box.Max.Y} {
		if y < l.plane.Rect.Min.Y || y >= l.plane.Rect.Max.Y {
			continue
		}
		for _, v := range row(l.plane, l.box, y) {
			if l.depth(v) > -l.ink/3 {
				crowd++
			}
		}
	}
	return max(0, 1-2*float64(crowd)/float64(l.box.Dx()))
}

// repeats reports whether l is a weightier line again: the same letters at
// another level, a part of them, or the holes in them.
func (l *line) repeats(better *line) bool {
	if size(l.box.Intersect(better.box))*4 < 3*size(l.box) || better.box.Dy() > 3*l.box.Dy() {
		return false
	}
	if l.dark == better.dark && l.plane == better.plane {
		return better.box.Dy() < 2*l.box.Dy() || better.clarity > l.clarity
	}
	return better.weight() > 2.5*l.weight() && better.glyphs > l.glyphs
}

func luma(r, g, b int) int { return (77*r + 150*g + 29*b) >> 8 }

func size(r image.Rectangle) int { return r.Dx() * r.Dy() }
