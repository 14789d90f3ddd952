package record

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"midwatch/internal/event"
)

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func newRun(t *testing.T, s *Store, at time.Time) *Journal {
	t.Helper()
	j, err := s.NewRun(t.Context(), at, Orders{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = j.Close() })
	return j
}

func TestARunReadsBackAsItHappened(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "50% #1? Prüfung")
	s, at := open(t, dir), time.Unix(1.8e9, 0)
	j := newRun(t, s, at)
	started := event.RunStarted{
		ID: j.ID, At: at, Mode: event.Regression, Suite: "it's'); DROP TABLE runs; --", SuiteHash: "h", Build: "b", Platform: "p", Device: "d",
		Plan: event.Plan{Cycles: 3, Until: at.Add(time.Hour)}, Gates: event.Gates{Passes: 2}, Cases: []event.Case{{ID: "z", Title: "勇者"}, {ID: "007"}},
	}
	result := event.Result{
		Case: "z", Reason: event.AnchorMissing, Detail: "none", Clue: event.Clue{Sign: event.NoLines}, Proof: event.LogProof, Taps: 1, Retaps: 2, Fallbacks: 3, Popups: 4,
		Time: event.Split{Product: 1e3, Waits: 2e3, Harness: 3e3, Recovery: 4e3}, Pictures: []string{"a.png", "b.png"},
		Steps: []event.Step{{Verb: "tap", Place: "suite.yaml:1"}},
	}
	crash, end := event.Crash{Cycle: 1, Detail: "gone"}, event.RunEnded{At: at.Add(time.Minute), Cut: "why"}
	incident := event.Incident{
		Cycle: 1, Case: "z", Cause: event.Stalled, Detail: "still", Rungs: []event.Rung{event.Dismiss, event.Back}, Worked: event.Back,
		CasesLost: 2, CyclesLost: 1, Took: time.Second, Film: []string{"f.jpg"},
	}
	pause := event.Pause{From: at, Until: at.Add(time.Second)}
	for _, e := range []event.Event{
		started, event.CycleStarted{Cycle: 1, At: at}, event.CaseStarted{Cycle: 1, Case: "z"}, event.CaseEnded{Cycle: 1, Result: result},
		event.CaseAmended{Cycle: 1, Case: "z", Reason: event.AnchorLate, Detail: "late", Clue: event.Clue{Target: "t"}}, crash,
		event.CycleEnded{Cycle: 1, Took: time.Second, Setup: time.Millisecond, Abandoned: true}, incident, pause,
		event.CycleStarted{Cycle: 2, At: at}, event.CaseStarted{Cycle: 2, Case: "007"}, end,
	} {
		if err := j.Append(t.Context(), e); err != nil {
			t.Fatal(err)
		}
	}
	for _, wrong := range []event.Event{event.CaseEnded{Cycle: 1, Result: result}, event.CycleEnded{Cycle: 3}} {
		if j.Append(t.Context(), wrong) == nil {
			t.Errorf("%+v was accepted", wrong)
		}
	}

	got, err := open(t, dir).Load(t.Context(), j.ID)
	if err != nil {
		t.Fatal(err)
	}
	result.Reason, result.Detail, result.Clue, result.Steps = event.AnchorLate, "late", event.Clue{Target: "t"}, nil
	want := event.Run{RunStarted: started, Crashes: []event.Crash{crash}, Incidents: []event.Incident{incident}, Pauses: []event.Pause{pause}, End: &end, Cycles: []event.Cycle{
		{N: 1, Started: at, Took: time.Second, Setup: time.Millisecond, Abandoned: true, Results: []event.Result{result}},
		{N: 2, Started: at, Unfinished: true, OpenCase: "007", Results: []event.Result{}},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if _, err := os.Stat(filepath.Join(dir, "midwatch.db")); err != nil {
		t.Error(err)
	}
}

func TestRunsThatStartTogether(t *testing.T) {
	dir, at := t.TempDir(), time.Now()
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			j := newRun(t, open(t, dir), at)
			if err := j.Append(t.Context(), event.RunStarted{ID: j.ID}); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
}

func TestANewerRecordIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	if _, err := open(t, dir).db.ExecContext(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "newer midwatch") {
		t.Errorf("got %v", err)
	}
}
