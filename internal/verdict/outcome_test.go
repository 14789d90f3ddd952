package verdict

import (
	"testing"

	"midwatch/internal/event"
)

func TestOutcome(t *testing.T) {
	cycle := func(reasons ...event.Reason) (c event.Cycle) {
		for _, r := range reasons {
			c.Results = append(c.Results, event.Result{Reason: r})
		}
		return c
	}
	good := cycle(event.AnchorMatched, event.ScreenOnly, event.Skipped, event.NotApplicable)
	for name, c := range map[string]struct {
		change func(*event.Run)
		want   event.Outcome
	}{
		"nothing against it":     {func(*event.Run) {}, event.Passed},
		"a FAIL":                 {func(r *event.Run) { r.Cycles[1] = cycle(event.NoRoute, event.AnchorLate) }, event.Failed},
		"a crash between cases":  {func(r *event.Run) { r.Crashes, r.End = []event.Crash{{}}, nil }, event.Failed},
		"a BLOCKED":              {func(r *event.Run) { r.Cycles[1] = cycle(event.AnchorMatched, event.Cutoff) }, event.Inconclusive},
		"an unknown reason":      {func(r *event.Run) { r.Cycles[1] = cycle(event.AnchorMatched, "newer") }, event.Inconclusive},
		"one cycle with no PASS": {func(r *event.Run) { r.Cycles[1] = cycle(event.ScreenOnly) }, event.Inconclusive},
		"too few PASS":           {func(r *event.Run) { r.Gates.Passes = 2 }, event.Inconclusive},
		"an abandoned cycle":     {func(r *event.Run) { r.Cycles[0].Abandoned = true }, event.Inconclusive},
		"a cycle left open":      {func(r *event.Run) { r.Cycles[0].Unfinished = true }, event.Inconclusive},
		"no cycle":               {func(r *event.Run) { r.Cycles, r.Gates.Passes = nil, 0 }, event.Inconclusive},
		"cut short":              {func(r *event.Run) { r.End.Cut = "why" }, event.Inconclusive},
		"stopped and resumed":    {func(r *event.Run) { r.Cycles[0] = cycle(event.AnchorMatched, event.RunCutShort) }, event.Inconclusive},
		"killed":                 {func(r *event.Run) { r.End = nil }, event.Inconclusive},
	} {
		run := event.Run{Cycles: []event.Cycle{good, good}, End: &event.RunEnded{}}
		run.Gates.Passes = 1
		c.change(&run)
		if got := Conclude(run); got.Outcome != c.want || (len(got.Why) == 0) != (c.want == event.Passed) {
			t.Errorf("%s: %+v, want %s", name, got, c.want)
		}
	}
}

func TestASoakOfOneCaseMayFailWithinItsRate(t *testing.T) {
	run := goodRun(4)
	run.Cases, run.Gates = []event.Case{{ID: "a"}}, event.Gates{Passes: 1, FailRate: new(25.0)}
	for i, reason := range []event.Reason{event.AnchorMatched, event.AnchorMissing, event.AnchorMatched, event.AnchorMatched} {
		run.Cycles[i].Results = []event.Result{{Case: "a", Reason: reason}}
	}
	if c := Conclude(run); c.Outcome != event.Passed {
		t.Errorf("at the rate: %+v", c)
	}
	if *run.Gates.FailRate = 24; Conclude(run).Outcome != event.Failed {
		t.Errorf("above it: %+v", Conclude(run))
	}
}
