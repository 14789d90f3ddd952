package vision

import (
	"image"
	"math"
)

const (
	// minScore is the least correlation at which a shape is examined at all.
	minScore = 0.75
	// exactScore differs from 1 by rounding alone.
	exactScore = 0.99999
)

// A sighting is a place that has been judged.
type sighting struct {
	place
	refusal  Refusal
	misfit   misfit
	tone     tone
	distance float64
}

// judge aligns a place finely, and applies every rule to it.
func (s search) judge(rough place) sighting {
	if rough.score < minScore {
		return sighting{place: rough, refusal: Absent}
	}
	s.focus(rough.pose, recheckReach)
	v := sighting{place: s.climb(s.fine(), rough.pose, 2, 0.25), refusal: Absent}
	var full fit
	v.misfit, full = s.misfitAt(v.pose)
	v.score, v.distance = full.score, s.full.distance(full)
	// A change of colour also changes the relative strength of edges, so a
	// veiled shape is allowed more.
	const veiledExcess = 2
	excess := v.misfit.excess()
	if v.score < minScore || excess > veiledExcess {
		return v
	}
	v.tone = s.toneAt(v.pose)
	if refusal := v.tone.refusal(); refusal != NotRefused || excess <= 1 {
		v.refusal = refusal
	}
	return v
}

// beats orders sightings: matches, then veiled shapes, then near misses.
func (v sighting) beats(other sighting) bool {
	switch {
	case (v.refusal == NotRefused) != (other.refusal == NotRefused):
		return v.refusal == NotRefused
	case (v.refusal == Absent) != (other.refusal == Absent):
		return other.refusal == Absent
	case v.refusal == Absent:
		return v.score > other.score
	default:
		return v.misfit.worst+v.distance < other.misfit.worst+other.distance
	}
}

// ties reports whether v is a match that cannot be told from the best one.
func (v sighting) ties(best sighting) bool {
	return v.refusal == NotRefused && v.misfit.worst <= 0.04+2*best.misfit.worst && v.distance <= 0.05+2*best.distance
}

func (f *Finder) match(q Query, v sighting) Match {
	m := Match{Found: v.refusal == NotRefused, Score: max(0, min(1, v.score)), Refusal: v.refusal, tone: v.tone}
	if own := q.Template.Size(); m.Score > 0 {
		m.Box, m.Zoom = v.box(), math.Sqrt(v.w*v.h/float64(own.X*own.Y))/q.Fit(f.frame.Rect.Size())
	} else if len(f.sizes) == 0 {
		m.unfit = [2]image.Point{own, q.Area(f.frame.Rect).Size()}
	}
	return m
}
