package record

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"midwatch/internal/event"
)

func openTimed(tb testing.TB) *Store {
	tb.Helper()
	s, err := Open(tb.Context(), tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = s.Close() })
	return s
}

func recordTimed(tb testing.TB, s *Store, suite string, start event.RunStarted, events ...event.Event) string {
	tb.Helper()
	j, err := s.NewRun(tb.Context(), time.Now(), Orders{Suite: suite})
	if err != nil {
		tb.Fatal(err)
	}
	defer j.Close()
	start.ID, start.At = j.ID, time.Now()
	for _, e := range append([]event.Event{start}, events...) {
		if err := j.Append(tb.Context(), e); err != nil {
			tb.Fatal(err)
		}
	}
	return j.ID
}

func TestTimingsKeepSuitesPlatformsDevicesAndModesApart(t *testing.T) {
	s := openTimed(t)
	on := func(platform, device string) event.RunStarted {
		return event.RunStarted{Mode: event.Regression, Platform: platform, Device: device}
	}
	tap, see := event.PartTime{Key: "a: tap", Verb: "tap", Took: time.Second}, event.PartTime{Key: "a: see", Verb: "see", Took: 3 * time.Second}
	one, both := event.Timed{Parts: []event.PartTime{tap}}, event.Timed{Parts: []event.PartTime{see, tap}}
	other := recordTimed(t, s, "s", on("phone", "B"), one)
	first := recordTimed(t, s, "s", on("phone", "A"), one, both)
	second := recordTimed(t, s, "s", on("phone", "A"), one)
	recordTimed(t, s, "s", on("pc", "A"), one)
	recordTimed(t, s, "t", on("phone", "A"), one)
	recordTimed(t, s, "s", on("phone", "C"))
	recordTimed(t, s, "s", event.RunStarted{Mode: "calibration", Platform: "phone", Device: "A"}, one)

	once := []PartSum{{"a: tap", "tap", 1, 1}}
	onA := []TimedRun{{first, []PartSum{{"a: tap", "tap", 2, 2}, {"a: see", "see", 1, 3}}}, {second, once}}
	for device, want := range map[string][]TimedRun{"": onA, "A": onA, "B": {{other, once}}, "C": nil} {
		if got, err := s.Timings(t.Context(), "s", "phone", device); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("device %q: got %v, %v; want %v", device, got, err, want)
		}
	}
}

// BenchmarkTimings reads a million sums, each of which stands for a night's cycles.
func BenchmarkTimings(b *testing.B) {
	s := openTimed(b)
	var cycle event.Timed
	for i := range 1_000_000/mostTimedRuns + 1 {
		cycle.Parts = append(cycle.Parts, event.PartTime{Key: fmt.Sprintf("case-%d: tap button", i), Verb: "tap", Took: time.Second})
	}
	for range mostTimedRuns {
		recordTimed(b, s, "s", event.RunStarted{Mode: event.Regression}, cycle)
	}
	for b.Loop() {
		if runs, err := s.Timings(b.Context(), "s", "", ""); err != nil || len(runs) != mostTimedRuns {
			b.Fatal(len(runs), err)
		}
	}
}
