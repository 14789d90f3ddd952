package vision

import (
	"image"
	"iter"
)

const (
	tileSide = 16
	// tileStep samples 16 pixels of a tile's 256, which is enough to see
	// anything move that a person would call part of the screen.
	tileStep = 4
	// tileNoise is the change in a tile's mean that compression, dithering and
	// slow drift stay under.
	tileNoise = 12
)

// Tiles is a frame reduced to the mean colours of small squares, for telling
// how much of the screen changes. The zero value is ready to use.
type Tiles struct {
	origin image.Point // of the first tile, in the frame
	side   int
	size   image.Point // in tiles
	means  [][3]uint8
}

// Measure makes t the tiles of the frame, reusing its memory.
func (t *Tiles) Measure(frame *image.RGBA) { t.measure(frame, frame.Rect, tileSide, tileStep) }

// MeasureClosely makes t the tiles of a part of the frame, fine enough to show
// the tick in a small checkbox.
func (t *Tiles) MeasureClosely(frame *image.RGBA, area image.Rectangle) { t.measure(frame, area, 6, 1) }

func (t *Tiles) measure(frame *image.RGBA, area image.Rectangle, side, step int) {
	samples := (side / step) * (side / step)
	*t = Tiles{origin: area.Min, side: side, size: area.Size().Div(side), means: t.means[:0]}
	for ty := range t.size.Y {
		for tx := range t.size.X {
			var r, g, b int
			// Each sampled row starts one further along, so that a thin
			// upright line cannot hide between the samples.
			for y, skew := 0, 0; y < side; y, skew = y+step, (skew+1)&(step-1) {
				row := frame.Pix[frame.PixOffset(area.Min.X+tx*side+skew, area.Min.Y+ty*side+y):]
				for x := 0; x < 4*side; x += 4 * step {
					r, g, b = r+int(row[x]), g+int(row[x+1]), b+int(row[x+2])
				}
			}
			t.means = append(t.means, [3]uint8{uint8(r / samples), uint8(g / samples), uint8(b / samples)})
		}
	}
}

// Set makes t a copy of other.
func (t *Tiles) Set(other *Tiles) {
	*t = Tiles{origin: other.origin, side: other.side, size: other.size, means: append(t.means[:0], other.means...)}
}

// tile returns where the ith tile lies in the frame.
func (t *Tiles) tile(i int) image.Rectangle {
	at := t.origin.Add(image.Pt(i%t.size.X, i/t.size.X).Mul(t.side))
	return image.Rect(at.X, at.Y, at.X+t.side, at.Y+t.side)
}

// index returns the tile that is nearest to a point of the frame.
func (t *Tiles) index(at image.Point) int {
	at = at.Sub(t.origin).Div(t.side)
	return min(max(at.Y, 0), t.size.Y-1)*t.size.X + min(max(at.X, 0), t.size.X-1)
}

// neighbours yields the ith tile and those that touch it.
func (t *Tiles) neighbours(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		x, y := i%t.size.X, i/t.size.X
		next := image.Rect(x-1, y-1, x+2, y+2).Intersect(image.Rectangle{Max: t.size})
		for y := next.Min.Y; y < next.Max.Y; y++ {
			for x := next.Min.X; x < next.Max.X; x++ {
				if !yield(y*t.size.X + x) {
					return
				}
			}
		}
	}
}

// Change returns the share of the screen that differs between t and other, from 0 to 1.
func (t *Tiles) Change(other *Tiles) float64 {
	if t.size != other.size || len(t.means) == 0 {
		return 1
	}
	changed := 0
	for i, mean := range t.means {
		if tileGap(mean, other.means[i]) > tileNoise {
			changed++
		}
	}
	return float64(changed) / float64(len(t.means))
}

// Blank reports whether the whole frame is one colour.
func (t *Tiles) Blank() bool {
	for _, mean := range t.means {
		if tileGap(mean, t.means[0]) > 1 {
			return false
		}
	}
	return true
}

// Dead reports whether the frame is all black or all white, as a failed capture is.
func (t *Tiles) Dead() bool {
	return len(t.means) > 0 && t.Blank() && min(tileGap(t.means[0], [3]uint8{}), tileGap(t.means[0], [3]uint8{255, 255, 255})) <= 2
}

func tileGap(a, b [3]uint8) (gap uint8) {
	for c := range a {
		gap = max(gap, max(a[c], b[c])-min(a[c], b[c]))
	}
	return gap
}
