package verdict

import (
	"fmt"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// Excuses tells which of a run's FAILs leave its outcome alone.
type Excuses struct {
	run   event.RunStarted
	rates map[string]rate // by case; empty without a fail_rate gate
}

// A rate is a case's FAILs among its PASSes and FAILs, its known bug aside.
type rate struct {
	failed, judged int
	always         string // a device on which it failed every time
}

// alwaysFails is how many FAILs without a PASS tell a fault on one device from bad luck.
const alwaysFails = 3

func (r rate) above(most float64) bool { return r.always != "" || r.percent() > most }

// add counts a result in. An attempt that does not count can only make a rate worse.
func (r rate) add(run event.RunStarted, result event.Result, counted bool) rate {
	if v := result.Verdict(); v == event.Pass && counted {
		r.judged++
	} else if v == event.Fail && !run.IsKnown(result) {
		r.failed, r.judged = r.failed+1, r.judged+1
	}
	return r
}

func (r rate) percent() float64 { return float64(100*r.failed) / float64(max(r.judged, 1)) }

// NewExcuses weighs a run's FAILs.
func NewExcuses(run event.Run) Excuses {
	e := Excuses{run.RunStarted, map[string]rate{}}
	if run.Gates.FailRate == nil {
		return e
	}
	for i, cycle := range run.Attempts() {
		for _, r := range cycle.Results {
			if now := e.rates[r.Case].add(run.RunStarted, r, i < len(run.Cycles)); now.judged > 0 {
				e.rates[r.Case] = now
			}
		}
	}
	// Many sound devices must not water down a case that never works on one.
	for _, lane := range run.Lanes {
		here := map[string]rate{}
		for _, cycle := range lane.Cycles {
			for _, r := range cycle.Results {
				here[r.Case] = here[r.Case].add(run.RunStarted, r, true)
			}
		}
		for id, r := range here {
			if all := e.rates[id]; r.failed >= alwaysFails && r.failed == r.judged && r.percent() > *run.Gates.FailRate {
				all.always = lane.Key()
				e.rates[id] = all
			}
		}
	}
	return e
}

// Tolerated reports whether a result is a FAIL within the fail rate. A crash or a freeze never is.
func (e Excuses) Tolerated(r event.Result) bool {
	most := e.run.Gates.FailRate
	return most != nil && r.Verdict() == event.Fail && r.Reason != event.Crashed && r.Reason != event.Stalled &&
		!e.run.IsKnown(r) && !e.rates[r.Case].above(*most)
}

// Excused reports whether a result is a FAIL that does not fail the run.
func (e Excuses) Excused(r event.Result) bool { return e.run.IsKnown(r) || e.Tolerated(r) }

// count counts the FAILs that fail the run, and the cases that known bugs kept from beginning.
func (e Excuses) count(cycles []event.Cycle) (failed, lost int) {
	for _, cycle := range cycles {
		afterKnown := false
		for _, r := range cycle.Results {
			v := r.Verdict()
			if v == event.Fail && !e.Excused(r) {
				failed++
			}
			if v != event.Skip && v != event.NA {
				afterKnown = e.run.IsKnown(r)
			} else if afterKnown && r.Reason == event.StateLost {
				lost++
			}
		}
	}
	return failed, lost
}

// gate holds each case to the rate by itself, so that none hides among the others.
func (e Excuses) gate() Gate {
	g, most := Gate{Name: "fail_rate", Detail: "the fail_rate gate has no PASS or FAIL to judge"}, *e.run.Gates.FailRate
	if len(e.rates) == 0 {
		return g
	}
	var above []string
	failed := 0
	for _, c := range e.run.Cases {
		r := e.rates[c.ID]
		if failed += r.failed; r.percent() > most {
			above = append(above, fmt.Sprintf("%s in %d of %d", c.ID, r.failed, r.judged))
		} else if r.always != "" {
			above = append(above, fmt.Sprintf("%s every time on %s", c.ID, r.always))
		}
	}
	g.Held, g.Detail = new(len(above) == 0), fmt.Sprintf("no case failed in more than %v%% of its results (%d FAIL in all)", most, failed)
	if len(above) > 0 {
		g.Detail = fmt.Sprintf("%s failed more often than %v%%: %s", prose.Count(len(above), "case", "cases"), most, strings.Join(above[:min(len(above), 5)], ", "))
	}
	return g
}
