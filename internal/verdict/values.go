package verdict

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/formula"
	"midwatch/internal/suite"
)

// This file holds the variables, and judges checks on them.

type variables struct {
	suite  *suite.Suite
	values map[string]formula.Value
	played bool // a case has begun since they were last cleared
	next   int  // the index of the case after that one
	ended  bool // that case ran to its end
}

func (v *variables) reset() { v.values, v.played = map[string]formula.Value{}, false }

// begin drops what a turn may not rely on: all from before its route, and what
// a case before it would have set anew, had it run.
func (v *variables) begin(owner Owner) {
	cases := v.suite.Cases
	i := slices.IndexFunc(cases, func(c *suite.Case) bool { return c.ID == owner.Case })
	if v.played && (owner.Route || i < v.next || cases[i].At != nil) {
		v.reset()
	}
	if owner.Route || i < 0 {
		return
	}
	if v.played && len(v.values) > 0 {
		from := v.next
		if !v.ended {
			from--
		}
		for _, c := range cases[from:i] {
			for step := range suite.Walk(c.Steps) {
				v.unset(step.Action)
			}
		}
	}
	v.played, v.next = true, i+1
}

func (v *variables) unset(action suite.Action) {
	for _, name := range v.suite.Sets(action) {
		delete(v.values, name)
	}
}

// capture sets an expect's variables from the text that answered it.
func (v *variables) capture(e suite.Expect, text string) {
	v.unset(e)
	naming, own := e.Patterns(v.suite.Log)
	extra := formula.Capture(naming, text)
	delete(extra, "name")
	maps.Copy(v.values, extra)
	for _, re := range own {
		maps.Copy(v.values, formula.Capture(re, text))
	}
}

// Keep sets the variable of a read.
func (l *Ledger) Keep(name, text string) { l.variables.values[name] = formula.Value{Text: text} }

// weighLine sets the variables of a claim that has its line, and judges its check.
func (l *Ledger) weighLine(c *Claim, answer string) *Finding {
	if c.line == nil {
		return nil
	}
	line := c.line.Line
	if i := slices.IndexFunc(c.line.echoes, c.expect.Anchor.Matches); i >= 0 && !c.expect.Anchor.Matches(line) {
		line = c.line.echoes[i]
	}
	c.weighed = c.expect.Check != nil
	return l.weigh(c, line.Text, answer)
}

func (l *Ledger) weigh(c *Claim, text, answer string) *Finding {
	v, check := &l.variables, c.expect.Check
	v.capture(c.expect, text)
	if l.mask(text) != text {
		for _, name := range v.suite.Sets(c.expect) {
			// A group may hold a piece of a secret, which no mask would know.
			l.secret[name] = l.secret[name] || !strings.Contains(l.mask(text), v.values[name].Text)
		}
	}
	if check == nil {
		return nil
	}
	hidden := slices.ContainsFunc(check.Names, func(name string) bool {
		return l.secret[name] || l.mask(v.values[name].Text) != v.values[name].Text
	})
	show := func(text string) string {
		if hidden {
			return "***"
		}
		return quote(event.Line{Shown: l.mask(text)})
	}
	outcome := check.Evaluate(v.values, show)
	source := l.mask(check.Source)
	if outcome.Doubt != "" {
		return Findingf(event.ValueUnknown, "The check `%s` (%s) cannot be judged, since %s.", source, c.place, outcome.Doubt).on(c.proof())
	}
	var values []string
	for _, name := range check.Names {
		values = append(values, name+" = "+show(v.values[name].Text))
	}
	working := "with " + strings.Join(values, ", ")
	if !hidden && source == check.Source {
		working = l.mask(strings.Join(outcome.Working, "; ")) + ", " + working
	}
	if outcome.Holds {
		return nil
	}
	return Findingf(event.WrongValue, "The check `%s` (%s) is false: %s. It was made on %s%s. Report the value, or mend the check.",
		source, c.place, working, c, answer).on(c.proof())
}

// steadyFor is how long a widget's text must stand to be a value, and not one
// that a counter passes on its way.
const steadyFor = 500 * time.Millisecond

// A Steadiness follows a widget's text from reading to reading.
type Steadiness struct {
	text  string
	since time.Time // zero unless exactly one widget showed
}

// Steady takes a reading's drawn widgets, and reports whether they are one whose text has come to rest.
func (s *Steadiness) Steady(drawn []device.Widget, at time.Time) bool {
	switch {
	case len(drawn) != 1:
		*s = Steadiness{}
		return false
	case s.since.IsZero() || s.text != drawn[0].Text:
		*s = Steadiness{drawn[0].Text, at}
	}
	return at.Sub(s.since) >= steadyFor
}

// Unread explains a read whose widget gave no value.
func (l *Ledger) Unread(r suite.Read, all []device.Widget, limit time.Duration) *Finding {
	why, reason := l.reads(all), event.TargetNotFound
	switch drawn := len(Drawn(all)); {
	case drawn > 1:
		why = fmt.Sprintf("its path names %d widgets that show", drawn)
	case drawn == 1:
		why, reason = "its text was empty or did not come to rest; "+why, event.ValueUnknown
	case len(all) > 0:
		reason = event.TargetHidden
	}
	return Findingf(reason, "Widget %s could not be read within %v: %s. Check the picture, then the path.", r.Widget, limit, why).on(event.ScreenProof)
}
