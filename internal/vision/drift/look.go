// Package drift tells whether a screen still looks as it did, while parts of it
// move. docs/drift.md describes the method.
package drift

import (
	"encoding/binary"
	"image"
	"image/color"
)

const (
	// cellsAcross the shorter side makes a cell 4 pixels wide at 720p: enough to
	// average out compression, and to leave an icon some dozens of cells.
	cellsAcross = 180
	// A cell's sum must fit in 16 bits.
	smallestCell, largestCell = 3, 16
	// tolerance is the distance between two tones that compression stays under.
	tolerance = 18
)

// A tone is a cell's mean luma and two chromas.
type tone [3]uint8

func (a tone) distance(b tone) int {
	return max(abs(int(a[0])-int(b[0])), abs(int(a[1])-int(b[1])), abs(int(a[2])-int(b[2])))
}

func abs(n int) int { return max(n, -n) }

// A Look is a picture reduced to the cells that are compared: about 170 kB.
type Look struct {
	grid
	size  image.Point // in pixels
	cell  int
	tones []tone
}

// See reduces a picture. Pixels beyond the last whole cell are left out.
func See(img *image.RGBA) *Look {
	size := img.Rect.Size()
	cell := min(max((min(size.X, size.Y)+cellsAcross/2)/cellsAcross, smallestCell), largestCell)
	l := &Look{grid: grid{size.X / cell, size.Y / cell}, size: size, cell: cell}
	l.tones = make([]tone, 0, l.cells())
	columns, area := make([]uint64, l.w*cell), uint64(cell*cell)
	reciprocal := 1<<32/area + 1
	for y := range l.h {
		clear(columns)
		for row := y * cell; row < (y+1)*cell; row++ {
			addRow(columns, img.Pix[row*img.Stride:])
		}
		for x := range l.w {
			var sum uint64
			for _, column := range columns[x*cell:][:cell] {
				sum += column
			}
			mean := func(lane int) uint8 { return uint8(sum >> lane & 0xffff * reciprocal >> 32) }
			luma, cb, cr := color.RGBToYCbCr(mean(0), mean(32), mean(16))
			l.tones = append(l.tones, tone{luma, cb, cr})
		}
	}
	return l
}

// addRow adds pixels to sums with red, blue and green in lanes of 16 bits.
func addRow(sums []uint64, pix []byte) {
	pix = pix[:4*len(sums)]
	for x := range sums {
		p := uint64(binary.LittleEndian.Uint32(pix[4*x : 4*x+4]))
		sums[x] += (p | p<<24) & 0x00ff_00ff_00ff
	}
}

// edgeAt reports whether an edge parts a cell from the one before it.
func (l *Look) edgeAt(i int) bool { return i > 0 && l.tones[i].distance(l.tones[i-1]) >= edge }

// boxes returns the pixels that the patches of a set cover.
func (l *Look) boxes(s set) []image.Rectangle {
	boxes := l.patches(s)
	for i, b := range boxes {
		boxes[i] = image.Rectangle{Min: b.Min.Mul(l.cell), Max: b.Max.Mul(l.cell)}
	}
	return boxes
}

// Blank reports whether the picture is of one colour, but for a pointer or so.
func (l *Look) Blank() bool {
	var counts [3][256]int
	var usual tone
	for _, t := range l.tones {
		for c, v := range t {
			if counts[c][v]++; counts[c][v] > counts[c][usual[c]] {
				usual[c] = v
			}
		}
	}
	others := 0
	for _, t := range l.tones {
		if t.distance(usual) > tolerance/2 {
			others++
		}
	}
	return others <= l.cells()/1000
}

// Magenta returns the patches in the colour that engines paint for a missing
// texture. Pinks and purples that an artist would choose are further off.
func (l *Look) Magenta() []image.Rectangle {
	pure := tone{105, 212, 235}
	return l.boxes(l.dense(l.where(func(i int) bool { return l.tones[i].distance(pure) <= tolerance*3/4 }), 6, 9))
}
