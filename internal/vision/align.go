package vision

import (
	"image"
	"math"
)

// maxStretch is how far an elastic search may depart from its plan's size.
const maxStretch = 0.05

// A search is one plan tried on one area of a plane.
type search struct {
	*plan
	*scratch
	frame *image.RGBA
	area  image.Rectangle
	// elastic lets the size give a little: a game that draws for another screen
	// rounds its fonts and layout in its own way.
	elastic bool
	// zooming lets it change freely, in proportion.
	zooming bool
}

// scratch is the memory that searches reuse.
type scratch struct {
	plane      plane // around the place that is being looked at
	sampler    sampler
	cells      []float32
	slopes     []float32
	energy     energy
	least      []load
	onFeatures []float32
}

// focus readies the plane for poses within reach of one. A climb stays inside it.
func (s search) focus(at pose, reach float64) {
	want := at.box().Inset(-int(reach) - 1).Intersect(s.area)
	if s.plane.channel != s.template.channel || !want.In(s.plane.rect) {
		s.plane.build(s.frame, want, s.template.channel)
	}
}

// strideFor returns the longest stride of a climb on cells of a width: a power
// of two, so that halving keeps to whole pixels.
func strideFor(cell float64) float64 { return math.Exp2(math.Floor(math.Log2(max(1, cell/5)))) }

// fitAt leaves the cells that it compared in s.cells.
func (s search) fitAt(g *grid, at pose) fit {
	s.cells = s.sampler.sample(s.cells, &s.plane, at, g.size)
	if g.sloped {
		s.slopes = differences(s.slopes, s.cells, g.size.X)
		return g.fit(s.slopes)
	}
	return g.fit(s.cells)
}

// climb moves a pose uphill, in strides that halve from longest to shortest.
func (s search) climb(g *grid, from pose, longest, shortest float64) place {
	// Any more, and the summit belongs to another of the scan's places.
	const maxRounds = 6
	moves := []pose{{x: 1}, {y: 1}, {x: -0.5, w: 1}, {y: -0.5, h: 1}}
	if s.zooming {
		long := max(from.w, from.h)
		moves = append(moves[:2], pose{-from.w / long / 2, -from.h / long / 2, from.w / long, from.h / long})
	} else if !s.elastic {
		moves = moves[:2]
	}
	best := place{from, s.fitAt(g, from).score}
	for stride := longest; stride >= shortest; stride /= 2 {
		for range maxRounds {
			before := best
			if best.score > exactScore {
				return best
			}
			for _, move := range moves {
				_ = s.try(g, &best, move, stride) || s.try(g, &best, move, -stride)
			}
			if best == before && stride == 1 {
				// A slanted ridge has no way up along either axis.
				for _, move := range [...]pose{{x: 1, y: 1}, {x: 1, y: -1}} {
					_ = s.try(g, &best, move, 1) || s.try(g, &best, move, -1)
				}
			}
			if best == before {
				break
			}
		}
	}
	return best
}

// try makes a move if it is allowed and improves the score.
func (s search) try(g *grid, best *place, move pose, stride float64) bool {
	if move.w != 0 || move.h != 0 {
		stride *= 2 // so that each edge moves by one stride
	}
	to := pose{best.x + move.x*stride, best.y + move.y*stride, best.w + move.w*stride, best.h + move.h*stride}
	if !s.allows(to) {
		return false
	}
	score := s.fitAt(g, to).score
	if score <= best.score {
		return false
	}
	*best = place{to, score}
	return true
}

// sized brings p's size within the plan's stretch.
func (s search) sized(p pose) pose {
	near := func(length float64, planned int) float64 {
		give := 1 + math.Floor(maxStretch*float64(planned))
		return max(float64(planned)-give, min(length, float64(planned)+give))
	}
	p.w, p.h = near(p.w, s.size.X), near(p.h, s.size.Y)
	return p
}

func (s search) allows(p pose) bool {
	room := s.area.Intersect(s.plane.rect)
	return (s.zooming || s.sized(p) == p) && p.w <= float64(room.Dx()) && p.h <= float64(room.Dy()) && p.within(room) == p
}
