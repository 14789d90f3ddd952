package vision

import (
	"image"
	"math"
)

const (
	// probeCells is about how many cells a probe has. Far fewer blur a line of
	// text into a bar.
	probeCells = 120
	// minProbeScore is what an exact copy must score wherever the lattice falls
	// on it; a probe is made finer until it does.
	minProbeScore = 0.75
)

// A probe is the coarse form of a template that is tried all over a frame.
type probe struct {
	mesh mesh
	size image.Point // of the template, on that mesh
	// cells are positions on the lattice, and grid their values in one row.
	cells []image.Point
	grid  grid
	pairs []pair
	// phases are the same cells for several ways that the lattice can fall.
	phases []phase
	// floor is the least that an exact copy scores.
	floor float64
}

// A phase is a probe's cells when its first lies offset from the template's corner.
type phase struct {
	offset image.Point
	grid   grid
}

// idealStep is the step, in pixels, at which the model would have probeCells.
func (m model) idealStep() float64 {
	return min(m.cellFor(probeCells)/2, float64(min(m.size.X, m.size.Y))/6)
}

func newProbe(m model) probe {
	for mesh := max(2, min(1+mesh(math.Log2(1.3*m.idealStep())), coarsest)); mesh > 0; mesh-- {
		if p := probeAt(m, mesh, image.Rectangle{Max: m.size}); len(p.cells) >= 16 && len(p.pairs) >= 8 && p.floor >= minProbeScore {
			return p
		}
	}
	return probeAt(m, 0, image.Rectangle{Max: m.size})
}

// probeAt makes the probe of a part of the model, whose corner is on the lattice.
func probeAt(m model, mesh mesh, part image.Rectangle) probe {
	p := probe{mesh: mesh, size: m.size, floor: 1}
	p.cells, p.phases = phasesOf(m, mesh, part)
	if len(p.cells) == 0 {
		return p
	}
	mean, weights := make([]float32, len(p.cells)), make([]float32, len(p.cells))
	share := 1 / float32(len(p.phases))
	for _, phase := range p.phases {
		for i, v := range phase.grid.values {
			mean[i] += v * share
			weights[i] = 1
		}
	}
	row := image.Pt(len(p.cells), 1)
	p.grid = newGrid(row, mean, weights)
	for k, phase := range p.phases {
		p.floor = min(p.floor, p.grid.fit(phase.grid.values).score)
		p.phases[k].grid = newGrid(row, phase.grid.values, weights)
	}
	p.pairs = pairsOf(&p)
	return p
}

// phasesOf returns the cells that count wherever the lattice falls on the
// template, and their values at the middle and the extremes of where it can.
func phasesOf(m model, mesh mesh, part image.Rectangle) (cells []image.Point, phases []phase) {
	step, side := mesh.step(), mesh.side()
	// The template is cut once, into grains that every phase's cells are made of.
	grain := max(1, step/2)
	size := part.Size().Div(grain)
	values, weights := m.sample(poseOf(image.Rectangle{Max: size.Mul(grain)}.Add(part.Min)), size)
	shifts := 1
	if step > 1 {
		shifts = 3 - 2/step // 0, half a step, and a whole one unless that is beyond a pixel short of it
	}
	for i := range shifts * shifts {
		phases = append(phases, phase{offset: image.Pt(i%shifts, i/shifts).Mul(grain)})
	}
	across, reach := side/grain, side/grain+shifts-1
	// Cells overlap only on a template too small to hold enough without.
	pitch := max(1, round(math.Sqrt(m.coverage*float64(part.Dx()*part.Dy())/probeCells)/float64(step)+0.2)) * step / grain
	sums, counts := integrate(values, size), integrate(weights, size)
	for y := 0; y+reach <= size.Y; y += pitch {
		for x := 0; x+reach <= size.X; x += pitch {
			if at := image.Pt(x, y); counts.over(at, reach) > float32(reach*reach)-0.5 {
				cells = append(cells, at)
			}
		}
	}
	all := make([]float32, len(phases)*len(cells))
	for k := range phases {
		shift := phases[k].offset.Div(grain)
		phases[k].grid.values = all[k*len(cells):][:len(cells)]
		for i, at := range cells {
			phases[k].grid.values[i] = sums.over(at.Add(shift), across) / float32(across*across)
		}
	}
	for i, at := range cells {
		cells[i] = at.Mul(grain).Add(part.Min).Div(step)
	}
	return cells, phases
}

// A table holds, for each cell of a grid, the sum of those above and to its left.
type table struct {
	sums   []float64
	stride int
}

func integrate(cells []float32, size image.Point) table {
	t := table{make([]float64, (size.X+1)*(size.Y+1)), size.X + 1}
	for y := range size.Y {
		above, row, sum := t.sums[y*t.stride+1:], t.sums[(y+1)*t.stride+1:], 0.0
		for x, v := range cells[y*size.X:][:size.X] {
			sum += float64(v)
			row[x] = above[x] + sum
		}
	}
	return t
}

func (t table) over(corner image.Point, side int) float32 {
	top := corner.Y*t.stride + corner.X
	bottom := top + side*t.stride
	return float32(t.sums[bottom+side] - t.sums[bottom] - t.sums[top+side] + t.sums[top])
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
