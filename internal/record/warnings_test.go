package record

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"midwatch/internal/event"
)

// warnedRun records a run of one case, whose every cycle has these kinds so many times.
func warnedRun(tb testing.TB, s *Store, suite, platform, build string, cycles int, reason event.Reason, counts map[string]int) string {
	tb.Helper()
	j, err := s.NewRun(tb.Context(), time.Unix(1.8e9, 0), Orders{Suite: suite})
	if err != nil {
		tb.Fatal(err)
	}
	defer j.Close()
	events := []event.Event{event.RunStarted{ID: j.ID, Mode: event.Regression, Platform: platform, Build: build, Cases: []event.Case{{ID: "buy"}}}}
	result := event.Result{Case: "buy", Reason: reason}
	if reason != event.LaunchFailed {
		result.Time.Harness = time.Second
	}
	for n := 1; n <= cycles; n++ {
		warned := event.Warned{Cycle: n}
		for id, count := range counts {
			warned.Kinds = append(warned.Kinds, event.Warning{ID: id, Template: id, Level: event.WarningLevel, Count: count, Cases: []string{"buy"}})
		}
		events = append(events, event.CycleStarted{Cycle: n}, event.CaseEnded{Cycle: n, Result: result}, warned)
	}
	for _, e := range events {
		if err := j.Append(tb.Context(), e); err != nil {
			tb.Fatal(err)
		}
	}
	return j.ID
}

func TestWarningsAreComparedWithEarlierRuns(t *testing.T) {
	s := open(t, t.TempDir())
	warnedRun(t, s, "other", "pc", "0", 1, event.AnchorMatched, map[string]int{"fresh": 1})
	warnedRun(t, s, "ours", "phone", "0", 1, event.AnchorMatched, map[string]int{"fresh": 1})
	warnedRun(t, s, "ours", "pc", "0", 1, event.LaunchFailed, nil)
	first := warnedRun(t, s, "ours", "pc", "1", 3, event.AnchorMatched, map[string]int{"old": 1, "more": 2})
	warnedRun(t, s, "ours", "pc", "2", 3, event.AnchorMatched, map[string]int{"old": 1, "more": 2, "mended": 1, "later": 1})
	third := warnedRun(t, s, "ours", "pc", "3", 3, event.AnchorMatched, map[string]int{"old": 1, "more": 20, "later": 1, "fresh": 1})
	blocked := warnedRun(t, s, "ours", "pc", "4", 3, event.TargetNotFound, nil)
	for id, want := range map[string][]string{
		first: {"more 6/3 [buy] 1 true ", "old 3/3 [buy] 1 true "},
		third: {"fresh 3/3 [buy] 3 false new", "more 60/3 [buy] 1 true rising", "later 3/3 [buy] 2 false ", "old 3/3 [buy] 1 true ", "mended 0/0 [buy] 2 false gone"},
		// Nothing has gone from a case that was not played.
		blocked: nil,
	} {
		run, err := s.Load(t.Context(), id)
		var got []string
		for _, w := range run.Warnings {
			got = append(got, fmt.Sprintf("%s %d/%d %v %s %v %s", w.ID, w.Count, w.Cycles, w.Cases, w.First.Build, w.First.BeforeRecords, w.Trend))
		}
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Error(id, err, diff)
		}
	}
}

func TestChanceIsNoTrend(t *testing.T) {
	if rising(frequency{147, 147, 300}, frequency{165, 165, 300}) || rising(frequency{3, 3, 300}, frequency{1, 1, 5}) || missed(frequency{2, 2, 300}, 300) {
		t.Error("chance was taken for a trend")
	}
	if !rising(frequency{30, 30, 300}, frequency{147, 147, 300}) || !missed(frequency{147, 147, 300}, 10) {
		t.Error("a trend was taken for chance")
	}
}

func BenchmarkWarningsAfterAYear(b *testing.B) {
	s, err := Open(b.Context(), b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	defer s.Close()
	var id string
	for night := range 366 {
		counts := map[string]int{}
		for kind := range 200 {
			counts[fmt.Sprint(night+kind)] = 1
		}
		id = warnedRun(b, s, "ours", "pc", "1", 1, event.AnchorMatched, counts)
	}
	for b.Loop() {
		if run, err := s.Load(b.Context(), id); err != nil || len(run.Warnings) != 201 {
			b.Fatal(len(run.Warnings), err)
		}
	}
}
