package report

import (
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
)

func TestAGaugeIsWorseOnlyWhenTheDataCarriesIt(t *testing.T) {
	for name, c := range map[string]struct {
		taps, repeats int
		earlier       []int // in 1000 taps each
		worse         bool
	}{
		"a clear rise":       {1000, 60, []int{10, 12, 8, 11, 9}, true},
		"a rise from none":   {1000, 10, []int{0, 0, 0, 0, 0}, true},
		"one after none":     {1000, 1, []int{0, 0, 0, 0, 0}, false},
		"too few nights":     {1000, 60, []int{10, 12, 8, 11}, false},
		"too few taps":       {10, 1, []int{10, 12, 8, 11, 9}, false},
		"nights that differ": {1000, 60, []int{5, 70, 10, 50, 2}, false},
		"a fall":             {1000, 0, []int{10, 12, 8, 11, 9}, false},
	} {
		run := event.Run{Cycles: []event.Cycle{{Results: []event.Result{{Taps: c.taps, Retaps: c.repeats}}}}}
		run.Past.Taps = each(c.earlier, func(n int) event.Taps { return event.Taps{Made: 1000, Repeats: n} })
		if g := gauges(run); g[0].Worse != c.worse || g[1].Worse {
			t.Errorf("%s: %+v", name, g)
		}
	}
}

func TestGatesAreSuggestedFromEnoughGoodNights(t *testing.T) {
	run := event.Run{RunStarted: event.RunStarted{Cases: []event.Case{{ID: "007"}, {ID: "new"}}}}
	for i := range enoughNights {
		if got := suggestedGates(run); got != "" {
			t.Errorf("from %d nights: %s", i, got)
		}
		run.Past.Good = append(run.Past.Good, event.Peaks{
			Cycles: 10, FrameP95: 16 * time.Millisecond, FrameP99: 32 * time.Millisecond, Growth: int64(i) * 10e6, HasGrowth: true,
			Load: map[string]time.Duration{"007": time.Duration(i+1) * time.Second},
		})
	}
	wantText(t, suggestedGates(run), "gates:\n  frames: {p95: 20ms, p99: 40ms}\n  load:\n    \"007\": 6.3s\n  memory: {growth: 50MB}\n")
	if run.Cycles = make([]event.Cycle, 300); strings.Contains(suggestedGates(run), "memory") {
		t.Error("short nights set the growth of a long one")
	}
}
