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
	// Usual is the size at which it, or else another target, was last found. The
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
	if q.Zoom = s.zoom; m.last.Found {
		q.Zoom = m.last.Zoom
	}
	if m.wide = reach == Wide; m.wide {
		q.Zoom = 0
	}
	m.answer, m.searched = s.finder.Find(q), s.serial
	if m.answer.Found {
		s.zoom = m.answer.Zoom
		s.remember(m, m.answer)
	}
	return m.answer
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
