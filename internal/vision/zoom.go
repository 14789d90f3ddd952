package vision

import (
	"image"
	"math"
	"slices"
)

// The sizes at which a game may draw its UI, beside what its screen's size implies.
const (
	LeastZoom = 0.5
	MostZoom  = 2.0
)

const (
	// zoomSpan is the most steps that a probe for other sizes is wide or high.
	// The wider it is, the more sizes must be tried.
	zoomSpan = 26
	// leastZoomedSide keeps out sizes at which too much looks alike.
	leastZoomedSide = 10
	zoomPlaces      = 6
	// minZoomedScore is the least rough score at which another size is examined.
	minZoomedScore = 0.85
	// pulse is how much a control grows or shrinks to draw the eye.
	pulse = 1.15
	// sameZoom is a difference of size that is only a search's slack.
	sameZoom = 0.02
)

// strict serves the many scans for other sizes, which need not explain a refusal.
var strict = rigour{contrast: 0.55, lives: 2, stretch: 8, score: 0.6, slack: 0.15, peaks: 4}

// makeZoomProbes spans a doubling of size. The same probes serve the next
// doubling, on the next mesh.
func (t *Template) makeZoomProbes() []probe {
	const on mesh = 3
	own := t.Size()
	finest := max(1, 0.9*t.model(own).idealStep())
	// From one to the next, the ends of a probe move by no more than a step.
	count := 1 + int(0.3*min(zoomSpan, float64(max(own.X, own.Y))/finest))
	var probes []probe
	for i := range count {
		m := t.model(zoomed(own, float64(on.step())/(finest*math.Exp2(float64(i)/float64(count)))))
		margin := m.size.Div(on.step()).Sub(image.Pt(zoomSpan, zoomSpan)).Div(2).Mul(on.step())
		probes = append(probes, probeAt(m, on, image.Rectangle{Min: margin, Max: m.size.Sub(margin)}.Intersect(image.Rectangle{Max: m.size})))
	}
	return probes
}

func zoomed(size image.Point, by float64) image.Point {
	return image.Pt(round(float64(size.X)*by), round(float64(size.Y)*by))
}

// sizeNear returns a size within a percent of a multiple of the template's. There
// are few such sizes to plan for, however a target pulses.
func (t *Template) sizeNear(zoom float64) image.Point {
	const perDoubling = 48
	return zoomed(t.Size(), math.Exp2(math.Round(math.Log2(zoom)*perDoubling)/perDoubling))
}

func (t *Template) planNear(p pose) *plan {
	size := t.sizeNear(math.Sqrt(p.w * p.h / float64(t.Size().X*t.Size().Y)))
	return t.plan(image.Pt(max(size.X, minSide/2), max(size.Y, minSide/2)))
}

// sweep sets f.sightings to the judged places of the template at sizes that the
// screen's does not explain. near is the best near miss at those that it does.
func (f *Finder) sweep(s search, q Query, near sighting) {
	least, most := q.zooms(f.frame.Rect.Size())
	py, places, probes := f.pyramidOf(q.Template.channel, s.area), f.places[:0], q.Template.zoomProbes()
	for i := range probes {
		for p, m := &probes[i], mesh(1); m <= coarsest; m++ {
			size := p.size.Mul(m.step()).Div(p.mesh.step())
			if zoom := float64(p.size.X*m.step()) / float64(p.mesh.step()*q.Template.Size().X); zoom > least/1.06 && zoom < most*1.06 && min(size.X, size.Y) >= leastZoomedSide {
				places = f.scanner.scan(places, py, s.area, p, m, strict)
			}
		}
	}
	f.places, f.sightings, f.tried = places, f.sightings[:0], f.tried[:0]
	if len(places) == 0 {
		return
	}
	// A grid fits a pose of any size, so the plan that there is will do.
	if s.zooming = true; s.plan == nil {
		s.plan = q.Template.plan(q.Template.Size())
	}
	best := 0.0
	for _, p := range likeliest(places, 4*zoomPlaces) {
		if slices.ContainsFunc(f.tried, p.overlies) || len(f.tried) >= zoomPlaces && p.score < best-0.05 {
			continue
		}
		f.tried = append(f.tried, p.pose)
		stride := strideFor(p.w / float64(s.rough.size.X))
		s.focus(p.pose, 4*stride+p.w/16)
		rough := s.climb(&s.rough, p.pose, stride, 0.5)
		// An elastic search forgives more, and must not forgive what a rigid one has refused.
		if rough.score < minZoomedScore || rough.overlies(near.pose) && math.Abs(rough.w/near.w-1) < sameZoom {
			continue
		}
		sized := s
		if sized.plan, sized.zooming, sized.elastic = q.Template.planNear(rough.pose), false, true; sized.allows(rough.pose) {
			f.sightings = append(f.sightings, sized.judge(rough))
			if f.sightings[len(f.sightings)-1].refusal == NotRefused {
				best = max(best, p.score)
			}
		}
		if best == 0 && len(f.tried) >= zoomPlaces {
			break
		}
	}
}

// overlies reports whether two poses are one place, at about one size.
func (p pose) overlies(q pose) bool {
	return math.Abs(p.x+p.w/2-q.x-q.w/2) < p.w/8 && math.Abs(p.y+p.h/2-q.y-q.h/2) < p.h/4 && math.Abs(p.w-q.w) < p.w/6
}
