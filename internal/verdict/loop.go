package verdict

import (
	"cmp"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

// Loop arms the expect that ends a loop. The logs have just been read to the
// mark: no earlier line counts, and the claim lasts through the windows of all rounds.
func (l *Ledger) Loop(mark event.Mark, at time.Time, place suite.Position, expect suite.Expect) *Claim {
	l.mark = mark
	c := l.claim(place, expect)
	c.loop, c.due = true, at.Add(c.within)
	if expect.Since == suite.SinceWindow {
		c.from, c.matching, c.lost = mark, nil, ""
	}
	l.turn.loop = c
	l.window.claims = append(l.window.claims, c)
	l.window.assign()
	return c
}

// Round notes that a loop has looked at its condition. Expects that are armed
// from here on have their time from now, however long ago the last input was.
func (l *Ledger) Round(at time.Time, last bool) {
	if l.turn.round = at; last {
		l.turn.loop = nil
	}
}

// carryLoop moves the claim of a running loop to the next window.
func (l *Ledger) carryLoop(next *window) {
	if l.turn == nil || l.turn.loop == nil {
		return
	}
	c := l.turn.loop
	l.window.claims = slices.DeleteFunc(l.window.claims, func(other *Claim) bool { return other == c })
	c.window, next.claims = next, append(next.claims, c)
}

// carriedPasses counts, for each cycle, the cases that it left out because they
// run once, and that passed when they did, on the same device.
func carriedPasses(run event.Run) []int {
	type caseOn struct{ id, device string }
	passedIn := map[caseOn]event.Cycle{} // the first such cycle
	before := func(a, b event.Cycle) bool { return cmp.Or(cmp.Compare(a.Arrival, b.Arrival), a.N-b.N) < 0 }
	spared := map[string]bool{}
	for _, cycle := range run.Cycles {
		for i := range cycle.Results {
			if r := &cycle.Results[i]; r.Reason == event.NotApplicable {
				spared[r.Case] = true
			}
		}
	}
	for _, cycle := range run.Attempts() {
		for i := range cycle.Results {
			r := &cycle.Results[i]
			if key := (caseOn{r.Case, cycle.Device}); spared[r.Case] && r.Reason == event.AnchorMatched {
				if first, passed := passedIn[key]; !passed || before(cycle, first) {
					passedIn[key] = cycle
				}
			}
		}
	}
	counts := make([]int, len(run.Cycles))
	for i, cycle := range run.Cycles {
		for _, r := range cycle.Results {
			if r.Reason != event.NotApplicable {
				continue
			}
			if first, passed := passedIn[caseOn{r.Case, cycle.Device}]; passed && before(first, cycle) {
				counts[i]++
			}
		}
	}
	return counts
}
