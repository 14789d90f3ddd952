package record

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"midwatch/internal/event"
)

// A sitting is a run of one cycle, whose build names it.
type sitting struct {
	build, suite, device string
	outcome              event.Outcome
	mode                 event.Mode
	reasons              map[string]event.Reason
}

func appendAll(t *testing.T, j *Journal, events ...event.Event) {
	t.Helper()
	for _, e := range events {
		if err := j.Append(t.Context(), e); err != nil {
			t.Fatal(err)
		}
	}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (n sitting) play(t *testing.T, s *Store) *Journal {
	t.Helper()
	at := time.Unix(1.7e9, 0)
	j, err := s.NewRun(t.Context(), at, Orders{Suite: n.suite})
	succeed(t, err)
	t.Cleanup(func() { _ = j.Close() })
	start := event.RunStarted{ID: j.ID, At: at, Mode: n.mode, Build: n.build, Device: n.device}
	if n.mode == "" {
		start.Mode = event.Regression
	}
	var results []event.Event
	for id, reason := range n.reasons {
		start.Cases = append(start.Cases, event.Case{ID: id})
		results = append(results, event.CaseEnded{Cycle: 1, Result: event.Result{Case: id, Reason: reason, Taps: 2, Time: event.Split{Product: time.Second}}})
	}
	appendAll(t, j, append([]event.Event{start, event.CycleStarted{Cycle: 1, At: at}}, results...)...)
	if n.outcome != "" {
		appendAll(t, j, event.CycleEnded{Cycle: 1, Took: 2 * time.Second}, event.RunEnded{At: at})
		succeed(t, j.Conclude(t.Context(), n.outcome))
		succeed(t, j.Finish(t.Context()))
	}
	return j
}

func TestThePastIsWhatWasKnownOfTheseCasesAtTheStart(t *testing.T) {
	s := open(t, t.TempDir())
	good := map[string]event.Reason{"a": event.AnchorMatched, "b": event.AnchorMatched}
	sitting{build: "mended", outcome: "failed", reasons: map[string]event.Reason{"a": event.Crashed, "b": event.Crashed}}.play(t, s)
	last := sitting{build: "good", outcome: event.Passed, reasons: good}.play(t, s)
	killed := sitting{build: "killed", reasons: map[string]event.Reason{"a": event.AnchorMatched, "b": event.AnchorMissing}}.play(t, s)
	appendAll(t, killed, event.CaseAmended{Cycle: 1, Case: "b", Reason: event.AnchorLate})
	for _, n := range []sitting{
		{outcome: "failed", reasons: map[string]event.Reason{"a": event.AnchorMatched, "b": event.AnchorLate}},
		{outcome: event.Passed, reasons: map[string]event.Reason{"a": event.AnchorMatched}},
		{outcome: event.Passed, reasons: good, suite: "other"},
		{outcome: event.Passed, reasons: good, device: "other"},
		{outcome: event.Passed, reasons: good, mode: "trial"},
	} {
		n.play(t, s)
	}
	tonight := sitting{outcome: event.Passed, reasons: good}.play(t, s)
	appendAll(t, killed, event.Pause{From: time.Now(), Until: time.Now()}, event.CaseAmended{Cycle: 1, Case: "b", Reason: event.Crashed})
	sitting{outcome: event.Passed, reasons: good}.play(t, s)

	run, err := s.Load(t.Context(), tonight.ID)
	succeed(t, err)
	want := event.Past{
		Runs: 5, LastGood: &event.Origin{Run: last.ID, Build: "good"},
		Failing: map[event.Failure]event.Origin{{Case: "b", Reason: event.AnchorLate}: {Run: killed.ID, Build: "killed"}},
		Taps:    []event.Taps{{Made: 4}, {Made: 4}, {Made: 4}, {Made: 4}},
		Good:    []event.Peaks{{Cycles: 1, Load: map[string]time.Duration{"a": time.Second, "b": time.Second}}},
	}
	if diff := cmp.Diff(want, run.Past); diff != "" {
		t.Error(diff)
	}
}

func TestASummaryGoesOnAfterAPause(t *testing.T) {
	s, at := open(t, t.TempDir()), time.Now()
	j := sitting{outcome: "inconclusive", reasons: map[string]event.Reason{"a": event.AnchorMatched}}.play(t, s)
	succeed(t, j.Close())
	j, err := s.Reopen(t.Context(), j.ID)
	succeed(t, err)
	defer j.Close()
	appendAll(t, j, event.Pause{From: at, Until: at})
	for i, reason := range []event.Reason{event.AnchorMatched, event.Cutoff} {
		cycle := i + 2
		appendAll(t, j, event.CycleStarted{Cycle: cycle, At: at},
			event.CaseEnded{Cycle: cycle, Result: event.Result{Case: "a", Reason: reason, Retaps: 1, Time: event.Split{Product: 3 * time.Second}}},
			event.Frames{Cycle: cycle, Count: 1, P95: time.Duration(20-i) * time.Millisecond, P99: time.Duration(30+i) * time.Millisecond},
			event.Sample{Moment: event.CycleEnd, Cycle: cycle, At: at, Vitals: event.Vitals{Memory: new(int64(100 + 7*i))}},
			event.CycleEnded{Cycle: cycle, Took: time.Second, Abandoned: reason == event.Cutoff})
	}
	nights, err := s.Nights(t.Context(), "")
	succeed(t, err)
	want := []event.Night{{
		Origin: event.Origin{Run: j.ID}, Started: time.Unix(1.7e9, 0),
		Peaks:      event.Peaks{Cycles: 3, FrameP95: 20 * time.Millisecond, FrameP99: 31 * time.Millisecond, Growth: 7, HasGrowth: true},
		CycleTimes: event.Times{N: 2, Total: 3, Squares: 5, Least: 1, Most: 2},
		Cases: []event.CaseSummary{{
			Case: "a", Blocked: 1, Taps: event.Taps{Made: 2, Repeats: 2}, Product: event.Times{N: 2, Total: 4, Squares: 10, Least: 1, Most: 3},
		}},
	}}
	if diff := cmp.Diff(want, nights); diff != "" {
		t.Error(diff)
	}
}

func TestPruneDeletesOnlyTheEvidenceOfOldFinishedRuns(t *testing.T) {
	s, outside := open(t, t.TempDir()), t.TempDir()
	stays := []string{filepath.Join(outside, "game.log")}
	var goes []string
	for i, n := range []sitting{{outcome: event.Passed}, {}, {outcome: event.Passed}, {outcome: event.Passed, suite: "other"}, {outcome: event.Passed, device: "other"}, {outcome: event.Passed}} {
		j := n.play(t, s)
		if i != 2 { // that one is in use
			succeed(t, j.Close())
		}
		evidence := []string{filepath.Join(j.Dir, "cycle-0001", "game.log"), filepath.Join(j.Dir, "cycle-0002", "001-film", "01.jpg")}
		stays = append(stays, filepath.Join(j.Dir, "report.html"), filepath.Join(j.Dir, "cycle-0001", "notes.txt"))
		if i == 0 {
			goes = evidence
			_ = os.Symlink(outside, filepath.Join(j.Dir, "cycle-0003")) // Windows may not allow it
		} else {
			stays = append(stays, evidence...)
		}
	}
	for _, file := range append(goes, stays...) {
		succeed(t, os.MkdirAll(filepath.Dir(file), 0o750))
		succeed(t, os.WriteFile(file, []byte("12345"), 0o600))
	}
	if done, err := s.Prune(t.Context(), "", Retention{Since: time.Unix(1.6e9, 0)}, false); err != nil || done != nil {
		t.Fatalf("young runs were pruned: %v, %v", done, err)
	}
	for _, dry := range []bool{true, false} {
		done, err := s.Prune(t.Context(), "", Retention{Latest: 1, Since: time.Now()}, dry)
		succeed(t, err)
		if len(done) != 3 || done[0].Files != 2 || done[0].Bytes != 10 || done[1].Spared == "" || done[2].Spared == "" {
			t.Errorf("dry %t: %+v", dry, done)
		}
		for i, file := range append(goes, stays...) {
			if _, err := os.Stat(file); (err == nil) != (dry || i >= len(goes)) {
				t.Errorf("dry %t: %s: %v", dry, file, err)
			}
		}
	}
}
