package paint

import (
	"image"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// An Align is the share of a text that lies left of its anchor.
type Align float64

// The alignments.
const (
	Left   Align = 0
	Centre Align = 0.5
	Right  Align = 1
)

// A Type is a way of setting text.
type Type struct {
	Size    float64
	Align   Align
	Ink     Ink
	Light   bool    // medium instead of bold
	Outline float64 // the width of a rim of the colour Rim, doubled below as a shadow
	Rim     Color
}

// Text writes one line, with the middle of its capitals at the height y.
func (p Pen) Text(t Type, x, y float64, text string) {
	const capitals = 0.72 // their height in the Go fonts, as a share of the size
	typeface := p.studio.bold
	if t.Light {
		typeface = p.studio.medium
	}
	face := must(opentype.NewFace(typeface, &opentype.FaceOptions{Size: t.Size * p.scale, DPI: 72}))
	ink, advance := font.BoundString(face, text)
	at := p.place(point{x, y + t.Size*capitals/2})
	dot := image.Pt(int(math.Round(at.x-float64(t.Align)*float64(advance)/64)), int(math.Round(at.y)))
	mask := p.studio.mask(image.Rect(ink.Min.X.Floor(), ink.Min.Y.Floor(), ink.Max.X.Ceil(), ink.Max.Y.Ceil()))
	(&font.Drawer{Dst: mask, Src: image.Opaque, Face: face, Dot: fixed.Point26_6{}}).DrawString(text)

	if r := t.Outline * p.scale; r > 0 {
		const directions = 24
		for i := range directions {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / directions)
			p.stencil(Flat(t.Rim), mask, dot.Add(image.Pt(int(math.Round(r*cos)), int(math.Round(r*sin+max(0, r*sin))))))
		}
	}
	p.stencil(t.Ink, mask, dot)
}

// must is for the font calls, which fail only on a damaged font; ours are compiled in.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
