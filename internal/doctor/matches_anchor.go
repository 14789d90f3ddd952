package doctor

import (
	"maps"
	"slices"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

// A loggedName is an RPC's or a state's, with the key of the pattern that finds it.
type loggedName struct{ key, name string }

type anchorMatch struct {
	*Match
	anchor suite.Anchor
}

// addAnchors lists each anchor once for each verb, with all the places that use it.
func (m *matcher) addAnchors(s *suite.Suite) {
	known, placed := map[[2]string]*Match{}, map[*Match]map[string]bool{}
	for step := range s.Steps() {
		verb, anchor := anchorOf(step)
		if anchor.Name == "" && anchor.Pattern == nil {
			continue
		}
		id := [2]string{verb, anchor.String()}
		match := known[id]
		if match == nil {
			match = &Match{Kind: verb, Pattern: m.mask(anchor.String()), First: []MatchedLine{}}
			known[id], placed[match], m.Anchors = match, map[string]bool{}, append(m.Anchors, match)
			if anchor.Pattern == nil {
				name := loggedName{"log." + anchor.Kind.String(), anchor.Name}
				m.byName[name] = append(m.byName[name], &anchorMatch{match, anchor})
			} else {
				m.byText.add(anchor.Pattern, &anchorMatch{match, anchor})
			}
		}
		if place := step.Position.String(); !placed[match][place] {
			placed[match][place], match.Places = true, append(match.Places, place)
		}
	}
}

func anchorOf(step suite.Step) (verb string, anchor suite.Anchor) {
	switch action := step.Action.(type) {
	case suite.Expect:
		return "expect", action.Anchor
	case suite.Until:
		if action.Expect != nil {
			return "expect", action.Expect.Anchor
		}
	case suite.Forbid:
		return "forbid", action.Anchor
	}
	return "", anchor
}

func (m *matcher) tryAnchors(number int, line event.Line) {
	for a := range m.byText.candidates(line.Text) {
		m.try(a, number, line)
	}
	for _, name := range []loggedName{{"log.rpc", line.RPC}, {"log.state", line.State}} {
		for _, a := range m.byName[name] {
			m.try(a, number, line)
		}
	}
}

func (m *matcher) try(a *anchorMatch, number int, line event.Line) {
	heeded, loose := line, a.anchor
	heeded.Ignored, loose.With = false, nil
	switch {
	case !loose.Matches(heeded):
	case a.anchor.Matches(line):
		m.count(a.Match, number, line, a.anchor.Pattern, a.anchor.With)
	case a.anchor.Matches(heeded):
		a.Ignored++
	default:
		a.WithoutWith++
	}
}

func (m *matcher) findNearNames() {
	for name, anchors := range m.byName {
		i := slices.IndexFunc(m.Patterns, func(p *Match) bool { return p.Kind == name.key })
		for _, a := range anchors {
			if i >= 0 && a.Count+a.Ignored+a.WithoutWith == 0 {
				a.Near = suite.Near(name.name, maps.Keys(m.Patterns[i].Names))
			}
		}
	}
}
