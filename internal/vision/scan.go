package vision

import (
	"cmp"
	"image"
	"math"
	"math/bits"
	"slices"

	"midwatch/internal/vision/kernel"
)

const (
	// A scan keeps its best usualPlaces, and beyond them any that scores as an
	// exact copy might, as on a page of similar buttons.
	usualPlaces = 16
	maxPlaces   = 512
	copyScore   = 0.85
)

// A rigour says how much a scan lets through.
type rigour struct {
	// contrast is the least, as a share of the template's, that a pair must show.
	contrast float32
	// lives is how many pairs must fail to reject a place: so many at the
	// first two, and one more after each further stretch.
	lives, stretch int
	// A place may score slack less than an exact copy, but not under score.
	score, slack float64
	// peaks is how many are kept that score less than an exact copy.
	peaks int
	// ridges keeps the places beside a peak too, if an exact copy could be there.
	ridges bool
}

// lenient still notices a veiled shape, and one whose background has changed.
var lenient = rigour{contrast: 0.2, lives: 3, stretch: 6, score: 0.5, slack: 0.27, peaks: 40, ridges: true}

// A place is where a template may be.
type place struct {
	pose
	score float64
}

func byScore(a, b place) int { return cmp.Compare(b.score, a.score) }

// A point of a lattice, by its index, and how well a probe fits there.
type scored struct {
	at    int32
	score float32
}

// A scanner tries a probe all over an area. It holds only scratch space.
type scanner struct {
	tests   []kernel.Test
	hits    []kernel.Hit
	scored  []scored // in the order of the lattice
	peaks   []scored
	offsets []int32
	cells   []float32
}

// scan adds the places where the probe fits. On a mesh other than its own, it
// finds the template larger or smaller by as much.
func (s *scanner) scan(places []place, py *pyramid, area image.Rectangle, p *probe, m mesh, r rigour) []place {
	step := m.step()
	zoom := float64(step) / float64(p.mesh.step())
	size := pose{w: float64(p.size.X) * zoom, h: float64(p.size.Y) * zoom}
	if len(p.pairs) == 0 || size.w > float64(area.Dx()) || size.h > float64(area.Dy()) {
		return places
	}
	l := py.lattice(m)
	var span image.Point
	s.offsets, s.cells = s.offsets[:0], resize(s.cells, len(p.cells))
	for _, cell := range p.cells {
		span = image.Pt(max(span.X, cell.X), max(span.Y, cell.Y))
		s.offsets = append(s.offsets, int32(cell.Y*l.size.X+cell.X))
	}
	// The corners at which the template lies in the area, and its cells on the lattice.
	local := area.Sub(py.rect.Min)
	room := image.Rectangle{Min: local.Min.Div(step), Max: local.Max.Sub(size.box().Size()).Div(step).Add(image.Pt(2, 2))}
	if room = room.Intersect(image.Rectangle{Max: l.size.Sub(span)}); room.Empty() {
		return places
	}
	s.sift(l, room, p, r)

	// Along a ridge, an exact copy need not be the peak.
	sure := float32(max(p.floor-0.001, minProbeScore))
	s.peaks = s.peaks[:0]
	for i, point := range s.scored {
		if r.ridges && point.score >= sure || s.isPeak(i, int32(l.size.X)) {
			s.peaks = append(s.peaks, point)
		}
	}
	slices.SortFunc(s.peaks, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	for i, point := range s.peaks {
		if i >= r.peaks && point.score < sure {
			break
		}
		s.gather(l.cells[point.at:])
		offset, score := p.bestPhase(s.cells)
		at := size
		at.x = float64(py.rect.Min.X+int(point.at)%l.size.X*step) - float64(offset.X)*zoom
		at.y = float64(py.rect.Min.Y+int(point.at)/l.size.X*step) - float64(offset.Y)*zoom
		places = append(places, place{at.within(area), score})
	}
	return places
}

// sift sets s.scored to the points of room that pass the pairs and then fit the probe.
func (s *scanner) sift(l *lattice, room image.Rectangle, p *probe, r rigour) {
	s.tests, s.scored = s.tests[:0], s.scored[:0]
	for i := range len(p.pairs) + len(p.pairs)%2 {
		pair := p.pairs[i%len(p.pairs)]
		lives := max(1, min(r.lives+i/r.stretch, len(p.pairs)/3))
		s.tests = append(s.tests, kernel.NewTest(pair.bright.Y*l.size.X+pair.bright.X, pair.dark.Y*l.size.X+pair.dark.X, uint8(pair.margin*r.contrast), uint8(lives)))
	}
	// The rows are taken as one, and what falls between them is dropped.
	first, end := room.Min.Y*l.size.X+room.Min.X, (room.Max.Y-1)*l.size.X+room.Max.X
	least := max(r.score, p.floor-r.slack)
	s.hits = resize(s.hits, (end-first+kernel.Lanes-1)/kernel.Lanes)
	for _, hit := range kernel.Sift(s.hits, l.cells[first:], s.tests) {
		for places := hit.Places; places != 0; places &= places - 1 {
			at := first + int(hit.At) + bits.TrailingZeros32(places)
			if x := at % l.size.X; at >= end || x < room.Min.X || x >= room.Max.X {
				continue
			}
			if score := correlate(l.cells[at:], s.offsets, &p.grid); score >= least {
				s.scored = append(s.scored, scored{int32(at), float32(score)})
			}
		}
	}
}

// correlate is [grid.fit] for cells that lie at offsets.
func correlate(cells []byte, offsets []int32, g *grid) float64 {
	var sum, squares int
	var even, odd float32 // two, so that one need not wait for the other
	values := g.values[:len(offsets)]
	for i, offset := range offsets {
		v := int(cells[offset])
		sum, squares = sum+v, squares+v*v
		even, odd = odd, even+float32(v)*values[i]
	}
	spread := len(offsets)*squares - sum*sum
	if spread == 0 {
		return 0
	}
	return float64(even+odd) / (math.Sqrt(float64(spread)) * float64(g.deviation))
}

func (s *scanner) gather(cells []byte) {
	for i, offset := range s.offsets {
		s.cells[i] = float32(cells[offset])
	}
}

func (s *scanner) isPeak(i int, stride int32) bool {
	point := s.scored[i]
	for _, row := range [...]int32{-stride, 0, stride} {
		j, _ := slices.BinarySearchFunc(s.scored, point.at+row-1, func(p scored, at int32) int { return int(p.at - at) })
		for ; j < len(s.scored) && s.scored[j].at <= point.at+row+1; j++ {
			if other := s.scored[j].score; other > point.score || other == point.score && j < i {
				return false
			}
		}
	}
	return true
}

// likeliest sorts places, best first, and drops those that are far behind.
func likeliest(places []place, usual int) []place {
	slices.SortFunc(places, byScore)
	n := min(usual, len(places))
	for n < min(maxPlaces, len(places)) && places[n].score >= max(copyScore, places[0].score-0.1) {
		n++
	}
	return places[:n]
}
