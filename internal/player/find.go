package player

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
	"midwatch/internal/vision"
	"midwatch/internal/vision/ocr"
)

// A match is the answer to a look for a target, by whichever of its ways.
type match struct {
	vision.Match
	said string // what was seen, where the search itself cannot tell

	// These are set if it was the target's widget that decided.
	told     time.Time // when the bridge answered
	barred   string    // what keeps it out of reach, if anything does
	barriers []barrier
}

func (m match) detail() string { return cmp.Or(m.said, m.Detail()) }

func (m match) in(box image.Rectangle) match {
	m.Box = box
	return m
}

// named reports whether the match is the bridge's word, and not the picture's.
func (m match) named() bool { return !m.told.IsZero() }

// single reports whether the match can be acted on.
func (m match) single() bool { return m.Found && len(m.Twins) == 0 }

// A gaze says how to look for a target.
type gaze struct {
	reach vision.Reach
	// any one place will do, so twins need not be looked for.
	any bool
	// landmark is set for a target that is only measured from. Like one of which any
	// place will do, it is not acted on, so its text may be a part of a line.
	landmark bool
	// last is where it was a moment ago, if that is known.
	last image.Rectangle
}

// overdue widens a search that began at start, as its time runs out. Any sooner,
// a heading could be taken for a button that is only late.
func (p *Player) overdue(start time.Time, within time.Duration) vision.Reach {
	return time.Since(start) > min(p.limits.Find, within)*3/4
}

// find looks for a target in the latest frame.
func (p *Player) find(ctx context.Context, t *suite.Target, g gaze) (m match) {
	if paths := p.widgetsOf(t); len(paths) > 0 {
		age := p.slowAsk()
		if acts := !g.any && !g.landmark; acts && slices.ContainsFunc(p.chart.Found[t.Widget], func(w device.Widget) bool { return w.Reach == device.Reachable }) {
			age = min(age, trustedToTap)
		}
		if failed := p.chart.failed; !p.consult(ctx, paths, age) {
			if !p.chart.refuses() || !t.VisibleWith(false) {
				return absent("the bridge did not answer")
			}
			p.chart.failed = failed // the picture will tell
		}
	}
	return p.choose(ctx, t, g)
}

// choose picks among the places in which a target shows.
func (p *Player) choose(ctx context.Context, t *suite.Target, g gaze) (m match) {
	defer p.book(verdict.Search, time.Now())
	defer func() { p.met[t] = p.met[t] || m.Found }()
	if t.Index == 0 && t.Near == nil {
		return p.search(ctx, t, g)
	}
	m = p.search(ctx, t, gaze{reach: g.reach, landmark: g.any || g.landmark})
	if !m.Found {
		return m
	}
	told := m.told
	defer func() { m.told = told }()
	// A greyed copy keeps its turn, or its neighbour would be pressed for it.
	copies := m.copies()
	if t.Near == nil {
		i := t.Index - 1
		if t.Index < 0 {
			i = len(copies) + t.Index
		}
		if i < 0 || i >= len(copies) {
			return absent("it shows only %d times, and its index is %d", len(copies), t.Index)
		}
		return m.at(copies[i])
	}
	mark := p.choose(ctx, t.Near, gaze{reach: g.reach, landmark: true})
	switch {
	case !mark.Found:
		m = absent("it is to be near %s, which was not found: %s", t.Near.Name, mark.detail())
		m.barred = mark.barred
		return m
	case len(mark.Twins) > 0:
		return absent("it is to be near %s, which shows in %d places", t.Near.Name, len(mark.Twins)+1)
	}
	return p.beside(t, m, mark.Box)
}

func absent(format string, args ...any) match {
	return match{Match: vision.Match{Refusal: vision.Absent}, said: fmt.Sprintf(format, args...)}
}

// search tries a target's widget and, only if the game has none, the picture.
func (p *Player) search(ctx context.Context, t *suite.Target, g gaze) match {
	if t.Widget == "" || p.chart.locator == nil || p.chart.refuses() {
		return p.scan(ctx, t, g)
	}
	m, exists := p.byWidget(t)
	if exists {
		return m
	}
	none := "the game has no widget " + string(t.Widget)
	if !t.Pictured() {
		return absent("%s", none)
	}
	if m = p.scan(ctx, t, g); !m.Found {
		m.said = none + "; in the picture, " + m.detail()
	}
	return m
}

// scan tries a target's images in turn, and then its text.
func (p *Player) scan(ctx context.Context, t *suite.Target, g gaze) (best match) {
	scout, screen := &p.sight.scout, cmp.Or(t.Screen, p.screen)
	for i, picture := range t.Images {
		q := vision.Query{Template: picture.Template, Screen: screen, Region: t.Region}
		if m := scout.Recheck(q, g.last); m.Found {
			return match{Match: m}
		}
		look := scout.Find
		if g.any {
			look = scout.Spot
		}
		switch m := (match{Match: look(q, g.reach)}); {
		case m.Found && g.any:
			return m
		case m.Found && best.Found:
			best = best.with(m.copies()...)
		case m.Found, i == 0, !best.Found && (m.Veiled() && !best.Veiled() || m.Veiled() == best.Veiled() && m.Score > best.Score):
			best = m
		}
	}
	if best.Found {
		p.lettered[t] = false
		return best
	}
	// Reading is slow, and cannot tell a greyed label as an image can.
	if t.Text == "" || len(t.Images) > 0 && (best.Veiled() || g.reach == vision.Usual && !p.lettered[t]) {
		return best
	}
	read := p.read(ctx, ocr.Query{
		Text: t.Text, Language: t.Language, Area: vision.Query{Screen: screen, Region: t.Region}.Area(p.sight.frame.Rect), Part: g.any || g.landmark,
	})
	if p.lettered[t] = p.lettered[t] || read.Found; !read.Found && len(t.Images) > 0 {
		read.said = "as an image, " + best.detail() + "; as text, " + read.said
	}
	return read
}

func (p *Player) read(ctx context.Context, q ocr.Query) match {
	ctx, cancel := context.WithTimeout(ctx, p.limits.Find)
	defer cancel()
	read, err := p.sight.reader.Find(ctx, &p.sight.frame, q)
	if err != nil {
		p.sight.unread = err
		return absent("the screen could not be read: %v", err)
	}
	m := match{Match: vision.Match{Found: read.Found, Box: read.Box, Score: read.Score}, said: read.Detail}
	if read.Veiled {
		m.Refusal = vision.Dimmed
	} else if !read.Found {
		m.Refusal = vision.Absent
	}
	for i, box := range slices.Concat(read.Twins, read.Dimmed) {
		c := vision.Copy{Box: box}
		if i >= len(read.Twins) {
			c.Refusal = vision.Dimmed
		}
		m = m.with(c)
	}
	return m
}

// Shows reports whether the target is in the latest frame.
func (p *Player) Shows(ctx context.Context, t *suite.Target) bool {
	return p.find(ctx, t, gaze{any: true}).Found
}

// Veiled reports whether the target is in the latest frame, but dimmed or greyed.
func (p *Player) Veiled(ctx context.Context, t *suite.Target) bool {
	return p.find(ctx, t, gaze{any: true}).Veiled()
}

// aim returns where input goes for a target that has been found.
func (p *Player) aim(t *suite.Target, m match) image.Point {
	return p.inFrame(centre(m.Box).Add(times(t.Offset, p.scaleOf(t, m))))
}

// scaleOf is how much larger a match is drawn than its target was taken.
func (p *Player) scaleOf(t *suite.Target, m match) float64 {
	return vision.Query{Screen: cmp.Or(t.Screen, p.screen)}.Fit(p.Size()) * cmp.Or(m.Zoom, 1)
}

func times(d image.Point, by float64) image.Point {
	return image.Pt(int(float64(d.X)*by), int(float64(d.Y)*by))
}
