package verdict

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"midwatch/internal/event"
)

// goodRun passes but for the gates that a test adds.
func goodRun(cycles int) event.Run {
	run := event.Run{End: &event.RunEnded{}}
	for n := range cycles {
		run.Cycles = append(run.Cycles, event.Cycle{N: n + 1, Took: 10 * time.Second})
	}
	return run
}

func wantGate(t *testing.T, run event.Run, name string, want event.Outcome, says string) {
	t.Helper()
	c := Conclude(run)
	g := c.Gates[len(c.Gates)-1]
	if c.Outcome != want || g.Name != name || (g.Held == nil) != (want == event.Inconclusive) || !strings.Contains(g.Detail, says) {
		t.Errorf("got %+v, want %s and %q", c, want, says)
	}
}

func TestFramesGate(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		cycles []event.Histogram
		want   event.Outcome
		says   string
	}{
		{nil, event.Inconclusive, "no frame times"},
		{[]event.Histogram{{20 * ms: 99}}, event.Inconclusive, "p99 needs 100 frames"},
		{[]event.Histogram{{21 * ms: 99}}, event.Failed, "p95 is 21ms, over its bound of 20ms"},
		{[]event.Histogram{{20 * ms: 99, 900 * ms: 1}}, event.Passed, "p99 is 20ms, within 40ms (from 100 frames, covering 25%"},
		// The cycles' own percentiles, averaged, would say the opposite in these two.
		{[]event.Histogram{{10 * ms: 990}, {500 * ms: 10}}, event.Passed, "p95 is 10ms"},
		{[]event.Histogram{{25 * ms: 900}, {5 * ms: 100}}, event.Failed, "p95 is 25ms"},
	} {
		run := goodRun(2)
		run.Gates.Frames = []event.FrameBound{{Percentile: 95, Most: 20 * ms}, {Percentile: 99, Most: 40 * ms}}
		for i, times := range c.cycles {
			run.Frames = append(run.Frames, event.NewFrames(i+1, times, 5*time.Second))
		}
		wantGate(t, run, "frames", c.want, c.says)
	}
}

func TestAHistogramsPercentileIsNeverLowAndBarelyHigh(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		times := rapid.SliceOfN(rapid.Map(rapid.Int64Range(0, 1e10), func(n int64) time.Duration { return time.Duration(n) }), 1, 200).Draw(t, "times")
		p, h := rapid.IntRange(1, 100).Draw(t, "p"), event.Histogram{}
		h.Add(times...)
		slices.Sort(times)
		exact := times[event.Rank(p, len(times))-1]
		if got := h.Percentile(p); got < exact || got > exact+max(100*time.Microsecond, exact/100) {
			t.Fatalf("got %v for %v", got, exact)
		}
	})
}

func TestLoadGate(t *testing.T) {
	took := func(ms time.Duration, n int) []event.Result {
		return slices.Repeat([]event.Result{{
			Case: "a", Reason: event.AnchorMatched, Resolution: 50 * time.Millisecond,
			Time: event.Split{Product: ms * time.Millisecond, Waits: time.Minute, Harness: time.Minute},
		}}, n)
	}
	unjudged := []event.Result{{Case: "a", Reason: event.ScreenOnly, Time: event.Split{Product: time.Minute}}}
	for _, c := range []struct {
		results []event.Result
		want    event.Outcome
		says    string
	}{
		{append(took(950, 1), unjudged...), event.Passed, "950ms ± 50ms of product time (p95 of 1 PASS), within 1s"},
		{took(951, 1), event.Inconclusive, "too close"},
		{took(1050, 1), event.Inconclusive, "too close"},
		{took(1051, 1), event.Failed, "over its bound of 1s"},
		{append(took(400, 19), took(9000, 1)...), event.Passed, "400ms"},
		{append(took(400, 18), took(9000, 1)...), event.Failed, "9s"},
		{unjudged, event.Inconclusive, "no PASS"},
		{took(0, 3), event.Inconclusive, "no PASS with product time"},
	} {
		run := goodRun(len(c.results))
		run.Gates.Load = []event.LoadBound{{Case: "a", Most: time.Second}}
		for i := range c.results {
			run.Cycles[i].Results = c.results[i : i+1]
		}
		wantGate(t, run, "load", c.want, c.says)
	}
}

func TestMemoryGate(t *testing.T) {
	for _, c := range []struct {
		cycles    int
		megabytes []int64
		want      event.Outcome
		says      string
	}{
		{1, []int64{100}, event.Inconclusive, "2 cycles, and has 1"},
		{10, []int64{100, 100}, event.Inconclusive, "5 cycles, and has 2"},
		{2, []int64{100, 150}, event.Passed, "grew by 50 MB from the end of cycle 1 to that of cycle 2, within"},
		{2, []int64{200, 100}, event.Passed, "fell by 100 MB"},
		{4, []int64{100, 120, 140, 160}, event.Failed, "grew by 60 MB"},
		{4, []int64{100, 100, 100, 900}, event.Passed, "0 B"},
		{4, []int64{10, 100, 100, 100}, event.Passed, "0 B"},
		{6, []int64{100, 100, 100, 100, 300, 300}, event.Failed, "200 MB"},
		{6, []int64{100, 150, 200, 250, 300, 90}, event.Failed, "over"},
	} {
		run := goodRun(c.cycles)
		run.Gates.Memory = event.MemoryGate{Growth: 50e6, Kept: true}
		for i, mb := range c.megabytes {
			run.Samples = append(run.Samples, event.Sample{Moment: event.CycleStart, Cycle: i + 1, Vitals: event.Vitals{Memory: new(int64(1))}},
				event.Sample{Moment: event.CycleEnd, Cycle: i + 1, Vitals: event.Vitals{Memory: new(mb * 1e6)}})
		}
		wantGate(t, run, "memory", c.want, c.says)
		if run.Gates.Memory.Kept = false; c.want == event.Passed {
			c.want = event.Inconclusive
		}
		wantGate(t, run, "memory", c.want, "only with `reset: keep`")
	}
}
