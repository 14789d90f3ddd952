package ocr

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"midwatch/internal/vision"
)

const (
	legible = 0.6 // the confidence of a reading that is more than noise
	near    = 0.5 // the likeness that earns a line a second look
	misread = 0.7 // the likeness of a line that may well be the label, misread
)

// A sighting is the label, or the likest thing to it, on one line.
type sighting struct {
	fit
	line    *line
	box     image.Rectangle
	read    string // the whole line
	settled bool   // other styles would add nothing
}

func (s sighting) exact() bool { return s.equal && s.whole }

func (m *memory) sightAll(lines []*line, want label, area image.Rectangle) (seen []sighting) {
	for _, l := range lines {
		seen = append(seen, m.sight(l, want, area)...)
	}
	return seen
}

// sight weighs all that a line has been read as. Readings that equal the label
// must outweigh those that agree on something else, or else trying several
// styles would turn an 8 into a 3 in the end.
func (m *memory) sight(l *line, want label, area image.Rectangle) []sighting {
	var best []sighting
	var support float64
	rivals := map[string]float64{}
	readings, votes := 0, 0
	// Numbers and short words have no spelling to betray a misreading.
	risky := hasDigit(want.text) || len(want.long) < 3
	for _, s := range styles() {
		words, ok := m.recall(view{l, s})
		if !ok {
			continue
		}
		readings++
		var seen []sighting
		for _, f := range want.fit(words) {
			if box := l.place(f.words); centre(box).In(area) {
				seen = append(seen, sighting{fit: f, line: l, box: box, read: quote(words)})
			}
		}
		if seen == nil {
			continue
		}
		if f := seen[0]; f.equal {
			support += max(f.confidence, 0.3)
			votes++
		} else if f.confidence >= sure || risky && f.confidence > legible {
			rivals[fold(quote(f.words))] += f.confidence
		}
		if best == nil || better(seen[0], best[0]) < 0 {
			best = seen
		}
	}
	for i := range best {
		s := &best[i]
		plain := s.equal && s.likeness == 1 && s.confidence >= sure && !risky
		s.settled = readings == len(styles()) || plain || s.likeness < near
		s.equal = s.equal && (plain || votes >= 2 || s.likeness == 1 && len(want.long) >= longWord && !risky)
		s.equal = s.equal && (!risky || support >= 2)
		for _, rival := range rivals {
			s.equal = s.equal && support > rival && (!risky || support > 3*rival)
		}
	}
	return best
}

func better(a, b sighting) int {
	rank := func(s sighting) float64 {
		if s.equal {
			return 1 + s.likeness
		}
		return s.likeness
	}
	return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(b.confidence, a.confidence))
}

// partOf reports whether s is a line that lost some letters, which another
// cut kept: the "Level 3" of "Level 30".
func (s sighting) partOf(o sighting) bool {
	part, all := fold(s.read), fold(o.read)
	return s.box.Overlaps(o.box) && o.confidence > legible && len(all) > len(part) && strings.Contains(all, part) &&
		o.line.box.Dx() > s.line.box.Dx()+s.line.box.Dy()/3
}

// choose turns sightings into the answer.
func choose(seen []sighting, part bool, veiled func(sighting) bool) Match {
	if len(seen) == 0 {
		return Match{Detail: "no text was read there"}
	}
	seen = slices.DeleteFunc(slices.Clone(seen), func(s sighting) bool { return slices.ContainsFunc(seen, s.partOf) })
	slices.SortStableFunc(seen, better)
	// A line of its own decides even when it is dimmed or not quite legible:
	// an unclear "Settings" is no reason to tap "AI Settings".
	own := func(s sighting) bool {
		return s.whole && (s.equal || s.likeness >= misread && s.confidence < sure &&
			!slices.ContainsFunc(seen, func(o sighting) bool { return o.equal && o.box.Overlaps(s.box) }))
	}
	if slices.ContainsFunc(seen, own) {
		seen = slices.DeleteFunc(slices.Clone(seen), func(s sighting) bool { return !own(s) })
	}
	var places, boxes []image.Rectangle // all, and those not veiled
	var lit sighting
	for _, s := range seen {
		if s.equal && !slices.ContainsFunc(places, centre(s.box).In) {
			if places = append(places, s.box); veiled(s) {
				continue
			}
			if boxes = append(boxes, s.box); len(boxes) == 1 {
				lit = s
			}
		}
	}
	if boxes == nil {
		s := seen[0]
		m := Match{Box: s.box, Score: s.likeness, Veiled: s.equal}
		if m.Detail = fmt.Sprintf("best near miss at %s, which reads %q", corner(s.box), s.read); s.equal {
			m.Detail = "there but dimmed, at " + corner(s.box)
		} else if s.likeness == 1 {
			m.Detail += ", but not surely"
		}
		return m
	}
	if !lit.whole && !part {
		return Match{Box: lit.box, Score: lit.likeness, Detail: fmt.Sprintf("it is only a part of %q, at %s", lit.read, corner(lit.box))}
	}
	vision.InReadingOrder(boxes, func(r image.Rectangle) image.Rectangle { return r })
	m := Match{Found: true, Box: boxes[0], Score: lit.likeness, Detail: "found at " + corner(boxes[0])}
	m.Dimmed = slices.DeleteFunc(places, func(r image.Rectangle) bool { return slices.Contains(boxes, r) })
	if len(boxes) > 1 {
		m.Twins = boxes[1:]
		m.Detail += fmt.Sprintf(", the first of %d equal matches", len(boxes))
	} else if !lit.whole {
		m.Detail += fmt.Sprintf(", within %q", lit.read)
	}
	return m
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }
func corner(r image.Rectangle) string      { return fmt.Sprintf("%d,%d", r.Min.X, r.Min.Y) }
