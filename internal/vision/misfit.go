package vision

import (
	"math"
	"slices"
)

// A misfit is what remains when the template's edges are taken from the frame's,
// as a share of the energy of one of its features.
type misfit struct {
	// noise is the typical remainder on the features, which blur, compression
	// and rescaling raise everywhere alike.
	noise float64
	// length is 1 for a short label. It grows with the features, since the worst of many is worse by chance.
	length float64
	// scenery is the share of the plain parts that has changed, as when a
	// background moves behind a translucent panel.
	scenery float64
	// worst is the remainder in the worst window, and bold the same without its
	// faint edges. A different letter raises both, and scenery mostly the first.
	worst, bold float64
}

// excess is over 1 where the shape is not the template's. A clean picture is
// held to the least difference that a changed digit makes in small text.
func (m misfit) excess() float64 {
	return max(m.bold/(0.04+0.4*m.noise*m.length+0.7*m.scenery), m.worst/1.2, m.noise/0.3)
}

// misfitAt also returns the fit on the full grid.
func (s search) misfitAt(at pose) (misfit, fit) {
	gain := s.fitAt(s.fine(), at).gain
	if gain == 0 {
		return misfit{noise: 1}, fit{}
	}
	rests, f := s.restsAt(at, gain)
	m := s.summarise(rests)
	if !s.elastic || m.excess() <= 1 || m.worst > 1.5 {
		return m, f
	}
	// Text drawn at another size has each letter rounded to a pixel of its own,
	// so let each window slide by a cell.
	s.least = append(s.least[:0], rests...)
	for _, by := range [...]pose{{x: 1}, {x: -1}, {y: 1}, {y: -1}} {
		slid := at
		slid.x += by.x * at.w / float64(s.full.size.X)
		slid.y += by.y * at.h / float64(s.full.size.Y)
		rests, _ = s.restsAt(slid.within(s.area.Intersect(s.plane.rect)), gain)
		for i, rest := range rests {
			if rest.all < s.least[i].all {
				s.least[i] = rest
			}
		}
	}
	slid := s.summarise(s.least)
	m.worst, m.bold = slid.worst, slid.bold
	return m, f
}

// restsAt measures what remains in each window.
func (s search) restsAt(at pose, gain float64) ([]load, fit) {
	f := s.fitAt(&s.full, at)
	subtract(s.cells, s.full.values, s.full.weights, float32(f.mean), float32(1/gain))
	return s.energy.measure(s.cells, s.full.size, s.edges().floor), f
}

func (s search) summarise(rests []load) misfit {
	const (
		rimWeight = 0.02
		// changed is above what JPEG leaves on a plain area.
		changed = 0.008
		// The plain parts of a small crop are too few, and too near its
		// features, to prove scenery; so this many still ones are added.
		stillWindows = 300
		shortLabel   = 100 // feature windows
	)
	var worst, bold float32
	plain, busy, windows := stillWindows, 0, s.edges().windows
	s.onFeatures = s.onFeatures[:0]
	for i, rest := range rests {
		w := windows[i]
		if w.feature {
			s.onFeatures = append(s.onFeatures, rest.all*w.scale)
		} else if w.plain {
			plain++
			if rest.all*w.scale > changed {
				busy++
			}
		}
		if w.rim {
			w.scale *= rimWeight
		}
		worst, bold = max(worst, rest.all*w.scale), max(bold, rest.bold*w.scale)
	}
	m := misfit{scenery: float64(busy) / float64(plain), worst: float64(worst), bold: float64(bold)}
	if len(s.onFeatures) > 0 {
		slices.Sort(s.onFeatures)
		m.length = min(2, math.Sqrt(max(1, float64(len(s.onFeatures))/shortLabel)))
		m.noise = float64(s.onFeatures[len(s.onFeatures)/2])
	}
	return m
}

// subtract brings cells to the template's brightness and takes values off them.
func subtract(cells, values, weights []float32, mean, perGain float32) {
	values, weights = values[:len(cells)], weights[:len(cells)]
	for i, cell := range cells {
		cells[i] = (cell-mean)*perGain*weights[i] - values[i]
	}
}
