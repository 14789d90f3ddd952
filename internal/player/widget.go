package player

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
	"midwatch/internal/vision"
)

// byWidget looks for a target's widget. It reports false if the game has none, so that other ways may be tried.
func (p *Player) byWidget(t *suite.Target) (m match, exists bool) {
	c := &p.chart
	area := vision.Query{Screen: cmp.Or(t.Screen, p.screen), Region: t.Region}.Area(p.sight.frame.Rect)
	all := c.Found[t.Widget]
	var barred []device.Widget // the drawn ones first
	var copies []vision.Copy
	for _, w := range verdict.Drawn(all) {
		box := c.layout.Box(w.Area, c.viewport)
		box = box.Union(image.Rectangle{Min: box.Min, Max: box.Min.Add(image.Pt(1, 1))})
		if !centre(box).In(area) {
			continue
		}
		one := vision.Copy{Box: box}
		if w.Reach != device.Reachable {
			one.Refusal, barred = vision.Dimmed, append(barred, w)
			m.barriers = append(m.barriers, barrier{box, verdict.Barrier(w)})
		}
		copies = append(copies, one)
	}
	vision.InReadingOrder(copies, func(c vision.Copy) image.Rectangle { return c.Box })
	m.told = c.At
	for _, one := range copies {
		switch {
		case one.Refusal != vision.NotRefused:
		case m.Found:
			m.Twins = append(m.Twins, one.Box)
		default:
			m.Found, m.Box, m.Score, m.Copies = true, one.Box, 1, copies
			m.said = fmt.Sprintf("its widget %s is at %d,%d", t.Widget, one.Box.Min.X, one.Box.Min.Y)
		}
	}
	undrawn := slices.IndexFunc(all, func(w device.Widget) bool { return w.Reach == device.Hidden || w.Reach == device.OffScreen })
	switch {
	case m.Found, len(all) == 0:
	case len(barred) > 0:
		m.Refusal, m.barred = vision.Dimmed, verdict.Barrier(barred[0])
	case undrawn >= 0:
		m.Refusal, m.barred = vision.Absent, verdict.Barrier(all[undrawn])
	default:
		m.Refusal, m.said = vision.Absent, fmt.Sprintf("its widget %s shows only outside its region", t.Widget)
	}
	if m.barred != "" {
		m.said = fmt.Sprintf("its widget %s is %s", t.Widget, m.barred)
	}
	c.count(t.Widget, m.Found, m.barred)
	return m, len(all) > 0
}

// A barrier is what keeps the copy of a widget in one place out of reach.
type barrier struct {
	box  image.Rectangle
	what string
}

func (c *chart) tally(path device.WidgetPath) *event.Sought {
	if c.sought[path] == nil {
		c.sought[path] = &event.Sought{Path: string(path)}
	}
	return c.sought[path]
}

func (c *chart) count(path device.WidgetPath, reached bool, barrier string) {
	s := c.tally(path)
	if s.Looks++; reached {
		s.Reached++
	}
	s.Barrier = cmp.Or(barrier, s.Barrier)
}

// need notes that a step cannot go on without the target.
func (p *Player) need(t *suite.Target) {
	for _, path := range p.widgetsOf(t) {
		p.chart.tally(path).Needed = true
	}
}

// Sought returns how the looks for each widget have gone since it was last called.
func (p *Player) Sought() (all []event.Sought) {
	for _, path := range slices.Sorted(maps.Keys(p.chart.sought)) {
		all = append(all, *p.chart.sought[path])
	}
	clear(p.chart.sought)
	return all
}

// Follow reads a widget until enough says so or the time has come. The last reading is a fresh one.
func (p *Player) Follow(ctx context.Context, path device.WidgetPath, until time.Time, enough func(verdict.Reading) bool) error {
	c, start := &p.chart, time.Now()
	c.tally(path).Needed, c.held = true, image.Rectangle{}
	_, err := p.watch(ctx, until, func() (bool, time.Duration) {
		age := p.slowAsk()
		if c.asked.Before(start) || !p.sight.at.Before(until) {
			age = 0
		}
		if !p.consult(ctx, []device.WidgetPath{path}, age) {
			return false, 0
		}
		all := c.Found[path]
		if drawn := len(verdict.Drawn(all)) > 0; drawn || len(all) == 0 {
			c.count(path, drawn, "")
		} else {
			c.count(path, false, verdict.Barrier(all[0]))
		}
		return enough(c.Reading), 0
	})
	return err
}

// hidden explains a target whose widget exists, and is out of reach (rule 8).
func hidden(t *suite.Target, m match, limit time.Duration) *verdict.Finding {
	f := verdict.Findingf(event.TargetHidden, "Target %s was out of reach after %v: %s. It needs a route, not a mapping: add the steps that bring it within reach.",
		t.Name, limit, m.detail())
	f.Proof = event.ScreenProof
	return f
}

// namesakes is the advice for a widget that does not exist. It asks for those with the same last name.
func (p *Player) namesakes(ctx context.Context, missing device.WidgetPath) string {
	const most = 3
	var paths []string
	if name := device.WidgetPath(path.Base(string(missing))); name != missing && name != "*" && p.Peek(ctx) {
		reading, _ := p.Ask(ctx, name) // advice can do without
		all := reading.Found[name]
		for _, w := range all[:min(len(all), most)] {
			paths = append(paths, string(w.Path))
		}
	}
	if len(paths) == 0 {
		return "Look up its path with `midwatch widgets`."
	}
	return "The game has " + strings.Join(paths, ", ") + "; mend the path if that is meant."
}
