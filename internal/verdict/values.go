package verdict

import (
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
	fresh  map[string]bool // the names that the latest turn has set
	owner  Owner           // of that turn, finally steps aside; zero once they are cleared
	next   int             // the index of the first case that has not run to its end since
}

func (v *variables) reset() {
	v.values, v.fresh, v.owner = map[string]formula.Value{}, map[string]bool{}, Owner{}
}

// begin drops what a turn may not rely on: all from before its route, and what
// a case before it would have set anew, had it run to its end.
func (v *variables) begin(owner Owner) {
	cases := v.suite.Cases
	i := slices.IndexFunc(cases, func(c *suite.Case) bool { return c.ID == owner.Case })
	switch last := v.owner; {
	case last == Owner{}, last.Route && last.Case == owner.Case:
	case owner.After:
		if i == v.next { // its case stopped short, and what that did set still serves
			v.drop(cases[i].Steps, v.fresh)
		}
		return
	case last.Route, owner.Route, i < v.next, last.Case == owner.Case, cases[i].At != nil:
		v.reset()
	default:
		for _, c := range cases[v.next:i] {
			v.drop(slices.Concat(c.Steps, c.Finally), nil)
		}
	}
	clear(v.fresh)
	v.owner, v.next = owner, max(i, 0)
}

// finish notes that a turn has run to its end.
func (v *variables) finish(owner Owner) {
	if !owner.Route {
		v.next++
	}
}

// drop unsets what the steps can set, but for the spared names.
func (v *variables) drop(steps []suite.Step, spared map[string]bool) {
	for step := range suite.Walk(steps) {
		for _, name := range v.suite.Sets(step.Action) {
			if !spared[name] {
				delete(v.values, name)
			}
		}
	}
}

func (v *variables) set(values map[string]formula.Value) {
	for name, value := range values {
		v.values[name], v.fresh[name] = value, true
	}
}

func (v *variables) unset(e suite.Expect) { v.drop([]suite.Step{{Action: e}}, nil) }

// capture sets an expect's variables from the text that answered it.
func (v *variables) capture(e suite.Expect, text string) {
	v.unset(e)
	naming, own := e.Patterns(v.suite.Log)
	extra := formula.Capture(naming, text)
	delete(extra, "name")
	v.set(extra)
	for _, re := range own {
		v.set(formula.Capture(re, text))
	}
}

// Keep sets the variable of a read.
func (l *Ledger) Keep(name, text string) {
	l.variables.set(map[string]formula.Value{name: {Text: text}})
}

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
