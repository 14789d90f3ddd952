package verdict

import (
	"cmp"
	"time"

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
func (l *Ledger) Repeated() { l.window.repeats++ }

// Meddle notes that the ladder is about to press Back. Until the next window or
// turn, no line is a case's doing, and neither is a clean exit.
func (l *Ledger) Meddle() { l.meddled = true }
