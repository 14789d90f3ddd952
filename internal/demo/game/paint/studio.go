package paint

import (
	"image"
	"slices"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/vector"
)

// A Studio holds the fonts and the scratch space that its pens share. It is
// for one goroutine.
type Studio struct {
	bold, medium *opentype.Font
	raster       vector.Rasterizer
	cover        []uint8
}

// NewStudio returns a studio.
func NewStudio() *Studio {
	return &Studio{bold: must(opentype.Parse(gobold.TTF)), medium: must(opentype.Parse(gomedium.TTF))}
}

// Pen returns a pen on dst whose units are scale pixels long.
func (s *Studio) Pen(dst *image.RGBA, scale float64) Pen {
	return Pen{studio: s, dst: dst, scale: scale}
}

// mask returns a blank mask, good until the next call.
func (s *Studio) mask(r image.Rectangle) *image.Alpha {
	n := r.Dx() * r.Dy()
	s.cover = slices.Grow(s.cover[:0], n)[:n]
	clear(s.cover)
	return &image.Alpha{Pix: s.cover, Stride: r.Dx(), Rect: r}
}
