package vision

import (
	"image"
	"slices"

	"midwatch/internal/vision/kernel"
)

// A pose is a rectangle with fractional edges.
type pose struct{ x, y, w, h float64 }

func poseOf(r image.Rectangle) pose {
	return pose{float64(r.Min.X), float64(r.Min.Y), float64(r.Dx()), float64(r.Dy())}
}

func (p pose) box() image.Rectangle {
	return image.Rect(round(p.x), round(p.y), round(p.x+p.w), round(p.y+p.h))
}

// within moves p, which is no larger than r, the least distance into r.
func (p pose) within(r image.Rectangle) pose {
	p.x = max(float64(r.Min.X), min(p.x, float64(r.Max.X)-p.w))
	p.y = max(float64(r.Min.Y), min(p.y, float64(r.Max.Y)-p.h))
	return p
}

// A plane is the integral image of one channel over part of a picture. It gives
// the mean of any rectangle in constant time, so it serves every scale.
//
// Sums wrap around, which is harmless: only their differences are used.
type plane struct {
	channel channel
	rect    image.Rectangle
	stride  int
	sums    []uint32
	values  []byte // scratch
}

func (p *plane) build(img *image.RGBA, area image.Rectangle, c channel) {
	// The first row and column are zero. The spare last ones let an
	// interpolation on the far edge read a neighbour that it gives no weight.
	w, h := area.Dx(), area.Dy()
	p.channel, p.rect, p.stride = c, area, w+2
	p.sums = resize(p.sums, p.stride*(h+2))
	p.values = resize(p.values, w)
	clear(p.row(0))
	for y := range h {
		row := p.row(y + 1)
		row[0] = 0
		c.values(p.values, img.Pix[img.PixOffset(area.Min.X, area.Min.Y+y):])
		kernel.Accumulate(row[1:w+1], p.row(y)[1:], p.values)
	}
}

func (p *plane) row(y int) []uint32 { return p.sums[y*p.stride:][:p.stride] }

// sum adds up r, which is relative to the plane's corner. It goes row by row,
// so that it cannot wrap.
func (p *plane) sum(r image.Rectangle) (sum int64) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		top, bottom := p.row(y), p.row(y+1)
		sum += int64(bottom[r.Max.X] - top[r.Max.X] - bottom[r.Min.X] + top[r.Min.X])
	}
	return sum
}

// subpixel is how many parts of a pixel a sampler tells apart.
const subpixel = kernel.Subpixel

// A sampler averages planes over grids of cells. It holds only scratch space.
type sampler struct {
	columns, rows []uint32
	widths        []float32
	upper, lower  []uint32
}

// sample fills dst with the means of size.X by size.Y cells that tile at.
func (s *sampler) sample(dst []float32, p *plane, at pose, size image.Point) []float32 {
	dst = resize(dst, size.X*size.Y)
	s.columns = cellEdges(s.columns, at.x-float64(p.rect.Min.X), at.w, size.X, p.rect.Dx())
	s.rows = cellEdges(s.rows, at.y-float64(p.rect.Min.Y), at.h, size.Y, p.rect.Dy())
	s.widths = resize(s.widths, size.X)
	for x := range s.widths {
		s.widths[x] = 1 / float32(max(1, s.columns[x+1]-s.columns[x]))
	}
	s.upper, s.lower = resize(s.upper, size.X+1), resize(s.lower, size.X+1)
	for y, edge := range s.rows {
		whole := int(edge / subpixel)
		kernel.Interpolate(s.lower, p.row(whole), p.row(whole+1), s.columns, edge%subpixel)
		if y > 0 {
			kernel.Means(dst[(y-1)*size.X:][:size.X], s.upper, s.lower, s.widths, 1/float32(max(1, edge-s.rows[y-1])))
		}
		s.upper, s.lower = s.lower, s.upper
	}
	return dst
}

// cellEdges cuts a span into n cells, in subpixels from 0 to limit pixels.
func cellEdges(dst []uint32, start, length float64, n, limit int) []uint32 {
	dst = resize(dst, n+1)
	first, pitch := start*subpixel+0.5, length*subpixel/float64(n)
	for i := range dst {
		dst[i] = uint32(max(0, min(int(first+pitch*float64(i)), limit*subpixel)))
	}
	return dst
}

// resize returns a slice of length n, in s's memory if it fits. The contents
// are unspecified.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
