package verdict

import (
	"cmp"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

// This file holds what is done to the game without opening a window (rule 2).

// Aside is [Ledger.Arm] for a popup's steps. Its claims take lines from now on,
// ahead of the window's, and earn nothing.
func (l *Ledger) Aside(rest []suite.Step, limits suite.Limits, at time.Time) []*Claim {
	var claims []*Claim
	for _, step := range rest {
		if _, unsure := step.Action.(suite.If); unsure || step.Opens() {
			break
		}
		if e, ok := step.Action.(suite.Expect); ok {
			claims = append(claims, &Claim{
				expect: e, place: step.Position, turn: &turn{aside: "a popup's steps"}, window: l.window,
				due: at.Add(cmp.Or(e.Within, limits.Within)),
			})
		}
	}
	// A claim that comes first, and stays until it is paid, is a debt.
	l.debts = append(l.debts, claims...)
	return claims
}

// Repeated notes that the window's tap is about to be sent again.
func (l *Ledger) Repeated(at time.Time) {
	if l.window.repeats++; l.window.repeats == 1 {
		l.window.repeated = at
	}
}

const popupsBack = "the Back that closed a popup"

// Cede notes that a popup's steps are about to press Back, which can also leave
// the screen beneath. Until the given time or the next window, lines are its doing.
func (l *Ledger) Cede(until time.Time) { l.ceded = &Claim{turn: &turn{aside: popupsBack}, due: until} }

func (l *Ledger) cedes(line event.Line) bool { return l.ceded != nil && line.At.Before(l.ceded.due) }

// Meddle notes that the ladder is about to press Back. Until the next window or
// turn, no line is a case's doing, and neither is a clean exit.
func (l *Ledger) Meddle() { l.meddled = true }
