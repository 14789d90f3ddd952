package runner

import (
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

func TestResumeKnowsWhatHasRunOnce(t *testing.T) {
	cases := []*suite.Case{{ID: "once", Scope: suite.Scope{First: true}, Steps: []suite.Step{{Action: suite.Wait{}}}}}
	for first, want := range map[event.Reason]event.Reason{
		event.AnchorMatched: event.NotApplicable,
		event.StateLost:     event.RunCutShort,
		event.LaunchFailed:  event.RunCutShort,
	} {
		run := event.Run{Cycles: []event.Cycle{{N: 1, Results: []event.Result{{Case: "once", Reason: first}}}, {N: 2, Unfinished: true}}}
		if got := Resume(run, cases, time.Now())[0].(event.CaseEnded).Result.Reason; got != want {
			t.Errorf("after %s, the killed cycle has %s, want %s", first, got, want)
		}
	}
}
