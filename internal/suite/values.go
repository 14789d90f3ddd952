package suite

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/formula"
	"midwatch/internal/gamelog"
)

// Read keeps a widget's text in a variable.
type Read struct {
	Widget device.WidgetPath
	As     string
}

func (Read) action() {}

// A Check is a condition on an expect's values.
type Check struct {
	*formula.Check
	place Position
}

func (l *loader) readWidget(n *node) (r Read) {
	l.fields(n, "read",
		field{"widget", required, into(&r.Widget, l.widgetPath)},
		field{"as", required, func(n *node) {
			r.As, _ = parsed(l, n, "a variable's name", "Write letters, digits and _, such as gold_before.", func(text string) (string, bool) {
				c, err := formula.Parse(text + " == 0")
				return text, err == nil && c.Names[0] == text
			})
		}},
	)
	return r
}

func (l *loader) check(n *node) *Check {
	text := l.filled(n)
	if text == "" {
		return nil
	}
	c, err := formula.Parse(text)
	if err != nil {
		message := "this is not a valid check"
		if text == n.text { // else the excerpt could hold a piece of a secret
			message += ": " + err.Error()
		}
		l.fail(n.Position, message, `Compare variables, numbers and "quoted text", as in gold == before - 100.`)
		return nil
	}
	return &Check{c, n.Position}
}

// Patterns lists the patterns whose named groups the expect sets, weakest
// first. Some may be nil.
func (e Expect) Patterns(log gamelog.Rules) (naming *regexp.Regexp, own []*regexp.Regexp) {
	if e.Widget != nil {
		return nil, []*regexp.Regexp{e.Widget.Text}
	}
	switch e.Anchor.Kind {
	case event.RPCProof:
		naming = log.RPC
	case event.StateProof:
		naming = log.State
	default:
	}
	return naming, []*regexp.Regexp{e.Anchor.Pattern, e.Anchor.With}
}

// Sets lists the variables that an action sets.
func (s *Suite) Sets(action Action) (names []string) {
	switch a := action.(type) {
	case Read:
		return []string{a.As}
	case Until:
		if a.Expect != nil {
			return s.Sets(*a.Expect)
		}
	case Expect:
		naming, own := a.Patterns(s.Log)
		for _, re := range append(own, naming) {
			if re == nil {
				continue
			}
			for _, name := range re.SubexpNames() {
				if name != "" && (re != naming || name != "name") {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// checkVariables reports each name in a check that no earlier step can set.
func (l *loader) checkVariables() {
	if len(l.problems) > 0 {
		return // a step that could not be read may be the one that sets it
	}
	s := l.suite
	follow := func(known map[string]bool, steps []Step) {
		for step := range Walk(steps) {
			for _, name := range s.Sets(step.Action) {
				known[name] = true
			}
			switch a := step.Action.(type) {
			case Expect:
				l.checkNames(a.Check, known)
			case Until:
				if a.Expect != nil { // it is judged after a round, whose variables it may use
					l.checkNames(a.Expect.Check, s.setBy(a.Steps, known))
				}
			}
		}
	}
	routes := map[*Screen]map[string]bool{nil: {}}
	var route func(*Screen) map[string]bool
	route = func(to *Screen) map[string]bool {
		if routes[to] == nil {
			routes[to] = route(to.From)
			follow(routes[to], to.Steps)
		}
		return maps.Clone(routes[to])
	}
	known := map[string]bool{}
	for _, screen := range s.Screens {
		route(screen)
		if follow(map[string]bool{}, screen.Leave); screen.From == nil {
			maps.Copy(known, routes[screen])
		}
	}
	for _, c := range s.Cases {
		own := known
		if c.At != nil {
			if own = route(c.At); c.runs() {
				known = own
			}
		}
		follow(own, c.Steps)
		follow(own, c.Finally)
	}
	for _, popup := range s.Popups {
		if i := slices.IndexFunc(slices.Collect(Walk(popup.Steps)), Step.judgesValues); i >= 0 {
			l.fail(popup.Position, "a popup's steps cannot hold `read`, `check` or `file`", "They earn no verdict. Move the step into a case.")
		}
	}
}

func (l *loader) checkNames(c *Check, known map[string]bool) {
	if c == nil {
		return
	}
	for _, name := range c.Names {
		if !known[name] {
			l.fail(c.place, fmt.Sprintf("no earlier step sets the variable %q", name), suggest(name, maps.Keys(known))+
				"Set it with a group (?P<NAME>...) or with `read`, in this case, its route or a case that it follows on from. Text needs quotes.")
		}
	}
}

// setBy returns the known variables together with those that the steps set.
func (s *Suite) setBy(steps []Step, known map[string]bool) map[string]bool {
	known = maps.Clone(known)
	for step := range Walk(steps) {
		for _, name := range s.Sets(step.Action) {
			known[name] = true
		}
	}
	return known
}

func (s Step) judgesValues() bool {
	e, _ := s.Action.(Expect)
	if u, ok := s.Action.(Until); ok && u.Expect != nil {
		e = *u.Expect
	}
	_, reads := s.Action.(Read)
	return reads || e.Check != nil || e.File != ""
}
