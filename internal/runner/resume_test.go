package runner

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

func TestResume(t *testing.T) {
	at := time.Unix(1.8e9, 0)
	steps := []suite.Step{{Action: suite.Wait{}}}
	cases := []*suite.Case{{ID: "a"}, {ID: "b", Steps: steps}, {ID: "c", NA: "not in this build"}, {ID: "d", Steps: steps}}
	whole := []event.Cycle{{N: 1, Started: at, Took: time.Minute}}
	killedIn := func(open string) []event.Cycle {
		return []event.Cycle{{N: 1, Started: at, Unfinished: true, OpenCase: open, Results: []event.Result{{Case: "a"}}}}
	}
	for name, c := range map[string]struct {
		plan   event.Plan
		cycles []event.Cycle
		end    *event.RunEnded
		want   string
	}{
		"before any cycle":      {plan: event.Plan{Cycles: 1}, want: "pause:1h0m0s"},
		"in a case":             {plan: event.Plan{Cycles: 2}, cycles: killedIn("b"), want: "interrupted not_applicable run_ended abandoned pause:1h0m0s"},
		"between cases":         {plan: event.Plan{Cycles: 1}, cycles: killedIn(""), want: "run_ended not_applicable run_ended abandoned pause:1h0m0s ended"},
		"after the last cycle":  {plan: event.Plan{Cycles: 1}, cycles: whole, want: "pause:59m0s ended"},
		"before its report":     {plan: event.Plan{Cycles: 1}, cycles: whole, end: &event.RunEnded{}},
		"by Ctrl-C":             {plan: event.Plan{Cycles: 2}, cycles: whole, end: &event.RunEnded{Cut: "why"}, want: "pause:59m0s"},
		"until past its end":    {plan: event.Plan{Until: at.Add(30 * time.Minute)}, cycles: whole, want: "pause:59m0s cut"},
		"when its end had come": {plan: event.Plan{Until: at.Add(time.Second)}, cycles: whole, want: "pause:59m0s ended"},
	} {
		var words []string
		for _, e := range Resume(event.Run{RunStarted: event.RunStarted{At: at, Plan: c.plan}, Cycles: c.cycles, End: c.end}, cases, at.Add(time.Hour)) {
			switch e := e.(type) {
			case event.CaseEnded:
				words = append(words, string(e.Result.Reason))
			case event.CycleEnded:
				words = append(words, map[bool]string{true: "abandoned"}[e.Abandoned])
			case event.Pause:
				words = append(words, fmt.Sprint("pause:", e.Until.Sub(e.From)))
			case event.RunEnded:
				words = append(words, map[bool]string{true: "ended", false: "cut"}[e.Cut == ""])
			}
		}
		if got := strings.Join(words, " "); got != c.want {
			t.Errorf("stopped %s: got %q, want %q", name, got, c.want)
		}
	}
}
