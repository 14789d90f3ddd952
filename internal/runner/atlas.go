package runner

import (
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

// An atlas is what the runner has learnt of where the game is.
type atlas struct {
	last   *suite.Screen // where the game was last known to be
	after  *suite.Case   // the last case that was played in this launch
	unseen bool          // it ended with an input whose effect was not waited for
	due    time.Time     // when this launch must show a known screen; zero once it has
	stays  map[*suite.Case]bool
	traced map[event.Failure]int // how often each has been
	lands  map[*suite.Case]bool  // cases that have been seen to end at a known screen
}

func newAtlas() atlas {
	return atlas{traced: map[event.Failure]int{}, stays: map[*suite.Case]bool{}, lands: map[*suite.Case]bool{}}
}

func (a *atlas) launched(due time.Time) { a.last, a.after, a.unseen, a.due = nil, nil, false, due }

func (a *atlas) arrived(at *suite.Screen) { a.last, a.due = at, time.Time{} }

func (a *atlas) played(cs *suite.Case, unseen bool) { a.after, a.unseen = cs, a.unseen || unseen }

// A leg is a list of steps and the screen to which they lead.
type leg struct {
	steps  []suite.Step
	to     *suite.Screen
	within time.Duration // for the screen to show; zero means the default
}

// leadsTo reports whether the route to b passes through a, or ends there.
func leadsTo(a, b *suite.Screen) bool {
	for b != nil && b != a {
		b = b.From
	}
	return b == a
}

// path returns the legs from one screen to another, if there is a way without a launch.
func path(from, to *suite.Screen) ([]leg, bool) {
	var legs []leg
	for ; from != nil && !leadsTo(from, to); from = from.From {
		if from.From == nil || len(from.Leave) == 0 {
			return nil, false
		}
		legs = append(legs, leg{steps: from.Leave, to: from.From})
	}
	return append(legs, descent(from, to)...), from != nil
}

// descent returns the legs down a route; from nil, it starts at the launch.
func descent(from, to *suite.Screen) []leg {
	var legs []leg
	for ; to != from; to = to.From {
		legs = append(legs, leg{steps: to.Steps, to: to})
	}
	slices.Reverse(legs)
	return legs
}
