package vision

import (
	"image"
	"math"
	"slices"
)

// Edges are compared in windows of 2 by 2 blocks, which are about the size of
// the stroke that tells one small letter from another.
const blockSide = 3

// A load is the edge energy of a block or window: all of it, and the part above
// a floor that faint edges do not reach.
type load struct{ all, bold float32 }

// energy measures the edges of a grid. It holds only scratch space.
type energy struct {
	row             []float32
	blocks, windows []load
	size            image.Point // in windows
}

func (e *energy) measure(cells []float32, size image.Point, floor float32) []load {
	// One spare block each way gives the smallest grid a window.
	columns, rows := (size.X-3)/blockSide+2, (size.Y-3)/blockSide+2
	e.blocks, e.row = resize(e.blocks, columns*rows), resize(e.row, columns*blockSide)
	clear(e.blocks)
	clear(e.row)
	for y := range size.Y - 2 {
		gradients(e.row, cells[y*size.X:], size.X)
		addToBlocks(e.blocks[y/blockSide*columns:][:columns], e.row, floor)
	}
	e.windows, e.size = e.windows[:0], image.Pt(columns-1, rows-1)
	for y := range rows - 1 {
		upper, lower := e.blocks[y*columns:], e.blocks[(y+1)*columns:]
		for x := range columns - 1 {
			a, b, c, d := upper[x], upper[x+1], lower[x], lower[x+1]
			e.windows = append(e.windows, load{a.all + b.all + c.all + d.all, a.bold + b.bold + c.bold + d.bold})
		}
	}
	return e.windows
}

// gradients writes the squared Sobel gradient along the middle of three rows.
func gradients(dst, cells []float32, width int) {
	top, middle, bottom := cells[:width], cells[width:][:width], cells[2*width:][:width]
	smooth0, smooth1 := top[0]+2*middle[0]+bottom[0], top[1]+2*middle[1]+bottom[1]
	slope0, slope1 := bottom[0]-top[0], bottom[1]-top[1]
	for x := 2; x < width; x++ {
		smooth, slope := top[x]+2*middle[x]+bottom[x], bottom[x]-top[x]
		across, down := smooth-smooth0, slope0+2*slope1+slope
		dst[x-2] = across*across + down*down
		smooth0, smooth1, slope0, slope1 = smooth1, smooth, slope1, slope
	}
}

func addToBlocks(blocks []load, row []float32, floor float32) {
	for i := range blocks {
		for _, v := range row[i*blockSide:][:blockSide] {
			blocks[i].all += v
			if v > floor {
				blocks[i].bold += v - floor
			}
		}
	}
}

// edges are what a template's own edges make of each window.
type edges struct {
	windows []window
	// floor is the squared gradient under which a difference may be scenery.
	floor float32
}

type window struct {
	// scale turns what remains in the window into a misfit.
	scale float32
	// A feature window holds the template's main edges, and a plain one almost
	// none. A change in a rim window is more likely scenery than another letter.
	feature, plain, rim bool
}

func newEdges(g *grid) edges {
	inner := g.size.Sub(image.Pt(2, 2))
	cells := make([]float32, inner.X*inner.Y)
	for y := range inner.Y {
		gradients(cells[y*inner.X:], g.values[y*g.size.X:], g.size.X)
	}
	var own energy
	var loads []float32
	for _, l := range own.measure(g.values, g.size, 0) {
		loads = append(loads, l.all)
	}
	e := edges{windows: make([]window, len(loads)), floor: 0.4 * typical(cells)}
	strong := typical(loads)
	for i, l := range loads {
		e.windows[i] = window{scale: 1 / (l/2 + strong), feature: l >= strong/2, plain: l < strong/10}
	}
	e.markRim(own.size)
	return e
}

// typical is the energy-weighted median, which is the same however much plain
// margin there is.
func typical(energies []float32) float32 {
	// The top bits of a float are its logarithm. These bins are about 1% wide.
	const shift, first = 17, 127 << 6
	var bins [30 << 6]float32
	var total, sum float32
	for _, v := range energies {
		if v >= 1 {
			bins[min(math.Float32bits(v)>>shift-first, uint32(len(bins)-1))] += v
			total += v
		}
	}
	for i, v := range &bins {
		if sum += v; sum >= total/2 {
			return math.Float32frombits(uint32(i+first)<<shift | 1<<(shift-1))
		}
	}
	return 1
}

// markRim marks where a crop of a button shows what lies behind it: the corners,
// the very edge of a large crop, and the rest of the border where no feature is
// beside it, within a letter's reach.
func (e edges) markRim(size image.Point) {
	all, depth := image.Rectangle{Max: size}, min(size.X, size.Y)/6
	for i := range e.windows {
		x, y := i%size.X, i/size.X
		side, end := min(x, size.X-1-x), min(y, size.Y-1-y)
		reach := image.Rect(x-4, y, x+5, y+1).Intersect(all)
		e.windows[i].rim = max(side, end) < depth || min(side, end) < depth/3 ||
			min(side, end) < depth && !e.hasFeature(reach, size.X)
	}
}

func (e edges) hasFeature(r image.Rectangle, stride int) bool {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		if slices.ContainsFunc(e.windows[y*stride:][r.Min.X:r.Max.X], func(w window) bool { return w.feature }) {
			return true
		}
	}
	return false
}
