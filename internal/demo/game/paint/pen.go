package paint

import (
	"encoding/binary"
	"image"
	"image/draw"
	"math"
	"slices"

	"golang.org/x/image/vector"
)

// A Pen draws on a picture in units of its own. Pens are values: moving or
// turning one gives another.
type Pen struct {
	studio       *Studio
	dst          *image.RGBA
	origin       point
	scale, angle float64
}

// At returns a pen whose origin is at x, y and whose units are zoom times as long.
func (p Pen) At(x, y, zoom float64) Pen {
	p.origin = p.place(point{x, y})
	p.scale *= zoom
	return p
}

// Turn returns a pen whose shapes are turned clockwise around its origin.
func (p Pen) Turn(degrees float64) Pen {
	p.angle += degrees * math.Pi / 180
	return p
}

func (p Pen) place(q point) point {
	sin, cos := math.Sincos(p.angle)
	return point{p.origin.x + p.scale*(q.x*cos-q.y*sin), p.origin.y + p.scale*(q.x*sin+q.y*cos)}
}

// Fill paints shapes as one: a fade spans them all, and a wash is no thicker
// where they overlap.
func (p Pen) Fill(ink Ink, shapes ...Shape) {
	var bounds image.Rectangle
	placed := make([]Shape, len(shapes))
	for i, shape := range shapes {
		for _, q := range shape {
			q = p.place(q)
			placed[i] = append(placed[i], q)
			x, y := int(math.Floor(q.x)), int(math.Floor(q.y))
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
		}
		if !shape.clockwise() { // opposite windings would cancel out
			slices.Reverse(placed[i])
		}
	}
	raster := &p.studio.raster
	raster.Reset(bounds.Dx(), bounds.Dy())
	raster.DrawOp = draw.Src
	for _, shape := range placed {
		trace(raster, shape, bounds.Min)
	}
	mask := p.studio.mask(bounds)
	raster.Draw(mask, bounds, image.Opaque, image.Point{})
	p.stencil(ink, mask, image.Point{})
}

func trace(raster *vector.Rasterizer, shape Shape, origin image.Point) {
	to := raster.MoveTo
	for _, q := range shape {
		to(float32(q.x-float64(origin.X)), float32(q.y-float64(origin.Y)))
		to = raster.LineTo
	}
	raster.ClosePath()
}

// Glow paints a light that fades to nothing at the distance r.
func (p Pen) Glow(ink Ink, x, y, r float64) {
	centre := p.place(point{x, y})
	r *= p.scale
	bounds := image.Rect(int(centre.x-r), int(centre.y-r), int(centre.x+r), int(centre.y+r)).Intersect(p.dst.Rect)
	mask := p.studio.mask(bounds)
	for i, py := 0, bounds.Min.Y; py < bounds.Max.Y; py++ {
		for px := bounds.Min.X; px < bounds.Max.X; px, i = px+1, i+1 {
			dx, dy := float64(px)-centre.x, float64(py)-centre.y
			if light := 1 - math.Sqrt(dx*dx+dy*dy)/r; light > 0 {
				mask.Pix[i] = uint8(255 * light * light)
			}
		}
	}
	p.stencil(ink, mask, image.Point{})
}

// stencil paints ink through a mask that is shifted by some pixels.
func (p Pen) stencil(ink Ink, mask *image.Alpha, by image.Point) {
	whole := mask.Rect.Add(by)
	shown := whole.Intersect(p.dst.Rect)
	opacity := uint32(ink.opacity * 256)
	for y := shown.Min.Y; y < shown.Max.Y; y++ {
		colour := ink.top.Mix(ink.bottom, float64(y-whole.Min.Y)/float64(whole.Dy())).pixel()
		row := p.dst.Pix[p.dst.PixOffset(shown.Min.X, y):]
		for x, cover := range mask.Pix[mask.PixOffset(shown.Min.X-by.X, y-by.Y):][:shown.Dx()] {
			switch n := (uint32(cover) + 1) * opacity >> 8; {
			case n == 256:
				binary.LittleEndian.PutUint32(row[4*x:], colour)
			case n > 1:
				binary.LittleEndian.PutUint32(row[4*x:], over(dim(colour, n), binary.LittleEndian.Uint32(row[4*x:])))
			}
		}
	}
}
