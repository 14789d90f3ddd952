package report

import (
	"fmt"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/verdict"
)

// unmeasured names what the run could not see.
func unmeasured(run event.Run, gates []verdict.Gate) []string {
	_, never := judgedCases(run)
	var out []string
	if len(never) > 0 {
		out = append(out, fmt.Sprintf("%s that the machine never judged: %s", prose.Count(len(never), "case", "cases"), prose.Some(never)))
	}
	if n := run.Count(event.LogLost); n > 0 {
		out = append(out, "the game's log, which was lost for "+prose.Count(n, "result", "results"))
	}
	if slices.ContainsFunc(run.Cycles, func(c event.Cycle) bool { return c.Unfinished }) {
		out = append(out, "the warnings and frame times of a cycle that did not end")
	}
	for _, g := range gates {
		if g.Held == nil {
			out = append(out, "the "+g.Name+" gate")
		}
	}
	out = append(out, uncompared(run)...)
	if n := len(run.Pauses); n > 0 {
		out = append(out, fmt.Sprintf("%v during which the run lay stopped (resumed %s)", rounded(paused(run)), prose.Count(n, "time", "times")))
	}
	if run.Shared() {
		return append(out, deviceGaps(run)...)
	}
	// Beside an end time, a number of cycles is only a cap.
	if left := run.Plan.Cycles - len(run.Cycles); left > 0 && run.Plan.Until.IsZero() {
		out = append(out, prose.Count(left, "planned cycle", "planned cycles")+" that never began")
	}
	if out, never = append(out, missedVitals(run)...), neverRead(run); len(never) > 0 {
		out = append(out, strings.Join(never, ", "))
	}
	return out
}

// judgedCases counts the cases with a PASS or a FAIL in some cycle, and lists those of the rest that are not NA.
func judgedCases(run event.Run) (count int, never []string) {
	judged, excluded := map[string]bool{}, map[string]bool{}
	for _, c := range run.Cycles {
		for i := range c.Results {
			if r := &c.Results[i]; r.Reason.Verdict().Judged() {
				judged[r.Case] = true
			} else if r.Reason.Verdict() == event.NA {
				excluded[r.Case] = true
			}
		}
	}
	for _, c := range run.Cases {
		if !judged[c.ID] && !excluded[c.ID] {
			never = append(never, c.ID)
		}
	}
	return len(judged), never
}
