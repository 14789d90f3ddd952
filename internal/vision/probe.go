package vision

import (
	"cmp"
	"image"
	"slices"
)

const (
	// probeCells is about how many cells a probe has. Far fewer blur a line of
	// text into a bar.
	probeCells = 120
	// minProbeScore is what an exact copy must score wherever the lattice falls
	// on it; a probe is made finer until it does.
	minProbeScore = 0.75
	maxPairs      = 20
	maxLives      = 5
	// faintest is the least contrast, as a share of the template's, at which a
	// veiled shape is still noticed.
	faintest = 0.2
)

// A probe is the coarse form of a template that is tried all over a frame: on a
// lattice of the given step, with square cells of the given side.
type probe struct {
	step, side int
	// cells are positions on the lattice, and grid their values in one row.
	cells []image.Point
	grid  grid
	pairs []pair
	// phases are the same cells for several ways that the lattice can fall.
	phases []phase
	// lives is how many pairs must fail to reject a place. More than one lets a
	// changed background spoil a few.
	lives int
	// floor is the least that an exact copy scores.
	floor float64
}

// A phase is a probe's cells when its first lies offset from the template's corner.
type phase struct {
	offset image.Point
	grid   grid
}

// A pair is two cells, of which one is brighter by at least margin wherever the
// lattice falls. Pairs reject nearly every place for a subtraction or two.
type pair struct {
	bright, dark image.Point
	margin       float32
}

func newProbe(m *model) probe {
	step := max(2, min(round(m.cellFor(probeCells)/2), min(m.size.X, m.size.Y)/6))
	for ; step > 0; step = step * 3 / 4 {
		p := probeAt(m, step, 2*step)
		if len(p.cells) >= 16 && len(p.pairs) >= 3 && p.floor >= minProbeScore {
			return p
		}
	}
	return probeAt(m, 1, 1)
}

func probeAt(m *model, step, side int) probe {
	p := probe{step: step, side: side, floor: 1}
	cells, phases := phasesOf(m, step, side)
	if len(cells) == 0 {
		return p
	}
	p.cells = cells
	mean, weights := make([]float32, len(cells)), make([]float32, len(cells))
	low, high := slices.Clone(phases[0].grid.values), slices.Clone(phases[0].grid.values)
	for _, phase := range phases {
		for i, v := range phase.grid.values {
			mean[i] += v / float32(len(phases))
			weights[i], low[i], high[i] = 1, min(low[i], v), max(high[i], v)
		}
	}
	row := image.Pt(len(cells), 1)
	p.grid, p.phases = newGrid(row, mean, weights), phases
	for k, phase := range phases {
		p.floor = min(p.floor, p.grid.fit(phase.grid.values).score)
		phases[k].grid = newGrid(row, phase.grid.values, weights)
	}
	p.pairs = pairsOf(cells, low, high)
	// Each life costs a pass over the lattice, which a fine one cannot afford.
	p.lives = max(1, min(maxLives, step-1, len(p.pairs)/3))
	return p
}

// phasesOf returns the cells that count wherever the lattice falls on the
// template, and their values at the middle and the extremes of where it can.
func phasesOf(m *model, step, side int) (cells []image.Point, phases []phase) {
	room := m.size.Sub(image.Pt(step-1, step-1))
	// Cells overlap by half only on a template too small to hold enough without.
	stagger := 1
	if side > step && m.cellFor(probeCells/3) < float64(side) {
		stagger = 2
	}
	offsets := slices.Compact([]int{0, step / 2, step - 1})
	for _, y := range offsets {
		for _, x := range offsets {
			phases = append(phases, phase{offset: image.Pt(x, y)})
		}
	}
	for s := range stagger * stagger {
		first := image.Pt(s%stagger, s/stagger)
		size := room.Sub(first.Mul(step)).Div(side)
		if size.X < 1 || size.Y < 1 {
			continue
		}
		values, counts := make([][]float32, len(phases)), make([]float32, size.X*size.Y)
		for k, phase := range phases {
			at := poseOf(image.Rectangle{Max: size.Mul(side)}.Add(first.Mul(step)).Add(phase.offset))
			var weights []float32
			values[k], weights = m.sample(at, size)
			for i, w := range weights {
				counts[i] += w
			}
		}
		for i, count := range counts {
			if int(count) < len(phases) {
				continue
			}
			cells = append(cells, image.Pt(i%size.X, i/size.X).Mul(side/step).Add(first))
			for k := range phases {
				phases[k].grid.values = append(phases[k].grid.values, values[k][i])
			}
		}
	}
	return cells, phases
}

// pairsOf pairs the surely brightest cells with the surely darkest.
func pairsOf(cells []image.Point, low, high []float32) []pair {
	bright := make([]int, len(cells))
	for i := range bright {
		bright[i] = i
	}
	dark := slices.Clone(bright)
	slices.SortStableFunc(bright, func(a, b int) int { return cmp.Compare(low[b], low[a]) })
	slices.SortStableFunc(dark, func(a, b int) int { return cmp.Compare(high[a], high[b]) })
	var pairs []pair
	for i := range min(maxPairs, len(cells)) {
		margin := low[bright[i]] - high[dark[i]]
		// A weak pair may be background, which is free to change.
		if margin < minEdge || i > 0 && margin < pairs[0].margin/2 {
			break
		}
		pairs = append(pairs, pair{cells[bright[i]], cells[dark[i]], margin})
	}
	return pairs
}

// bestPhase tells where on the template a frame's cells lie, and how well.
func (p *probe) bestPhase(cells []float32) (offset image.Point, score float64) {
	for i := range p.phases {
		if f := p.phases[i].grid.fit(cells); f.score > score {
			offset, score = p.phases[i].offset, f.score
		}
	}
	return offset, score
}
