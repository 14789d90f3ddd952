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
	if l.size, l.valid = size, true; size.X <= 0 || size.Y <= 0 {
		l.size = image.Point{}
	}
	l.cells = resize(l.cells, l.size.X*l.size.Y+2*kernel.Lanes)
}

// A pyramid is one channel of part of a frame, on each mesh that has been asked for.
type pyramid struct {
	frame   *image.RGBA
	rect    image.Rectangle
	channel channel
	// blocks[m] has the cells of mesh m that do not overlap.
	blocks, lattices [coarsest + 1]lattice
	rows             [2]struct {
		of     int // the row, from 1
		values []byte
	}
}

func (p *pyramid) reset(frame *image.RGBA, rect image.Rectangle, c channel) {
	p.frame, p.rect, p.channel = frame, rect, c
	p.rows[0].of, p.rows[1].of = 0, 0
	for m := range p.blocks {
		p.blocks[m].valid, p.lattices[m].valid = false, false
	}
}

// row returns a row of the blocks of a mesh. Pixels are worked out for each
// use, which is quicker than finding memory for them all.
func (p *pyramid) row(m mesh, y int) []byte {
	if m > 0 {
		return p.blocksOf(m).row(y)
	}
	row := &p.rows[y%2]
	if row.of != y+1 {
		row.of, row.values = y+1, resize(row.values, p.rect.Dx())
		p.channel.values(row.values, p.frame.Pix[p.frame.PixOffset(p.rect.Min.X, p.rect.Min.Y+y):])
	}
	return row.values
}

func (p *pyramid) blocksOf(m mesh) *lattice {
	l := &p.blocks[m]
	if !l.valid {
		l.begin(p.rect.Size().Div(m.side()))
		for y := range l.size.Y {
			kernel.Halve(l.row(y), p.row(m-1, 2*y), p.row(m-1, 2*y+1))
		}
	}
	return l
}

func (p *pyramid) lattice(m mesh) *lattice {
	l := &p.lattices[m]
	if l.valid {
		return l
	}
	overlap := m.side()/m.step() - 1
	l.begin(p.rect.Size().Div(m.step()).Sub(image.Pt(overlap, overlap)))
	for y := range l.size.Y {
		if m == 0 {
			copy(l.row(y), p.row(0, y))
		} else {
			kernel.Blur(l.row(y), p.row(m-1, y), p.row(m-1, y+1))
		}
	}
	return l
}
