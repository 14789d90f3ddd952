package suite

import (
	"fmt"
	"slices"
)

// A Review holds the doubts about a suite that loads.
type Review struct {
	Warnings      Problems
	PlatformWords int // in the steps of cases, routines, routes and popups
}

// Review looks for anchors that one line could be mistaken between, and for
// words that tie steps to one platform.
func (s *Suite) Review() Review {
	warnings := problemSet{}
	words := s.platformWords(warnings)
	s.sharedAnchors(warnings)
	s.missingFiles(warnings)
	s.longHolds(warnings)
	s.twins(warnings)
	if i := slices.IndexFunc(s.Cases, (*Case).runs); s.Keep && i >= 0 && s.Cases[i].At == nil {
		if _, restarts := s.Cases[i].Steps[0].Action.(Restart); !restarts {
			warnings.add(s.Cases[i].Position, "with `reset: keep`, the first case begins wherever the last cycle ended", "Give it an `at`, unless each cycle ends where it began.")
		}
	}
	return Review{Warnings: s.present(warnings, true), PlatformWords: words}
}

func (s *Suite) sharedAnchors(warnings problemSet) {
	var previous *Case
	var theirs anchorSet
	for _, c := range s.Cases {
		if !c.runs() {
			continue
		}
		ours, window := anchorSet{}, anchorSet{}
		for step := range Walk(c.Steps) {
			if step.Opens() {
				clear(window)
			}
			expect, ok := step.Action.(Expect)
			if loop, loops := step.Action.(Until); loops && loop.Expect != nil {
				expect, ok = *loop.Expect, true
			}
			if !ok || expect.Exit != nil || expect.Widget != nil || expect.File != "" {
				continue
			}
			a := expect.Anchor
			if at, ok := theirs.overlap(a); ok {
				warnings.add(step.Position, fmt.Sprintf("the neighbouring cases %q and %q both expect %s; the first at %s", previous.ID, c.ID, a, at),
					"A late line of the first case could be taken for the second's. Tell them apart with `with`, or put another case between them.")
			}
			if at, ok := window.overlap(a); ok {
				warnings.add(step.Position, fmt.Sprintf("%s is expected twice with no input between; first at %s", a, at),
					"A line satisfies one expect, so the game must log it twice. Remove one, or tell them apart with `with`.")
			}
			ours.add(a, step.Position)
			window.add(a, step.Position)
		}
		previous, theirs = c, ours
	}
}

// An anchorSet holds the place where each anchor was first expected.
type anchorSet map[anchorKey]Position

type anchorKey struct {
	line    string // the anchor without its With
	with    string
	anyWith bool
}

func keyOf(a Anchor) anchorKey {
	var key anchorKey
	if a.With != nil {
		key.with = a.With.String()
	}
	a.With = nil
	key.line = a.String()
	return key
}

func (set anchorSet) add(a Anchor, at Position) {
	key := keyOf(a)
	for _, k := range []anchorKey{key, {line: key.line, anyWith: true}} {
		if _, known := set[k]; !known {
			set[k] = at
		}
	}
}

// overlap finds an anchor that takes the same lines as a. Only two different
// Withs tell anchors apart: one without takes the lines of both.
func (set anchorSet) overlap(a Anchor) (Position, bool) {
	key := keyOf(a)
	if at, ok := set[key]; ok {
		return at, true
	}
	at, ok := set[anchorKey{line: key.line, anyWith: a.With == nil}]
	return at, ok
}

// Overlaps reports whether a line of one anchor could be taken for the other's.
func (a Anchor) Overlaps(b Anchor) bool {
	set := anchorSet{}
	set.add(b, Position{})
	_, ok := set.overlap(a)
	return ok
}
