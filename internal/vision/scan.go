package vision

import (
	"cmp"
	"image"
	"slices"
)

const (
	// minScanScore leaves room under minProbeScore for noise and rescaling.
	minScanScore = 0.5
	// A scan keeps its best usualPlaces, and beyond them any that scores as an
	// exact copy might, as on a page of similar buttons.
	usualPlaces = 24
	maxPlaces   = 512
	copyScore   = 0.85
)

// A place is where a template may be.
type place struct {
	pose
	score float64
}

func byScore(a, b place) int { return cmp.Compare(b.score, a.score) }

// A scanner tries a probe all over an area. It holds only scratch space.
type scanner struct {
	sums            []int32   // the sum of the cell at each point of the lattice
	scores          []float32 // by point of the lattice; all zero between scans
	scored          []int32   // where scores is set
	entrants, alive []int32   // columns of one row, with their lives
	offsets         []int32
	cells           []float32
	places          []place
}

// scan returns the likeliest places, best first. They last until the next scan.
func (s *scanner) scan(pl *plane, area image.Rectangle, p *plan) []place {
	probe := &p.probe
	s.places, s.scored = s.places[:0], s.scored[:0]
	if len(probe.pairs) == 0 {
		return nil
	}
	lattice := area.Size().Sub(image.Pt(probe.side, probe.side)).Div(probe.step).Add(image.Pt(1, 1))
	s.sums, s.scores = resize(s.sums, lattice.X*lattice.Y), resize(s.scores, lattice.X*lattice.Y)
	origin := area.Min.Sub(pl.rect.Min)
	for y := range lattice.Y {
		top := origin.Y + y*probe.step
		cellSums(s.sums[y*lattice.X:][:lattice.X], pl.row(top)[origin.X:], pl.row(top + probe.side)[origin.X:], probe.step, probe.side)
	}

	s.offsets, s.cells = s.offsets[:0], resize(s.cells, len(probe.cells))
	for _, cell := range probe.cells {
		s.offsets = append(s.offsets, int32(cell.Y*lattice.X+cell.X))
	}
	reach := area.Size().Sub(p.size).Add(image.Pt(probe.step-1, probe.step-1)).Div(probe.step).Add(image.Pt(1, 1))
	s.entrants, s.alive = resize(s.entrants, reach.X), resize(s.alive, reach.X)
	for x := range s.entrants {
		s.entrants[x] = int32(x<<lifeBits | probe.lives)
	}
	for y := range reach.Y {
		s.scanRow(probe, y*lattice.X, lattice.X)
	}

	for _, i := range s.scored {
		// Along a ridge, an exact copy need not be the peak.
		if float64(s.scores[i]) >= probe.floor-0.001 || s.isPeak(int(i), lattice.X) {
			gather(s.cells, s.sums[i:], s.offsets)
			offset, score := probe.bestPhase(s.cells)
			corner := image.Pt(int(i)%lattice.X, int(i)/lattice.X).Mul(probe.step).Add(area.Min).Sub(offset)
			s.places = append(s.places, place{poseOf(image.Rectangle{Max: p.size}.Add(corner)).within(area), score})
		}
	}
	for _, i := range s.scored {
		s.scores[i] = 0
	}
	slices.SortFunc(s.places, byScore)
	n := min(usualPlaces, len(s.places))
	for n < min(maxPlaces, len(s.places)) && s.places[n].score >= max(copyScore, s.places[0].score-0.1) {
		n++
	}
	return s.places[:n]
}

func (s *scanner) scanRow(probe *probe, start, stride int) {
	sums, alive := s.sums[start:], s.entrants
	for _, pair := range probe.pairs {
		bright, dark := sums[pair.bright.Y*stride+pair.bright.X:], sums[pair.dark.Y*stride+pair.dark.X:]
		least := int32(pair.margin * faintest * float32(probe.side*probe.side))
		alive = keepBrighter(s.alive, alive, bright, dark, least)
	}
	for _, entry := range alive {
		x := entry >> lifeBits
		gather(s.cells, sums[x:], s.offsets)
		if score := probe.grid.fit(s.cells).score; score >= minScanScore {
			s.scores[start+int(x)] = float32(score)
			s.scored = append(s.scored, int32(start)+x)
		}
	}
}

func (s *scanner) isPeak(i, stride int) bool {
	for _, d := range [...]int{1, stride - 1, stride, stride + 1} {
		if i-d >= 0 && s.scores[i-d] >= s.scores[i] || i+d < len(s.scores) && s.scores[i+d] > s.scores[i] {
			return false
		}
	}
	return true
}

func cellSums(dst []int32, top, bottom []uint32, step, side int) {
	bottom = bottom[:len(top)]
	x := 0
	for i := range dst {
		dst[i] = int32(bottom[x+side] - top[x+side] - bottom[x] + top[x])
		x += step
	}
}

// An entry in a scan is a column, with its remaining lives in the low bits.
const lifeBits = 3

// keepBrighter takes a life from each entry where bright does not exceed dark by
// least, and lists the living in dst. It counts by sign bits, since a branch
// here could not be predicted.
func keepBrighter(dst, entries, bright, dark []int32, least int32) []int32 {
	n := 0
	for _, entry := range entries {
		x := entry >> lifeBits
		entry += (bright[x] - dark[x] - least) >> 31
		dst[n] = entry
		n += int(uint32(-(entry & (1<<lifeBits - 1))) >> 31)
	}
	return dst[:n]
}

func gather(dst []float32, sums, offsets []int32) {
	dst = dst[:len(offsets)]
	for i, offset := range offsets {
		dst[i] = float32(sums[offset])
	}
}
