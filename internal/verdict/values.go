package verdict

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/formula"
	"midwatch/internal/suite"
)

// This file holds the variables, and judges checks on them.

type variables struct {
	suite  *suite.Suite
	values map[string]formula.Value
	owner  Owner // of the latest turn since they were cleared, finally steps aside
	next   int   // the index of the case after the last that began
}

func (v *variables) reset() { v.values, v.owner = map[string]formula.Value{}, Owner{} }

// begin drops what a turn may not rely on: all from before its route, and what
// a case before it would have set anew, had it run.
func (v *variables) begin(owner Owner) {
	if owner.After {
		return
	}
	cases := v.suite.Cases
	i := slices.IndexFunc(cases, func(c *suite.Case) bool { return c.ID == owner.Case })
	switch last := v.owner; {
	case last == Owner{}, last.Route && last.Case == owner.Case:
	case last.Route, owner.Route, i < v.next, cases[i].At != nil:
		v.reset()
	default:
		for _, c := range cases[v.next:i] {
			v.unsetAll(c.Steps)
			v.unsetAll(c.Finally)
		}
	}
	v.owner, v.next = owner, i+1
}

// stopped drops what a case would have set, had it run to its end.
func (v *variables) stopped(owner Owner) {
	if !owner.Route && v.next > 0 {
		v.unsetAll(v.suite.Cases[v.next-1].Steps)
	}
}

func (v *variables) unsetAll(steps []suite.Step) {
	for step := range suite.Walk(steps) {
		v.unset(step.Action)
	}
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
	_, own := c.expect.Patterns(l.variables.suite.Log)
	c.weighed = c.expect.Check != nil || slices.ContainsFunc(own, func(re *regexp.Regexp) bool { return len(formula.Capture(re, line.Text)) > 0 })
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
	if outcome.Holds {
		return nil
	}
	var values []string
	for _, name := range check.Names {
		values = append(values, name+" = "+show(v.values[name].Text))
	}
	working := "with " + strings.Join(values, ", ")
	if !hidden && source == check.Source {
		working = l.mask(strings.Join(outcome.Working, "; ")) + ", " + working
	}
	return Findingf(event.WrongValue, "The check `%s` (%s) is false: %s. It was made on %s%s. Report the value, or mend the check.",
		source, c.place, working, c, answer).on(c.proof())
}
