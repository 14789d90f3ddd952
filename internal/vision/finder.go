package vision

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"
)

// recheckReach is how far around its box Recheck looks, in pixels.
const recheckReach = 4

// Finder searches frames. The zero value is ready. It keeps its buffers from
// frame to frame, and is for one goroutine.
type Finder struct {
	frame *image.RGBA
	// Most templates share the luma plane; other serves the rest in turn, and
	// local serves Recheck.
	luma, other, local plane
	scanner            scanner
	scratch            scratch
	sizes              []image.Point
	sightings          []sighting
}

// Look sets the frame that Find and Recheck search. It is not copied: call Look
// again after changing its pixels.
func (f *Finder) Look(frame *image.RGBA) {
	f.frame = frame
	f.luma.rect, f.other.rect = image.Rectangle{}, image.Rectangle{}
}

// Find searches the frame. Of equally good matches, Box is the first in reading
// order and Twins holds the rest.
func (f *Finder) Find(q Query) Match {
	area, ok := f.prepare(q)
	if !ok {
		return unfit(q, area)
	}
	s := f.search(q, f.shared(q.Template.channel, area), area)
	best := sighting{refusal: Absent}
	for _, size := range f.sizes {
		s.plan = q.Template.plan(size)
		f.survey(s)
		for i, v := range f.sightings {
			if s.elastic && v.refusal == NotRefused {
				// Several sizes are several chances for a look-alike. Judging
				// each place at its nearest size alone, as Recheck will, takes
				// them away.
				v = f.judgeNear(q, area, v.box())
				f.sightings[i] = v
			}
			if v.beats(best) {
				best = v
			}
		}
		if best.refusal == NotRefused {
			return f.withTwins(best)
		}
	}
	return best.match(best.box())
}

// Recheck applies the rules of Find at a box that it gave, and a few pixels
// around. It reads no other part of the frame. The Box of a target that has not
// moved is box itself.
func (f *Finder) Recheck(q Query, box image.Rectangle) Match {
	area, ok := f.prepare(q)
	if !ok {
		return unfit(q, area)
	}
	v := f.judgeNear(q, area, box)
	return v.match(v.box())
}

func (f *Finder) judgeNear(q Query, area, box image.Rectangle) sighting {
	size := slices.MinFunc(f.sizes, func(a, b image.Point) int {
		return cmp.Compare(distance(a, box.Size()), distance(b, box.Size()))
	})
	area = area.Intersect(box.Inset(-recheckReach))
	s := f.search(q, &f.local, area)
	s.plan = q.Template.plan(size)
	start := s.sized(poseOf(box)).within(area)
	if !s.allows(start) {
		return sighting{refusal: Absent}
	}
	f.local.build(f.frame, area, q.Template.channel)
	v := s.judge(place{start, s.fitAt(&s.rough, start).score})
	if v.refusal == Absent {
		if moved := s.climb(&s.rough, start, 2, 1); moved.pose != start {
			v = s.judge(moved)
		}
	}
	// Between two pixels, the same picture could round either way.
	if math.Abs(v.x-start.x) <= 0.75 && math.Abs(v.y-start.y) <= 0.75 {
		v.pose = start
	}
	return v
}

// prepare returns the area to search, sets f.sizes to the template's likely
// sizes that fit in it, and reports whether there are any.
func (f *Finder) prepare(q Query) (image.Rectangle, bool) {
	if f.frame == nil {
		return image.Rectangle{}, false
	}
	area := q.area(f.frame.Rect)
	f.sizes = slices.DeleteFunc(q.appendSizes(f.sizes[:0], f.frame.Rect.Size()), func(size image.Point) bool {
		return size.X > area.Dx() || size.Y > area.Dy() || min(size.X, size.Y) < minSide/2
	})
	return area, len(f.sizes) > 0
}

func unfit(q Query, area image.Rectangle) Match {
	size := q.Template.Size()
	return Match{Refusal: Absent, Detail: fmt.Sprintf("its %dx%d image does not fit the %dx%d area searched", size.X, size.Y, area.Dx(), area.Dy())}
}

func (f *Finder) search(q Query, p *plane, area image.Rectangle) search {
	return search{scratch: &f.scratch, frame: f.frame, plane: p, area: area, elastic: q.rescaled(f.frame.Rect.Size())}
}

// shared returns a plane that covers area, building it only if no earlier
// search of this frame has.
func (f *Finder) shared(c channel, area image.Rectangle) *plane {
	p := &f.other
	if c == luma() {
		p = &f.luma
	}
	if p.channel != c || !area.In(p.rect) {
		p.build(f.frame, area, c)
	}
	return p
}

// survey sets f.sightings to the judged places of one search.
func (f *Finder) survey(s search) {
	places := f.scanner.scan(s.plane, s.area, s.plan)
	// A power of two, so that halving keeps to whole pixels.
	stride := float64(int(1) << (bits.Len(uint(max(1, s.probe.step/3))) - 1))
	for i, p := range places {
		places[i] = s.climb(&s.rough, p.pose, stride, 1)
	}
	slices.SortFunc(places, byScore)
	f.sightings = f.sightings[:0]
	// A place this far behind a better one is not the same picture.
	least := minScore
	for i, p := range places {
		if i > 0 && p.score < least {
			break
		}
		if slices.ContainsFunc(f.sightings, func(v sighting) bool { return v.covers(p.pose) }) {
			continue
		}
		v := s.judge(p)
		f.sightings = append(f.sightings, v)
		if v.refusal == NotRefused {
			least = max(least, p.score-0.05)
		} else {
			least = max(least, p.score-0.12)
		}
	}
}

// covers reports whether p needs no judging beside v: it is the same place, or
// lies mostly over a match.
func (v sighting) covers(p pose) bool {
	dx, dy := math.Abs(v.x-p.x), math.Abs(v.y-p.y)
	return dx <= 1 && dy <= 1 || v.refusal == NotRefused && dx < v.w/2 && dy < v.h/2
}

func (f *Finder) withTwins(best sighting) Match {
	equal := slices.DeleteFunc(f.sightings, func(v sighting) bool { return !v.ties(best) })
	// Places less than half their height apart are on one line.
	slices.SortFunc(equal, func(a, b sighting) int { return cmp.Compare(a.y, b.y) })
	for rest := equal; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].y-rest[0].y < best.h/2 {
			n++
		}
		slices.SortFunc(rest[:n], func(a, b sighting) int { return cmp.Compare(a.x, b.x) })
		rest = rest[n:]
	}
	m := equal[0].match(equal[0].box())
	for _, v := range equal[1:] {
		m.Twins = append(m.Twins, v.box())
	}
	if len(m.Twins) > 0 {
		m.Detail += fmt.Sprintf(", the first of %d equal matches", len(equal))
	}
	return m
}
