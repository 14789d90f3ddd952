package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Scope says where and when a case runs, and what differs while it does.
type Scope struct {
	Only   []string // the platforms; empty means all
	First  bool     // cycles: first
	Limits Limits   // each that is not zero stands in for the suite's
	Except []*Popup // are left open
}

// Over returns the suite's limits with those of a case in their place.
func (own Limits) Over(l Limits) Limits {
	l.Find, l.Within, l.React = cmp.Or(own.Find, l.Find), cmp.Or(own.Within, l.Within), cmp.Or(own.React, l.React)
	l.Stall, l.Launch, l.Case = cmp.Or(own.Stall, l.Stall), cmp.Or(own.Launch, l.Launch), cmp.Or(own.Case, l.Case)
	return l
}

// OnPlatform returns the cases with those that are only for other platforms out of scope.
func OnPlatform(cases []*Case, platform string) []*Case {
	cases = slices.Clone(cases)
	for i, c := range cases {
		if !c.covers(platform) {
			elsewhere := *c
			elsewhere.Skip, elsewhere.NA = "", cmp.Or(c.NA, "it is only for "+strings.Join(c.Only, ", "))
			cases[i] = &elsewhere
		}
	}
	return cases
}

func (s Scope) covers(platform string) bool {
	return len(s.Only) == 0 || slices.Contains(s.Only, platform)
}

// sometimes reports whether a chain may have to do without the case.
func (s Scope) sometimes() bool { return s.First || len(s.Only) > 0 }

func (l *loader) only(n *node) (names []string) {
	var known []string
	for _, p := range l.suite.Platforms {
		known = append(known, p.Name)
	}
	if n.empty() {
		l.fail(n.Position, "`only` names no platform", "Name one, or use `na` for a case that runs nowhere.")
	}
	for _, item := range l.oneOrMore(n) {
		name := l.name(item)
		if name != "" && !slices.Contains(known, name) {
			l.undeclared(item, "platform", slices.Values(known), "`only` takes the names under `platforms`.")
		}
		names = append(names, name)
	}
	l.scope.Only = names
	return names
}

func (l *loader) firstOnly(n *node) bool {
	return oneOf(l, n, "the cycles to run in", "first", "all") == "first"
}

func (l *loader) caseLimits(n *node) (limits Limits) {
	l.fields(n, "a case's limits", l.stepLimits(&limits)...)
	return limits
}

func (l *loader) popupID(n *node) string {
	id := l.name(n)
	if i := slices.IndexFunc(l.suite.Popups, func(p *Popup) bool { return p.ID == id }); i >= 0 && id != "" {
		l.fail(n.Position, fmt.Sprintf("the id %s is already used at %s", n, l.suite.Popups[i].Position), "Give each popup an id of its own.")
	}
	return id
}

func (l *loader) exceptions(n *node) (popups []*Popup) {
	var ids []string
	for _, p := range l.suite.Popups {
		ids = append(ids, p.ID)
	}
	l.fields(n, "a case's popups", field{"except", required, func(n *node) {
		for _, item := range l.oneOrMore(n) {
			id := l.name(item)
			if i := slices.Index(ids, id); i < 0 && id != "" {
				l.undeclared(item, "popup", slices.Values(ids), "Give the popup this `id` under `popups`.")
			} else if id != "" {
				popups = append(popups, l.suite.Popups[i])
			}
		}
	}})
	return popups
}
