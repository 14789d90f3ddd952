package ocr

import (
	"image"
	"slices"
)

// A tone is the colours of some lettering and of what is around it.
type tone struct {
	ink, ground [3]int
	face        [3]int // what most of the ground is, without shadow and outline
}

// toneOf averages the pixels at both ends of a line's range, which leaves out
// soft edges and counts an outline as ground.
func toneOf(frame *image.RGBA, l *line, box image.Rectangle) tone {
	type pixel struct{ depth, offset int }
	var pixels []pixel
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x, v := range row(l.plane, box, y) {
			pixels = append(pixels, pixel{l.depth(v), frame.PixOffset(box.Min.X+x, y)})
		}
	}
	slices.SortFunc(pixels, func(a, b pixel) int { return a.depth - b.depth })
	mean := func(pixels []pixel) (colour [3]int) {
		for c := range colour {
			for _, p := range pixels {
				colour[c] += int(frame.Pix[p.offset+c])
			}
			colour[c] /= max(len(pixels), 1)
		}
		return colour
	}
	return tone{ink: mean(pixels[len(pixels)*19/20:]), ground: mean(pixels[:len(pixels)/4]), face: mean(pixels[len(pixels)/4 : len(pixels)/2])}
}

// peak is the strongest channel, which a veil lowers whatever the hue.
func (t tone) peak() int { return max(slices.Max(t.ink[:]), slices.Max(t.ground[:])) }

func (t tone) contrast() (most int) {
	for c := range t.ink {
		most = max(most, t.ink[c]-t.ground[c], t.ground[c]-t.ink[c])
	}
	return most
}

func chroma(c [3]int) int { return slices.Max(c[:]) - slices.Min(c[:]) }
func light(c [3]int) int  { return luma(c[0], c[1], c[2]) }

// dim reports lettering that few would choose for a live control.
func (t tone) dim() bool {
	if t.peak() < 160 || t.contrast() < 70 {
		return true
	}
	if chroma(t.ink) < 10 && chroma(t.face) < 10 && t.contrast() < 160 && light(t.ink) > light(t.face) && light(t.face) > 145 {
		return true // white on pale grey, perhaps with a shadow
	}
	// Grey is how controls are disabled, so grey ink must stand out more.
	return chroma(t.ink) < 40 && (t.contrast() < 110 || t.contrast() < 140 && t.peak() < 195 && light(t.ink) > light(t.ground))
}

// drainedOf reports whether t is another tone with its colour taken out.
func (t tone) drainedOf(o tone) bool {
	same := func(a, b [3]int) bool { return max(light(a)-light(b), light(b)-light(a)) <= 8 }
	return chroma(o.ground) > 80 && same(t.ink, o.ink) && same(t.ground, o.ground)
}

// veiled reports a sighting that is dim, or the grey one among coloured
// buttons of its kind.
func veiled(frame *image.RGBA, s sighting, lines []*line) bool {
	t := toneOf(frame, s.line, s.box)
	if t.dim() || max(chroma(t.ink), chroma(t.ground)) > 8 {
		return t.dim()
	}
	siblings, h := 0, s.box.Dy()
	for _, l := range lines {
		alike := l.glyphs > 2 && l.clarity > s.line.clarity*0.7 && 2*l.box.Dy() < 3*h && 2*h < 3*l.box.Dy()
		if alike && t.drainedOf(toneOf(frame, l, l.box)) {
			siblings++
		}
	}
	return siblings >= 2
}
