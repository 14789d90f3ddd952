package history

import (
	"math"
	"strings"
	"testing"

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
	h := New([]event.Night{timedNight("x", "a", 1, 2, 3), timedNight("x", "a", 5, 6, 7), timedNight("y", "a", 10), timedNight("x", "b", 99)}, "")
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
	h := New([]event.Night{n}, odd)
	var page, text strings.Builder
	if err := h.WritePage(&page); err != nil {
		t.Fatal(err)
	}
	h.WriteText(&text)
	if !strings.Contains(page.String(), "&lt;b id=x&gt;") || !strings.Contains(page.String(), "unfinished") {
		t.Error(page.String())
	}
	if strings.Contains(page.String(), "<b id") || strings.Contains(page.String()+text.String(), "\x1b") {
		t.Error(page.String(), text.String())
	}
}
