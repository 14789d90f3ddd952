package ocr

import (
	"image"
	"slices"
)

// A tone is the colours of some lettering and of what is around it.
type tone struct{ ink, ground [3]int }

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
	return tone{ink: mean(pixels[len(pixels)*19/20:]), ground: mean(pixels[:len(pixels)/4])}
}

// peak is the strongest channel, which a veil lowers whatever the hue.
func (t tone) peak() int { return max(slices.Max(t.ink[:]), slices.Max(t.ground[:])) }

func (t tone) contrast() (most int) {
	for c := range t.ink {
		most = max(most, t.ink[c]-t.ground[c], t.ground[c]-t.ink[c])
	}
	return most
}

func (t tone) grey() bool { return slices.Max(t.ink[:])-slices.Min(t.ink[:]) < 40 }

// veiled reports lettering that no one would choose for a live control: with
// nothing bright in it, or faint, or grey and rather faint.
func (t tone) veiled() bool {
	return t.peak() < 150 || t.contrast() < 70 || t.grey() && t.contrast() < 110
}
