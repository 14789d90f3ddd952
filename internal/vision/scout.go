package vision

import (
	"hash/maphash"
	"image"
)

// A Scout is a [Finder] for one device. It remembers where each target was, and
// how large the device draws its UI. The zero value is ready.
type Scout struct {
	finder Finder
	serial int // of the frame
	zoom   float64
	odd    *memo // the last target found, if it was at another size
	seed   maphash.Seed
	memos  map[Query]*memo
}

// A memo is what is known of one query.
type memo struct {
	last   Match  // the latest that was found
	pixels uint64 // a hash of its box then

	searched int // the frame of which answer is the whole search
	wide     bool
	answer   Match
}

// A Reach says at which sizes a target is looked for.
type Reach bool

const (
	// Usual is the device's size, and any other at which it has been found. The
	// same picture at another size may be another thing, such as a heading.
	Usual Reach = false
	// Wide is every size.
	Wide Reach = true
)

// Look sets the frame; see [Finder.Look].
func (s *Scout) Look(frame *image.RGBA) {
	s.serial++
	s.finder.Look(frame)
}

func (s *Scout) memo(q Query) *memo {
	if s.memos == nil {
		s.memos, s.seed = map[Query]*memo{}, maphash.MakeSeed()
	}
	if s.memos[q] == nil {
		s.memos[q] = new(memo)
	}
	return s.memos[q]
}

// Find searches the whole of the query's area, once a frame.
func (s *Scout) Find(q Query, reach Reach) Match {
	m := s.memo(q)
	if m.searched == s.serial && (m.wide || m.answer.Found || reach == Usual) {
		return m.answer
	}
	// The device's size comes first, whatever this target was once taken for.
	q.Zoom, m.searched, m.wide = s.zoom, s.serial, reach == Wide
	m.answer = s.finder.Find(q)
	if own := m.last.Zoom; m.answer.Refusal == Absent && s.zoom != 0 && (m.wide || own != 0 && !alike(own, s.zoom)) {
		if q.Zoom = own; m.wide {
			q.Zoom = 0
		}
		m.answer = s.finder.Find(q)
	}
	if m.answer.Found {
		s.remember(m, m.answer)
		s.learn(m)
	}
	return m.answer
}

func alike(a, b float64) bool { return a < b*pulse && b < a*pulse }

// learn takes the first size found for the device's, and another only once two
// targets in a row have had it.
func (s *Scout) learn(m *memo) {
	switch zoom := m.last.Zoom; {
	case s.zoom == 0, s.odd != nil && s.odd != m && alike(zoom, s.odd.last.Zoom):
		s.zoom, s.odd = zoom, nil
	case alike(zoom, s.zoom):
		s.odd = nil
	default:
		s.odd = m
	}
}

// Spot is Find for when any one place will do. It tries the last place first,
// and then tells of no twins.
func (s *Scout) Spot(q Query, reach Reach) Match {
	if match := s.Recheck(q, s.memo(q).last.Box); match.Found {
		return match
	}
	return s.Find(q, reach)
}

// Recheck is [Finder.Recheck]. A box whose pixels are as they were needs no judging.
func (s *Scout) Recheck(q Query, box image.Rectangle) Match {
	m := s.memo(q)
	if box.Empty() || s.finder.frame == nil || !box.In(s.finder.frame.Rect) {
		return Match{Refusal: Absent}
	}
	if box == m.last.Box && s.hash(box) == m.pixels {
		return m.last
	}
	match := s.finder.Recheck(q, box)
	if match.Found {
		s.remember(m, match)
	}
	return match
}

func (s *Scout) remember(m *memo, match Match) {
	m.last, m.pixels = match, s.hash(match.Box)
	m.last.Twins, m.last.Copies = nil, nil
}

func (s *Scout) hash(box image.Rectangle) (sum uint64) {
	frame := s.finder.frame
	box = box.Intersect(frame.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		sum = sum*31 + maphash.Bytes(s.seed, frame.Pix[frame.PixOffset(box.Min.X, y):][:4*box.Dx()])
	}
	return sum
}
