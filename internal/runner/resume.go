package runner

import (
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// Resume returns the events that ready a stopped run to go on now: they close
// the cycle that it was killed in and, if its plan has nothing left, the run.
// Should only some of them be recorded, the next call returns the rest.
func Resume(run event.Run, cases []*suite.Case, now time.Time) []event.Event {
	if run.End != nil && run.End.Cut == "" {
		return nil
	}
	var events []event.Event
	stopped := run.At
	if n := len(run.Cycles); n > 0 {
		last := run.Cycles[n-1]
		if last.Unfinished {
			for _, r := range last.Results {
				last.Took += r.Time.Total()
			}
			events = append(unplayed(last, cases, debutOf(&run)), event.CycleEnded{Cycle: last.N, Took: last.Took, Abandoned: true})
		}
		stopped = last.Started.Add(last.Took)
	}
	if n := len(run.Pauses); n > 0 {
		stopped = event.Later(stopped, run.Pauses[n-1].Until)
	}
	events = append(events, event.Pause{From: event.Earlier(stopped, now), Until: now})

	switch next := len(run.Cycles) + 1; {
	case run.Plan.Allows(next, now):
		return events
	case run.Plan.Allows(next, stopped):
		return append(events, event.RunEnded{At: now, Cut: "it was stopped, and not resumed before its planned end"})
	case len(leftBehind(run, cases)) > 0:
		return events // Run cleans up, and ends it
	default:
		return append(events, event.RunEnded{At: now})
	}
}

// lastCycle is the number of a run's last cycle, or 0.
func lastCycle(run event.Run) int {
	if len(run.Cycles) == 0 {
		return 0
	}
	return run.Cycles[len(run.Cycles)-1].N
}

// unplayed gives a result to each case that has none in a killed cycle.
func unplayed(c event.Cycle, cases []*suite.Case, played debut) (events []event.Event) {
	ended := map[string]bool{}
	for _, r := range c.Results {
		ended[r.Case] = true
	}
	for _, cs := range cases {
		f := verdict.Findingf(event.RunCutShort, "midwatch was killed before this case began, and went on with the next cycle.")
		switch standing := standingExcuse(cs, true); {
		case ended[cs.ID]:
			continue
		case standing != nil:
			f = standing
		case cs.First && played[cs.ID] > 0:
			f = played.excuse(cs)
		case cs.ID == c.OpenCase:
			f = verdict.Findingf(event.Interrupted, "midwatch was killed during this case, or its host went down. If nobody meant that, look in the host's log.")
		}
		events = append(events, event.CaseEnded{Cycle: c.N, Result: event.Result{Case: cs.ID, Reason: f.Reason, Detail: f.Detail}})
	}
	return events
}
