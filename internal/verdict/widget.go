package verdict

import (
	"fmt"
	"slices"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/suite"
)

// This file judges an expect that reads a widget, and not the log (rule 9).

// A Reading is a bridge's answer: for each path asked, the widgets that it names.
type Reading struct {
	At    time.Time // when it came
	Found map[device.WidgetPath][]device.Widget
}

// A gauge follows the widget of one claim.
type gauge struct {
	stale   []string        // matching texts from before the input, until something else is seen
	last    []device.Widget // as last read
	met     time.Time
	valued  bool // it sets or checks variables, so its text must come to rest
	rest    Steadiness
	stirred bool   // it has been read in a matching state that is new
	doubt   string // why that state proves nothing
}

// Drawn returns the widgets that are on the screen, though perhaps under another.
func Drawn(all []device.Widget) []device.Widget {
	return slices.DeleteFunc(slices.Clone(all), func(w device.Widget) bool {
		return w.Reach != device.Reachable && w.Reach != device.Covered && w.Reach != device.Disabled
	})
}

// Barrier says what keeps a widget out of reach, such as "hidden by /Main/Hud".
func Barrier(w device.Widget) string {
	switch {
	case w.Reach == device.OffScreen:
		return "off screen"
	case w.By == "" || w.By == w.Path:
		return string(w.Reach)
	}
	return fmt.Sprintf("%s by %s", w.Reach, w.By)
}

// fitting returns the texts of the drawn widgets that are as expected.
func fitting(want *suite.WidgetState, all []device.Widget) (texts []string) {
	for _, w := range Drawn(all) {
		if want.Text == nil {
			texts = append(texts, "")
		} else if want.Text.MatchString(w.Text) {
			texts = append(texts, w.Text)
		}
	}
	return texts
}

// Before notes how the widgets stood just ahead of the window's input.
func (l *Ledger) Before(r Reading) { l.window.before = r }

// gauge starts to follow a widget. What stood before the case's own input is not that input's doing.
func (l *Ledger) gauge(e suite.Expect) *gauge {
	valued := e.Check != nil || len(l.variables.suite.Sets(e)) > 0
	if l.window.opener != l.turn || l.turn.Route || e.Since != suite.SinceWindow {
		return &gauge{valued: valued}
	}
	return &gauge{valued: valued, stale: fitting(e.Widget, l.window.before.Found[e.Widget.Path])}
}

// Read shows a reading to the window's claims.
func (l *Ledger) Read(r Reading) {
	for _, c := range l.window.claims {
		if c.gauge == nil || c.gauge.stirred || r.At.Before(c.window.at) {
			continue
		}
		g := c.gauge
		all, asked := r.Found[c.expect.Widget.Path]
		if !asked {
			continue
		}
		g.last = all
		texts := fitting(c.expect.Widget, all)
		if len(texts) == 0 {
			g.stale = nil
		}
		at, moving := r.At, false
		if g.valued {
			moving = !g.rest.Steady(Drawn(all), r.At)
			at = g.rest.since
			if len(g.stale) > 0 && len(texts) == 1 && !slices.Contains(g.stale, texts[0]) {
				g.stale = nil
			}
		}
		if moving || len(texts) == 0 || len(Drawn(all)) > 1 || Drawn(all)[0].Reach == device.Covered || slices.Contains(g.stale, texts[0]) {
			continue
		}
		switch g.stirred = true; {
		case l.ceded != nil || l.meddled:
			g.doubt = "only after Back had been pressed, which may have brought it about. Close that popup with a tap"
		case at.After(c.due):
			g.doubt = fmt.Sprintf("only when it was read %v after its deadline. Put this expect ahead of slower steps, or give it longer", prose.Brief(at.Sub(c.due)))
		default:
			g.met = at
		}
	}
}

// Standing reports whether the claim's widget still reads as it did before the input, and as expected.
func (c *Claim) Standing() bool { return c.gauge != nil && !c.gauge.stirred && len(c.gauge.stale) > 0 }

// Settling reports whether the claim's widget shows a new value, which has yet to come to rest.
func (c *Claim) Settling() bool {
	g := c.gauge
	return g != nil && g.valued && !g.stirred && len(g.stale) == 0 && len(fitting(c.expect.Widget, g.last)) > 0
}

// Checks reports whether the claim has a check.
func (c *Claim) Checks() bool { return c.expect.Check != nil }

// JudgeWidget rules on a claim whose widget will not be read again.
func (l *Ledger) JudgeWidget(c *Claim) Ruling {
	t, g := l.turn, c.gauge
	drawn := Drawn(g.last)
	fits := len(drawn) == 1 && len(fitting(c.expect.Widget, drawn)) == 1
	if l.variables.unset(c.expect); g.valued && fits && g.doubt == "" && (g.stirred || c.window.guessed == nil) {
		if f := l.weigh(c, drawn[0].Text, ": "+l.reads(g.last)); f != nil {
			return Ruling{Settled: true, Stop: f}
		}
		if g.met.IsZero() {
			g.doubt = "its text had not come to rest by the deadline. Give it longer"
		}
	}
	switch {
	case !g.met.IsZero():
		t.match(c, ": "+l.reads(g.last))
		return Ruling{Settled: true, Came: g.met}
	case len(drawn) > 1:
		return Ruling{Settled: true, Stop: Findingf(event.TargetNotFound, "The path of %s names %d widgets that show, %s and %s first. Write more of the path.",
			c, len(drawn), drawn[0].Path, drawn[1].Path).on(event.ScreenProof)}
	case c.Standing():
		g.doubt = fmt.Sprintf("already before %s, and never otherwise, which does not show that it worked. "+
			"Expect something that changes or, if it is meant to stay so, add `since: case`", c.window.what)
	case fits && !g.stirred && drawn[0].Reach == device.Covered:
		return Ruling{Settled: true, Stop: Findingf(event.TargetHidden, "The %s (%s) is %s, so a player may not see it. Close that before the expect, or list it under `popups`.",
			c, c.place, l.mask(Barrier(drawn[0]))).on(event.ScreenProof)}
	case g.doubt != "":
	case c.window.guessed != nil:
		return Ruling{Settled: true, Stop: c.misguessed()}
	case c.window.resized != "":
		return Ruling{Settled: true, Stop: c.displaced()}
	default:
		return Ruling{Settled: true, Stop: Findingf(event.AnchorMissing, "No %s showed within %v of %s (%s); %s%s. Check the game in the picture, then the expect.",
			c, c.within, c.origin(), c.place, l.reads(g.last), c.window.repetition()).on(event.StateProof)}
	}
	if t.shared == nil {
		t.shared = Findingf(event.StateUnproven, "The %s (%s) showed, but %s.", c, c.place, g.doubt).on(event.ScreenProof)
	}
	return Ruling{Settled: true}
}

// reads is a clause that says how a widget stood.
func (l *Ledger) reads(all []device.Widget) string {
	drawn := Drawn(all)
	switch {
	case len(all) == 0:
		return "the game has no such widget"
	case len(drawn) == 0:
		return "it was " + Barrier(all[0])
	case drawn[0].Text == "":
		return "it showed with no text"
	}
	return "it read " + quote(event.Line{Shown: l.mask(drawn[0].Text)})
}
