package vision

import (
	"cmp"
	"image"
	"math"
	"slices"
)

// recheckReach is how far around its box Recheck looks, in pixels.
const recheckReach = 4

// Finder searches frames. The zero value is ready. It keeps its buffers from
// frame to frame, and is for one goroutine.
type Finder struct {
	frame *image.RGBA
	// Most templates share the luma pyramid; other serves the rest in turn.
	luma, other pyramid
	scanner     scanner
	scratch     scratch
	sizes       []image.Point
	places      []place
	tried       []pose
	sightings   []sighting
}

// Look sets the frame that Find and Recheck search. It is not copied: call Look
// again after changing its pixels.
func (f *Finder) Look(frame *image.RGBA) {
	f.frame = frame
	f.luma.rect, f.other.rect, f.scratch.plane.rect = image.Rectangle{}, image.Rectangle{}, image.Rectangle{}
}

// Find searches the frame. Of equally good matches, Box is the first in reading
// order and Twins holds the rest.
func (f *Finder) Find(q Query) Match {
	if f.frame == nil {
		return Match{Refusal: Absent}
	}
	s, best := f.prepare(q), sighting{refusal: Absent}
	for _, size := range f.sizes {
		s.plan = q.Template.plan(size)
		f.survey(s)
		for i, v := range f.sightings {
			if s.elastic && v.refusal == NotRefused {
				// Several sizes are several chances for a look-alike. Judging
				// each place at its nearest size alone, as Recheck will, takes
				// them away.
				f.sightings[i] = f.judgeNear(q, s, v.box())
			}
		}
		if best = f.best(best); best.refusal == NotRefused {
			return f.withTwins(q, best)
		}
	}
	// A shape that is there but veiled is not looked for at other sizes.
	if best.refusal == Absent {
		f.sweep(s, q, best)
		if best = f.best(best); best.refusal == NotRefused {
			// A sweep passes over veiled copies, which must keep their turn.
			s.plan, s.elastic = q.Template.planNear(best.pose), true
			f.survey(s)
			f.sightings = append(f.sightings, best)
			return f.withTwins(q, best)
		}
	}
	return f.match(q, best)
}

// best returns the best of f.sightings and another.
func (f *Finder) best(best sighting) sighting {
	for _, v := range f.sightings {
		if v.beats(best) {
			best = v
		}
	}
	return best
}

// Recheck applies the rules of Find at a box that it gave, and a few pixels
// around. It reads no other part of the frame. The Box of a target that has not
// moved is box itself.
func (f *Finder) Recheck(q Query, box image.Rectangle) Match {
	if f.frame == nil {
		return Match{Refusal: Absent}
	}
	return f.match(q, f.judgeNear(q, f.prepare(q), box))
}

func (f *Finder) judgeNear(q Query, s search, box image.Rectangle) sighting {
	area := s.area.Intersect(box.Inset(-recheckReach))
	if min(box.Dx(), box.Dy()) < minSide/2 || box.Dx() > s.area.Dx() || box.Dy() > s.area.Dy() {
		return sighting{refusal: Absent}
	}
	if s.area, s.plan = area, nil; len(f.sizes) > 0 {
		s.plan = q.Template.plan(slices.MinFunc(f.sizes, func(a, b image.Point) int {
			return cmp.Compare(distance(a, box.Size()), distance(b, box.Size()))
		}))
	}
	if s.plan == nil || s.size != box.Size() && (!s.elastic || s.sized(poseOf(box)) != poseOf(box)) {
		s.plan, s.elastic = q.Template.planNear(poseOf(box)), true
	}
	s.focus(poseOf(box), recheckReach)
	start := s.sized(poseOf(box)).within(area)
	if !s.allows(start) {
		return sighting{refusal: Absent}
	}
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

// prepare returns a search that lacks only its plan, and sets f.sizes to the
// template's likely sizes that fit its area.
func (f *Finder) prepare(q Query) search {
	area, frame := q.Area(f.frame.Rect), f.frame.Rect.Size()
	f.sizes = slices.DeleteFunc(q.appendSizes(f.sizes[:0], frame), func(size image.Point) bool {
		return size.X > area.Dx() || size.Y > area.Dy() || min(size.X, size.Y) < minSide/2
	})
	return search{scratch: &f.scratch, frame: f.frame, area: area, elastic: q.rescaled(frame) || q.zoomed()}
}

// pyramidOf returns a pyramid that covers area: that of an earlier search of
// this frame, if one does.
func (f *Finder) pyramidOf(c channel, area image.Rectangle) *pyramid {
	p := &f.other
	if c == luma() {
		p = &f.luma
	}
	if p.channel != c || !area.In(p.rect) {
		p.reset(f.frame, area, c)
	}
	return p
}

// survey sets f.sightings to the judged places of one search.
func (f *Finder) survey(s search) {
	f.places = f.scanner.scan(f.places[:0], f.pyramidOf(s.template.channel, s.area), s.area, s.probe(), s.probe().mesh, lenient)
	places := likeliest(f.places, usualPlaces)
	stride := strideFor(float64(s.probe().mesh.side()))
	for i, p := range places {
		s.focus(p.pose, 4*stride+recheckReach)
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
			least = max(least, p.score-0.08)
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

func (f *Finder) withTwins(q Query, best sighting) Match {
	copies := slices.DeleteFunc(f.sightings, func(v sighting) bool { return v.refusal == Absent || v != best && v.overlies(best.pose) })
	InReadingOrder(copies, sighting.box)
	copies = slices.CompactFunc(copies, func(a, b sighting) bool { return a.overlies(b.pose) })
	var m Match
	for _, v := range copies {
		if tie := v.ties(best); tie && m.Found {
			m.Twins = append(m.Twins, v.box())
		} else if tie {
			m = f.match(q, v)
		}
	}
	for _, v := range copies {
		if len(copies) > 1 {
			m.Copies = append(m.Copies, Copy{v.box(), v.refusal})
		}
	}
	return m
}
