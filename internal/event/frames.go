package event

import (
	"maps"
	"slices"
	"time"
)

// Frames tells how long the game's frames took in one cycle.
type Frames struct {
	Cycle         int
	Count         int
	P50, P95, P99 time.Duration
	Sampled       time.Duration // what the counted frames took together
	Times         Histogram
}

func (Frames) event() {}

// NewFrames sums up a cycle's frames.
func NewFrames(cycle int, times Histogram, sampled time.Duration) Frames {
	return Frames{
		Cycle: cycle, Count: times.Count(), Sampled: sampled, Times: times,
		P50: times.Percentile(50), P95: times.Percentile(95), P99: times.Percentile(99),
	}
}

// FrameTimes returns the frames of all cycles, and the share of the cycles' time that they cover.
func (r Run) FrameTimes() (times Histogram, share float64) {
	times = Histogram{}
	var sampled, whole time.Duration
	for _, f := range r.Frames {
		sampled += f.Sampled
		for took, n := range f.Times {
			times[took] += n
		}
	}
	for _, c := range r.Cycles {
		whole += c.Took
	}
	return times, float64(sampled) / float64(max(whole, sampled, 1))
}

// A Histogram counts durations, each rounded up to 0.1 ms or, from 100 ms, to
// three digits. So it compares exactly with a bound that is written likewise.
type Histogram map[time.Duration]int

// Add counts durations.
func (h Histogram) Add(times ...time.Duration) {
	for _, d := range times {
		width := 100 * time.Microsecond
		for d/width >= 1000 {
			width *= 10
		}
		h[(d+width-1)/width*width]++
	}
}

// Count is how many were added.
func (h Histogram) Count() (count int) {
	for _, n := range h {
		count += n
	}
	return count
}

// Percentile returns the least duration that p percent of them do not exceed, or zero if there is none.
func (h Histogram) Percentile(p int) time.Duration {
	left := Rank(p, h.Count())
	for _, d := range slices.Sorted(maps.Keys(h)) {
		if left -= h[d]; left <= 0 {
			return d
		}
	}
	return 0
}

// Rank is the place, from 1, of the pth percentile among n values in order.
func Rank(p, n int) int { return (p*n + 99) / 100 }
