package ocr

import (
	"hash/maphash"
	"image"
	"slices"

	"golang.org/x/image/draw"
)

// A strip is a line lifted off its ground, as dark letters on white.
type strip struct {
	*image.Gray        // in frame coordinates
	shape       uint64 // a hash of which pixels are ink, whatever moves behind them
}

// lift makes the strip of a line. Ink that runs out of the line's surroundings
// is a border, scenery or another line, and is left behind.
func (t *tracer) lift(l *line, seed maphash.Seed) *strip {
	h := l.box.Dy()
	area := image.Rect(l.box.Min.X-h/2, l.box.Min.Y-h/3-1, l.box.Max.X+h/2, l.box.Max.Y+h/4+1).Intersect(l.plane.Rect)
	blobs := t.trace(l.cut, area)
	mask := image.NewGray(area)
	for _, r := range t.runs {
		b := blobs[r.parent]
		mark := b.box.In(area.Inset(1)) && b.depth*2 >= l.ink && b.box.Min.Y < l.box.Max.Y
		if mark || b.box.In(l.box) {
			pix := row(mask, area, int(r.y))[r.from:r.to]
			for x := range pix {
				pix[x] = 1
			}
		}
	}
	s := &strip{image.NewGray(area), maphash.Comparable(seed, [2]uint64{maphash.Bytes(seed, mask.Pix), uint64(area.Dx())})}
	ramp := min(max(l.ink, 16), 80)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		out, own := row(s.Gray, area, y), row(mask, area, y)
		above, below := row(mask, area, max(y-1, area.Min.Y)), row(mask, area, min(y+1, area.Max.Y-1))
		for x, v := range row(l.plane, area, y) {
			out[x] = 255
			if own[x]|own[max(x-1, 0)]|own[min(x+1, len(own)-1)]|above[x]|below[x] != 0 {
				out[x] = uint8(min(max(128-l.depth(v)*128/ramp, 0), 255))
			}
		}
	}
	return s
}

// A style is one way to show a strip to tesseract. Lettering that it misreads
// in one, it often reads in another.
type style struct {
	height, stretch float64
	weight          int // added to the ink, to thicken or thin the strokes
}

func styles() []style {
	return []style{{28, 1, 0}, {22, 1.25, 0}, {36, 0.8, 50}, {32, 1.1, -60}, {20, 0.75, 0}}
}

// margin is the white around a strip on its page.
const margin = 8

// page draws the strip of a line in a style.
func (l *line) page(s style) *image.Gray {
	zoom := s.height / float64(l.box.Dy())
	from := l.strip.Rect
	to := image.Rect(0, 0, int(float64(from.Dx())*zoom*s.stretch)+1, int(float64(from.Dy())*zoom)+1).Add(image.Pt(margin, margin))
	scaled := image.NewRGBA(to) // the scaler is quick only to RGBA
	draw.CatmullRom.Scale(scaled, to, l.strip.Gray, from, draw.Src, nil)
	page := image.NewGray(to.Inset(-margin))
	page.Pix = slices.Repeat([]uint8{255}, len(page.Pix))
	for y := to.Min.Y; y < to.Max.Y; y++ {
		out := row(page, to, y)
		for x := range out {
			v := int(scaled.Pix[scaled.PixOffset(to.Min.X+x, y)])
			out[x] = uint8(min(max(v-s.weight*v*(255-v)/(128*128), 0), 255))
		}
	}
	return page
}

// place is where some words of a reading are in the frame.
func (l *line) place(words []word) image.Rectangle {
	at := func(share float64) int { return l.strip.Rect.Min.X + int(share*float64(l.strip.Rect.Dx())) }
	return image.Rect(at(words[0].from), l.box.Min.Y, at(words[len(words)-1].to)+1, l.box.Max.Y).Intersect(l.strip.Rect)
}
