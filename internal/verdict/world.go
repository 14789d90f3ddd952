package verdict

import (
	"time"

	"midwatch/internal/event"
)

// Finished notes that the window's step, which takes time of its own, ended at
// the given moment. Lines count from the window's opening, and `within` from here.
func (l *Ledger) Finished(at time.Time) {
	l.window.at = at
	for _, c := range l.window.claims {
		if !c.loop { // its time counts from the loop's start
			c.due = at.Add(c.within)
		}
	}
}

// AfterCleanUp returns a case's finding, given that its finally steps failed.
// That can only make it worse, and the first fault keeps its reason.
func AfterCleanUp(own, failure Finding) Finding {
	const loss = " The cycle is abandoned, since later cases could fail for what was left behind."
	if v := (event.Result{Reason: own.Reason}).Verdict(); v == event.Fail || v == event.Blocked {
		own.Detail += " Its finally steps failed too: " + failure.Detail + loss
		return own
	}
	failure.Detail = "The case's own steps ran, but its finally steps failed: " + failure.Detail + loss
	return failure
}
