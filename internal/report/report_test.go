package report

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/report/console"
)

func troubledRun() event.Run {
	ladder := []event.Rung{event.Dismiss, event.Back, event.Relaunch}
	return event.Run{
		RunStarted: event.RunStarted{Suite: "\n  \"cycles\": [", Cases: []event.Case{{ID: "buy"}}},
		Cycles: []event.Cycle{
			{N: 1, Results: []event.Result{{Case: "buy", Reason: event.LogLost, Taps: 5, Retaps: 2, Fallbacks: 1, Popups: 3}}},
			{N: 2, Results: []event.Result{{Case: "buy", Reason: event.Stalled}}},
		},
		Incidents: []event.Incident{
			{Cycle: 1, Cause: event.HookFailed},
			{Cycle: 1, Case: "buy", Cause: event.Stalled, Rungs: ladder[:2], Worked: event.Back, CasesLost: 1, Took: time.Second},
			{Cycle: 2, Case: "buy", Cause: event.Stalled, Rungs: ladder, CasesLost: 2, CyclesLost: 1, Took: 2 * time.Second},
		},
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestAStreamedResultIsTheSameAsAWholeOne(t *testing.T) {
	for cycles := range 3 {
		var (
			streamed, whole bytes.Buffer
			result          Result
		)
		run := troubledRun()
		run.Cycles = run.Cycles[:cycles]
		if err := WriteResult(&streamed, run, "dir"); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(streamed.Bytes(), &result); err != nil || len(result.Cycles) != cycles {
			t.Fatalf("%v in:\n%s", err, &streamed)
		}
		if err := WriteJSON(&whole, result); err != nil || whole.String() != streamed.String() {
			t.Errorf("%v\n%s\ndiffers from\n%s", err, &streamed, &whole)
		}
		wantText(t, streamed.String(), `"rungs": []`, `"worked": "back"`, `"cases_lost": 2`, `"cycles_lost": 1`)
	}
}

func TestIncidentsAreShownByCauseAndAsTheyHappen(t *testing.T) {
	var out strings.Builder
	run := troubledRun()
	NewProgress(&out).Show(run.Incidents[1])
	Summary(&out, run, "dir")
	t.Log(out.String())
	wantText(t, out.String(), "tried dismiss, back; back worked; lost 1 case, 0 cycles and 1s",
		"stalled, 2 times (first in cycle 1, at buy)",
		"dismiss worked 0 of 2, back worked 1 of 2, relaunch worked 0 of 1, nothing worked 1 time; lost 3 cases, 1 cycle and 3s",
		"5, with 2 repeats and 1 fallback to a point; 3 popups closed", "log, which was lost for 1 result")
}

func TestTheBarOfAnOpenEndedRun(t *testing.T) {
	at := time.Unix(1.8e9, 0)
	p := Progress{board: &board{Console: console.Console{Width: 120}, cycle: 7, run: event.RunStarted{At: at, Plan: event.Plan{Until: at.Add(2 * time.Hour)}, Cases: make([]event.Case, 2)}}}
	wantText(t, p.bar(at.Add(time.Hour)), strings.Repeat("█", 15)+strings.Repeat("░", 15)+" 7, 1h0m0s left")
	wantText(t, p.bar(at.Add(3*time.Hour)), strings.Repeat("█", 30)+" 7, 0s left")
	wantText(t, p.bar(at.Add(-time.Hour)), strings.Repeat("░", 30))
}
