package vision

import "image"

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
	size  image.Point
	means [][3]uint8
}

// Measure makes t the tiles of the frame, reusing its memory.
func (t *Tiles) Measure(frame *image.RGBA) {
	const samples = (tileSide / tileStep) * (tileSide / tileStep)
	t.size, t.means = frame.Rect.Size().Div(tileSide), t.means[:0]
	for ty := range t.size.Y {
		for tx := range t.size.X {
			var r, g, b int
			for y := 0; y < tileSide; y += tileStep {
				// Each sampled row starts one further along, so that a thin
				// upright line cannot hide between the samples.
				row := frame.Pix[(ty*tileSide+y)*frame.Stride+4*(tx*tileSide+y/tileStep):]
				for x := 0; x < 4*tileSide; x += 4 * tileStep {
					r, g, b = r+int(row[x]), g+int(row[x+1]), b+int(row[x+2])
				}
			}
			t.means = append(t.means, [3]uint8{uint8(r / samples), uint8(g / samples), uint8(b / samples)})
		}
	}
}

// Set makes t a copy of other.
func (t *Tiles) Set(other *Tiles) { t.size, t.means = other.size, append(t.means[:0], other.means...) }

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

// Blank reports whether the whole frame is one colour, as a dead capture is.
func (t *Tiles) Blank() bool {
	for _, mean := range t.means {
		if tileGap(mean, t.means[0]) > 1 {
			return false
		}
	}
	return true
}

func tileGap(a, b [3]uint8) (gap uint8) {
	for c := range a {
		gap = max(gap, max(a[c], b[c])-min(a[c], b[c]))
	}
	return gap
}
