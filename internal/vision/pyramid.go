package vision

import (
	"image"

	"midwatch/internal/vision/kernel"
)

// A mesh is the spacing of a lattice of cells. Mesh 0 is the pixels themselves.
// From mesh 1 on, the step doubles from 1 and the cells overlap by half.
type mesh int

// coarsest has a step of 64 pixels.
const coarsest mesh = 7

func (m mesh) side() int { return 1 << m }
func (m mesh) step() int { return max(1, m.side()/2) }

// A lattice is a picture's means over the cells of a mesh.
type lattice struct {
	size  image.Point
	cells []byte // with room after the last row for a scan to run into
	valid bool
}

func (l *lattice) row(y int) []byte { return l.cells[y*l.size.X:][:l.size.X] }

func (l *lattice) begin(size image.Point) {
	l.size, l.valid = image.Pt(max(size.X, 0), max(size.Y, 0)), true
	l.cells = resize(l.cells, l.size.X*l.size.Y+2*kernel.Lanes)
}

// A pyramid is one channel of part of a frame, on each mesh that has been asked for.
type pyramid struct {
	frame   *image.RGBA
	rect    image.Rectangle
	channel channel
	// blocks[m] has the cells of mesh m that do not overlap.
	blocks, lattices [coarsest + 1]lattice
	rows             [2][]byte
}

func (p *pyramid) reset(frame *image.RGBA, rect image.Rectangle, c channel) {
	p.frame, p.rect, p.channel = frame, rect, c
	for m := range p.blocks {
		p.blocks[m].valid, p.lattices[m].valid = false, false
	}
}

func (p *pyramid) pixels(dst []byte, y int) []byte {
	p.channel.values(dst, p.frame.Pix[p.frame.PixOffset(p.rect.Min.X, p.rect.Min.Y+y):])
	return dst
}

func (p *pyramid) blocksOf(m mesh) *lattice {
	l := &p.blocks[m]
	if l.valid {
		return l
	}
	l.begin(p.rect.Size().Div(m.side()))
	for y := range l.size.Y {
		switch {
		case m == 0:
			p.pixels(l.row(y), y)
		case m == 1 && !p.blocks[0].valid: // most searches never need that much memory
			p.rows = [2][]byte{resize(p.rows[0], p.rect.Dx()), resize(p.rows[1], p.rect.Dx())}
			kernel.Halve(l.row(y), p.pixels(p.rows[0], 2*y), p.pixels(p.rows[1], 2*y+1))
		default:
			finer := p.blocksOf(m - 1)
			kernel.Halve(l.row(y), finer.row(2*y), finer.row(2*y+1))
		}
	}
	return l
}

func (p *pyramid) lattice(m mesh) *lattice {
	if m == 0 {
		return p.blocksOf(0)
	}
	l := &p.lattices[m]
	if !l.valid {
		from := p.blocksOf(m - 1)
		l.begin(from.size.Sub(image.Pt(1, 1)))
		for y := range l.size.Y {
			kernel.Blur(l.row(y), from.row(y), from.row(y+1))
		}
	}
	return l
}
