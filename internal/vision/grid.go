package vision

import (
	"image"
	"math"

	"midwatch/internal/vision/kernel"
)

// A grid is a template averaged over cells, ready for correlation.
type grid struct {
	size image.Point
	// values have their mean taken off, and are 0 where weights are.
	values, weights        []float32
	count, mean, deviation float32
	// sloped grids hold the differences between neighbouring cells instead.
	sloped bool
}

func newGrid(size image.Point, values, weights []float32) grid {
	g := grid{size: size, values: values, weights: weights}
	var sum, squares float64
	for i, w := range weights {
		g.count += w
		sum += float64(w * values[i])
	}
	if g.count == 0 {
		return g
	}
	g.mean = float32(sum) / g.count
	for i, w := range weights {
		values[i] = w * (values[i] - g.mean)
		squares += float64(values[i] * values[i])
	}
	g.deviation = float32(math.Sqrt(squares / float64(g.count)))
	return g
}

// slopes returns a grid that compares edges, on which the broad shapes of a
// changed background have little pull. A shape too thin to have neighbouring
// cells keeps its plain grid.
func (g grid) slopes() grid {
	values, weights := differences(nil, g.values, g.size.X), differences(nil, g.weights, g.size.X)
	for i, change := range weights {
		weights[i] = g.weights[i/2] * (1 - change*change)
		if i%2 == 0 && (i/2+1)%g.size.X == 0 {
			weights[i] = 0 // from the end of one row to the start of the next
		}
	}
	sloped := newGrid(g.size, values, weights)
	if sloped.count < g.count/2 || sloped.deviation < 1 {
		return g
	}
	sloped.sloped = true
	return sloped
}

// differences lists, for each cell but the last row, the step to the next cell
// and to the one below.
func differences(dst, cells []float32, width int) []float32 {
	below := cells[width:]
	dst = resize(dst, 2*len(below))
	for i, v := range below {
		dst[2*i], dst[2*i+1] = cells[i+1]-cells[i], v-cells[i]
	}
	return dst
}

// A fit relates cells of a frame to a grid.
type fit struct {
	// score is the normalised correlation, and 0 where either side is flat.
	score float64
	// gain is the frame's contrast over the template's.
	gain float64
	mean float64
}

func (g *grid) fit(cells []float32) fit {
	if g.deviation == 0 {
		return fit{}
	}
	sum, squares, product := kernel.Moments(cells, g.values, g.weights)
	n := float64(g.count)
	mean := sum / n
	deviation := math.Sqrt(max(0, squares/n-mean*mean))
	if deviation < 0.25 {
		return fit{mean: mean}
	}
	return fit{product / (n * deviation * float64(g.deviation)), deviation / float64(g.deviation), mean}
}

// distance is the plain difference that a fit implies, brightness included: its
// root mean square, as a share of the grid's contrast.
func (g *grid) distance(f fit) float64 {
	shift := (f.mean - float64(g.mean)) / float64(max(1, g.deviation))
	return math.Sqrt(max(0, 1+f.gain*f.gain-2*f.gain*f.score) + shift*shift)
}
