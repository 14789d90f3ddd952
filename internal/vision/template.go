package vision

import (
	"errors"
	"fmt"
	"image"
	"image/draw"
	"math"
	"sync"

	"midwatch/internal/vision/kernel"
)

const (
	// minSide and minSolid are the least that can identify a place.
	minSide  = 6
	minSolid = 24
	// minDeviation and minEdge, in levels of 255, keep out images whose shape
	// would drown in compression noise.
	minDeviation = 5
	minEdge      = 8
)

// Template is an image to look for. Any number of Finders may share one.
type Template struct {
	pixels *image.NRGBA
	// solid is the least alpha of a pixel that counts.
	solid   uint8
	channel channel

	// Each of these is made when it is first needed.
	shape      func() *shape
	zoomProbes func() []probe
	mu         sync.Mutex
	plans      map[image.Point]*plan
}

// NewTemplate checks that img can identify a place on a screen, and copies it.
// The costly preparation waits for the first search.
func NewTemplate(img image.Image) (*Template, error) {
	size := img.Bounds().Size()
	if min(size.X, size.Y) < minSide {
		return nil, fmt.Errorf("the image is only %dx%d pixels, too small to identify a place: crop at least %d each way", size.X, size.Y, minSide)
	}
	t := &Template{pixels: image.NewNRGBA(image.Rectangle{Max: size}), plans: map[image.Point]*plan{}}
	t.shape, t.zoomProbes = sync.OnceValue(t.makeShape), sync.OnceValue(t.makeZoomProbes)
	var canvas draw.Image = t.pixels
	if o, ok := img.(interface{ Opaque() bool }); ok && o.Opaque() {
		canvas = (*image.RGBA)(t.pixels) // the bytes are the same, and draw is fast only onto RGBA
	}
	draw.Draw(canvas, t.pixels.Rect, img, img.Bounds().Min, draw.Src)

	var top uint8
	for i := 3; i < len(t.pixels.Pix); i += 4 {
		top = max(top, t.pixels.Pix[i])
	}
	t.solid = max(128, top-top/10)
	s := t.survey()
	if s.solid < minSolid {
		return nil, errors.New("the image is transparent, or nearly so: crop it from a screenshot, and erase only its background")
	}
	var ok bool
	if t.channel, ok = s.channel(); !ok {
		return nil, errors.New("the image is flat, so it would match any plain area: crop it to include a label, an icon or an outline")
	}
	return t, nil
}

// Size is the size of the template's image.
func (t *Template) Size() image.Point { return t.pixels.Rect.Size() }

// A survey sums up a template's solid pixels.
type survey struct {
	solid, clear int
	// sum and squares hold red, green, blue and luma.
	sum, squares [4]int64
	// edge is the largest difference between pixels two apart.
	edge int
}

func (t *Template) survey() survey {
	var s survey
	pix, weights := t.pixels.Pix, luma().rgb
	for i := 0; i < len(pix); i += 4 {
		if pix[i+3] < t.solid {
			if pix[i+3] < t.solid/2 {
				s.clear++
			}
			continue
		}
		s.solid++
		r, g, b := uint32(pix[i]), uint32(pix[i+1]), uint32(pix[i+2])
		s.add(0, r)
		s.add(1, g)
		s.add(2, b)
		s.add(3, (r*uint32(weights[0])+g*uint32(weights[1])+b*uint32(weights[2]))/kernel.Whole)
		if s.edge < minEdge {
			if i%t.pixels.Stride >= 8 {
				s.edge = max(s.edge, t.difference(i, i-8))
			}
			if above := i - 2*t.pixels.Stride; above >= 0 {
				s.edge = max(s.edge, t.difference(i, above))
			}
		}
	}
	return s
}

func (s *survey) add(c int, v uint32) {
	s.sum[c] += int64(v)
	s.squares[c] += int64(v * v)
}

// difference is how far the pixel at offset j, if solid, is from that at i.
func (t *Template) difference(i, j int) int {
	pix, most := t.pixels.Pix, 0
	if pix[j+3] >= t.solid {
		for c := range 3 {
			d := int(pix[i+c]) - int(pix[j+c])
			most = max(most, d, -d)
		}
	}
	return most
}

func (s survey) mean(c int) float64 { return float64(s.sum[c]) / float64(s.solid) }

func (s survey) deviation(c int) float64 {
	return math.Sqrt(max(0, float64(s.squares[c])/float64(s.solid)-s.mean(c)*s.mean(c)))
}

// channel picks the channel that shows the template's shape, if one does. Luma
// comes first: templates can share its plane, and a greyed control keeps it.
func (s survey) channel() (channel, bool) {
	best := 0
	for c := range 3 {
		if s.deviation(c) > s.deviation(best) {
			best = c
		}
	}
	grey, colour := s.deviation(3), s.deviation(best)
	switch {
	case colour < 2*minDeviation && s.clear > s.solid/10:
		// One colour, cut to a shape by its alpha.
		return channel{keyed: true, rgb: [3]uint8{uint8(s.mean(0)), uint8(s.mean(1)), uint8(s.mean(2))}}, true
	case s.edge < minEdge:
		return channel{}, false
	case grey >= minDeviation && grey >= colour/4:
		return luma(), true
	default:
		return primary(best), colour >= 3*minDeviation
	}
}
