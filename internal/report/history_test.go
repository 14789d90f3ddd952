package report

import (
	"math"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
)

func TestPassRateBounds(t *testing.T) {
	for want, rate := range map[string]passRate{
		"100% (69.15 to 100)":   {Pass: 10, Blocked: 90},
		"50% (18.7 to 81.3)":    {Pass: 5, Fail: 5},
		"0% (0 to 30.85)":       {Fail: 10},
		"99.99% (99.99 to 100)": {Pass: 999_999, Fail: 1},
		"not judged":            {Evidence: 3},
	} {
		if got := rate.bounded().String(); got != want {
			t.Errorf("%+v is %s, not %s", rate, got, want)
		}
	}
}

func timedNight(device, id string, times ...float64) event.Night {
	n := event.Night{Platform: "p", Device: device}
	for _, s := range times {
		n.CycleTimes.Add(event.Times{N: 1, Total: s, Squares: s * s, Least: s, Most: s})
	}
	n.Cases = []event.CaseSummary{{Case: id, Product: n.CycleTimes}}
	return n
}

func TestSpreadsTellNightsAndDevicesApart(t *testing.T) {
	h := NewHistory([]event.Night{timedNight("x", "a", 1, 2, 3), timedNight("x", "a", 5, 6, 7), timedNight("y", "a", 10), timedNight("x", "b", 99)}, "")
	for _, s := range []timeSpread{h.Devices[0].CycleTime, h.Devices[0].Cases[0].ProductTime} {
		if *s.All != (timeRange{6, 4, 1, 7}) || *s.WithinNight != 1 || math.Abs(float64(*s.AcrossNights)-math.Sqrt(8))+math.Abs(float64(*s.AcrossDevices)-math.Sqrt(18)) > 1e-9 {
			t.Errorf("%v", s)
		}
	}
	if s := h.Devices[1].CycleTime; s.WithinNight != nil || s.AcrossNights != nil {
		t.Errorf("one cycle has a spread: %v", s)
	}
}

func TestHistoryKeepsTextAsText(t *testing.T) {
	const odd = "<b id=x>\x1b[2J"
	n := timedNight(odd, odd, 1)
	n.Build, n.Platform = odd, odd
	h := NewHistory([]event.Night{n}, odd)
	var page, text strings.Builder
	if err := h.WritePage(&page); err != nil {
		t.Fatal(err)
	}
	h.WriteText(&text)
	wantText(t, page.String(), "&lt;b id=x&gt;", "unfinished")
	if strings.Contains(page.String(), "<b id") || strings.Contains(page.String()+text.String(), "\x1b") {
		t.Error(page.String(), text.String())
	}
}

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
