package verdict_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/verdict"
)

// attempt is a cycle whose cases a, b and so on came to the given reasons. An empty reason leaves one out.
func attempt(n int, reasons ...event.Reason) event.Cycle {
	c := event.Cycle{N: n}
	for i, reason := range reasons {
		if reason != "" {
			c.Results = append(c.Results, event.Result{Case: string(rune('a' + i)), Reason: reason})
		}
	}
	return c
}

func abandon(c event.Cycle) event.Cycle {
	c.Abandoned = true
	return c
}

func TestConcludeSharedRuns(t *testing.T) {
	const ok, bad, lost, na = event.AnchorMatched, event.AnchorMissing, event.DeviceLost, event.NotApplicable
	type lanes = [][]event.Cycle
	now := time.Now()
	note := func(kind event.NoteKind, device string, cycle int) func(*event.Run, []event.Run) {
		return func(r *event.Run, _ []event.Run) { r.Notes = []event.Note{{Kind: kind, Device: device, Cycle: cycle}} }
	}
	setAside := func(_ *event.Run, l []event.Run) { l[0].End.Cut = "it kept failing" }
	rate := func(r *event.Run, _ []event.Run) { r.Gates.FailRate = new(60.0) }
	two := func() lanes { return lanes{{attempt(1, ok, ok)}, {attempt(2, ok, ok)}} }
	for name, test := range map[string]struct {
		sharing event.Sharing
		cycles  int
		lanes   lanes
		change  func(*event.Run, []event.Run)
		want    string
	}{
		"all well":            {event.EachDevice, 2, two(), nil, "passed"},
		"no lane":             {event.SplitCycles, 0, nil, nil, "inconclusive no cycle ran"},
		"a gap":               {event.SplitCycles, 4, two(), nil, "inconclusive 2 cycles have no attempt that counts: 3, 4"},
		"a case left out":     {event.SplitCycles, 1, lanes{{attempt(1, ok)}}, nil, "inconclusive 1 case lacks a result that counts: b"},
		"handed back":         {event.SplitCycles, 1, lanes{{abandon(attempt(1, lost, lost))}, {attempt(1, ok, ok)}}, setAside, "passed"},
		"a FAIL run again":    {event.SplitCycles, 1, lanes{{abandon(attempt(1, bad, lost))}, {attempt(1, ok, ok)}}, nil, "failed 1 FAIL in uncounted attempts"},
		"stopped, then rerun": {event.SplitCycles, 1, lanes{{attempt(1, ok, event.RunCutShort)}, {attempt(1, ok, ok)}}, nil, "passed"},
		"each, one set aside": {event.EachDevice, 0, two(), setAside, "inconclusive 1 device did not run to the end: p0"},
		"each, one absent":    {event.EachDevice, 0, two(), note(event.CouldNotBegin, "p9", 0), "inconclusive 1 device did not run to the end: p9"},
		"split, one absent":   {event.SplitCycles, 2, two(), note(event.CouldNotBegin, "p9", 0), "passed"},
		"given up":            {event.SplitCycles, 0, two(), note(event.GivenUp, "", 7), "inconclusive 1 cycle has no attempt that counts: 7"},
		"events lost":         {event.SplitCycles, 2, two(), note(event.EventsLost, "p1", 0), "inconclusive part of what"},
		"ended by the clock":  {event.SplitCycles, 9, two(), func(r *event.Run, _ []event.Run) { r.Plan.Until = now }, "passed"},
		"ended before it":     {event.SplitCycles, 9, two(), func(r *event.Run, _ []event.Run) { r.Plan.Until = now.Add(time.Hour) }, "inconclusive 7 cycles"},
		"chains pass together": {event.SplitChains, 2, lanes{{attempt(1, ok)}, {attempt(2, "", ok)}},
			func(r *event.Run, _ []event.Run) { r.Gates.Passes = 2 }, "passed"},
		"chains fall short together": {event.SplitChains, 2, lanes{{attempt(1, ok)}, {attempt(2, "", event.ScreenOnly)}},
			func(r *event.Run, _ []event.Run) { r.Gates.Passes = 2 }, "inconclusive the devices together had 1 PASS"},
		"a chain never dealt": {event.SplitChains, 1, lanes{{attempt(1, ok)}}, nil, "inconclusive 1 case lacks"},
		"once, and in vain":   {event.SplitCycles, 1, lanes{{abandon(attempt(1, lost, lost))}, {attempt(1, na, ok)}}, nil, "inconclusive 1 case lacks"},
		"a PASS is not carried to another device": {event.SplitCycles, 2, lanes{{attempt(1, ok, ok)}, {attempt(2, na, ok)}},
			func(r *event.Run, _ []event.Run) { r.Gates.Passes = 2 }, "inconclusive 1 of 2 cycles"},
		"a lost PASS lowers no rate": {event.SplitCycles, 1, lanes{{attempt(1, bad, ok)}, {attempt(1, ok, ok)}}, rate, "failed 1 FAIL"},
		"always on one device": {event.SplitCycles, 6, lanes{
			{attempt(1, bad, ok), attempt(2, bad, ok), attempt(3, bad, ok)}, {attempt(4, ok, ok), attempt(5, ok, ok), attempt(6, ok, ok)},
		}, rate, "failed 3 FAIL; 1 case failed more often than 60%: a every time on p0"},
		"one slow device among quick ones": {event.SplitCycles, 2, two(), func(_ *event.Run, l []event.Run) {
			for i, took := range []time.Duration{time.Millisecond, time.Second} {
				l[i].Gates.Frames = []event.FrameBound{{Percentile: 50, Most: 20 * time.Millisecond}}
				l[i].Frames = []event.Frames{event.NewFrames(i+1, event.Histogram{took: 1000 - 900*i}, time.Second)}
			}
		}, "failed on p1, frame time"},
		"a gate that no lane knew of": {event.SplitCycles, 2, two(),
			func(r *event.Run, _ []event.Run) { r.Gates.Battery = event.BatteryGate{Floor: 20, Asked: true} }, "inconclusive the battery's level"},
	} {
		t.Run(name, func(t *testing.T) {
			run := event.Run{End: &event.RunEnded{At: now}}
			run.Plan, run.Cases = event.Plan{Cycles: test.cycles, Sharing: test.sharing}, []event.Case{{ID: "a"}, {ID: "b"}}
			var all []event.Run
			for i, cycles := range test.lanes {
				all = append(all, event.Run{RunStarted: event.RunStarted{ID: fmt.Sprint("r/devices/p", i)}, Cycles: cycles, End: &event.RunEnded{}})
			}
			if test.change != nil {
				test.change(&run, all)
			}
			c := verdict.Conclude(event.Merge(run, all))
			if got := fmt.Sprint(c.Outcome, " ", strings.Join(c.Why, "; ")); !strings.HasPrefix(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
