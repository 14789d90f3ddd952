package verdict

import (
	"fmt"
	"slices"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// A Gate is one condition on a run, and whether it held.
type Gate struct {
	Name   string
	Held   *bool // nil if it could not be measured
	Detail string
}

// A Conclusion is a run's outcome with its grounds.
type Conclusion struct {
	Outcome event.Outcome
	Why     []string // what kept it from passing, gravest first
	Gates   []Gate
}

// Conclude judges a run. It passes only if nothing speaks against that.
func Conclude(run event.Run) Conclusion {
	excuses := NewExcuses(run)
	c := Conclusion{Outcome: event.Passed, Gates: []Gate{passesGate(run, excuses)}}
	against := func(o event.Outcome, why string) {
		if c.Outcome == event.Passed {
			c.Outcome = o
		}
		c.Why = append(c.Why, why)
	}
	tally := run.Tally()
	failed, lost := excuses.count(run.Cycles)
	if excused := tally[event.Fail] - failed; failed > 0 && excused > 0 {
		against(event.Failed, fmt.Sprintf("%d FAIL, beside %d known or within the fail rate", failed, excused))
	} else if failed > 0 {
		against(event.Failed, fmt.Sprintf("%d FAIL", failed))
	}
	if n, _ := excuses.count(run.Uncounted); n > 0 {
		against(event.Failed, fmt.Sprintf("%d FAIL in uncounted attempts, which a rerun does not erase", n))
	}
	if run.Gates.FailRate != nil {
		c.Gates = append(c.Gates, excuses.gate())
	}
	if len(run.Crashes) > 0 {
		against(event.Failed, Casualties(run.Crashes)+" outside any case")
	}
	gates := deviceGates
	if run.Shared() {
		gates = laneGates
	}
	for _, g := range gates(run) {
		if c.Gates = append(c.Gates, g); g.Held != nil && !*g.Held {
			against(event.Failed, g.Detail)
		}
	}
	if lost > 0 {
		against(event.Inconclusive, prose.Count(lost, "case", "cases")+" never began because of a known bug")
	}
	if n := tally[event.Blocked]; n > 0 {
		against(event.Inconclusive, fmt.Sprintf("%d BLOCKED", n))
	}
	switch {
	case run.End == nil:
		against(event.Inconclusive, "the run has not ended")
	case run.End.Cut != "":
		against(event.Inconclusive, "the run was cut short: "+run.End.Cut)
	case run.Count(event.RunCutShort) > 0:
		against(event.Inconclusive, prose.Count(run.Count(event.RunCutShort), "case", "cases")+" never began because the run was stopped")
	}
	abandoned := 0
	for _, cycle := range run.Cycles {
		if cycle.Abandoned || cycle.Unfinished && run.End != nil {
			abandoned++
		}
	}
	if abandoned > 0 {
		against(event.Inconclusive, prose.Count(abandoned, "cycle", "cycles")+" abandoned")
	}
	if run.Shared() {
		for _, why := range undone(run) {
			against(event.Inconclusive, why)
		}
	}
	for _, g := range c.Gates {
		if (g.Held == nil || !*g.Held) && !slices.Contains(c.Why, g.Detail) {
			against(event.Inconclusive, g.Detail)
		}
	}
	return c
}

func passesGate(run event.Run, excuses Excuses) Gate {
	g := Gate{Name: "passes", Detail: "no cycle ran"}
	if len(run.Cycles) == 0 {
		return g
	}
	short, together, carried := 0, 0, carriedPasses(run)
	for i, cycle := range run.Cycles {
		passes := carried[i]
		for _, r := range cycle.Results {
			if r.Verdict() == event.Pass || excuses.Tolerated(r) {
				passes++
			}
		}
		if together += passes; passes < run.Gates.Passes {
			short++
		}
	}
	if run.Shared() && run.Plan.Sharing == event.SplitChains {
		g.Held, g.Detail = new(together >= run.Gates.Passes), fmt.Sprintf("the devices together had %d PASS, and needed %d", together, run.Gates.Passes)
		return g
	}
	g.Held = new(short == 0)
	g.Detail = fmt.Sprintf("every cycle had at least %d PASS", run.Gates.Passes)
	if run.Gates.FailRate != nil {
		g.Detail += ", counting a FAIL within the fail rate as one"
	}
	if short > 0 {
		g.Detail = fmt.Sprintf("%d of %s had fewer than %d PASS", short, prose.Count(len(run.Cycles), "cycle", "cycles"), run.Gates.Passes)
	}
	return g
}

// Casualties counts crashes and freezes in words.
func Casualties(all []event.Crash) string {
	frozen := 0
	for _, c := range all {
		if c.Froze {
			frozen++
		}
	}
	crashes, freezes := prose.Count(len(all)-frozen, "crash", "crashes"), prose.Count(frozen, "freeze", "freezes")
	switch frozen {
	case 0:
		return crashes
	case len(all):
		return freezes
	}
	return crashes + " and " + freezes
}
