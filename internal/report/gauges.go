package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

const (
	// enoughNights is the fewest from which anything is concluded about a usual night.
	enoughNights = 5
	// byChance is how often a usual night may seem worse.
	byChance = 0.01
	// headroom is what a suggested gate allows over the worst that a good night had.
	headroom = 1.25
	// mostLoads keeps the suggested load gates to the slowest cases.
	mostLoads = 5
)

// A gauge shows a green that is getting worse.
type gauge struct {
	Name   string `json:"name"`
	Detail string `json:"detail"` // tonight's rate beside that of earlier nights
	Worse  bool   `json:"worse"`
	Device string `json:"device,omitempty"`
}

// gauges returns none for a run without taps. Each device has its own, since it has its own past.
func gauges(run event.Run) []gauge {
	if len(run.Lanes) > 0 {
		all := []gauge{}
		for _, lane := range run.Lanes {
			for _, g := range gauges(lane) {
				g.Device, g.Detail = lane.Key(), "on "+lane.Key()+", "+g.Detail
				all = append(all, g)
			}
		}
		return all
	}
	var tonight event.Taps
	for _, cycle := range run.Cycles {
		for _, r := range cycle.Results {
			tonight.Add(event.Taps{Made: r.Taps, Repeats: r.Retaps, Fallbacks: r.Fallbacks})
		}
	}
	if tonight.Made == 0 {
		return []gauge{}
	}
	return []gauge{
		newGauge("repeated taps", tonight, run.Past.Taps, func(t event.Taps) int { return t.Repeats }),
		newGauge("point fallbacks", tonight, run.Past.Taps, func(t event.Taps) int { return t.Fallbacks }),
	}
}

func newGauge(name string, tonight event.Taps, earlier []event.Taps, count func(event.Taps) int) gauge {
	rate := func(t event.Taps) float64 { return float64(count(t)) / float64(t.Made) }
	g := gauge{Name: name, Detail: fmt.Sprintf("%d in %s (%.2f%%)", count(tonight), prose.Count(tonight.Made, "tap", "taps"), 100*rate(tonight))}
	if len(earlier) == 0 {
		g.Detail += "; no earlier night to compare with"
		return g
	}
	var all event.Taps
	for _, night := range earlier {
		all.Add(night)
	}
	g.Detail += fmt.Sprintf(", against %.2f%% over %s", 100*rate(all), prose.Count(len(earlier), "earlier night", "earlier nights"))
	if len(earlier) < enoughNights {
		g.Detail += ", which is too few to tell"
	} else if rate(tonight) > rate(all) {
		// Few taps can mislead, and so can many on nights that differ anyway.
		share := float64(tonight.Made) / float64(tonight.Made+all.Made)
		luck := mathext.RegIncBeta(float64(count(tonight)), float64(count(all)+1), share)
		g.Worse = luck < byChance && chanceOfNight(rate(tonight), each(earlier, rate)) < byChance
	}
	return g
}

// chanceOfNight is how likely one more night is to reach x, by Student's t.
func chanceOfNight(x float64, nights []float64) float64 {
	mean, sd := stat.MeanStdDev(nights, nil)
	if x <= mean {
		return 1
	}
	n := float64(len(nights))
	t := (x - mean) / (sd * math.Sqrt(1+1/n))
	return mathext.RegIncBeta((n-1)/2, 0.5, (n-1)/(n-1+t*t)) / 2
}

// suggestedGates is YAML for the suite's gates, worked out from its history, or "".
func suggestedGates(run event.Run) string {
	good := run.Past.Good
	var lines []string
	p95 := limit(good, time.Millisecond, func(p event.Peaks) (time.Duration, bool) { return p.FrameP95, p.FrameP95 > 0 })
	p99 := limit(good, time.Millisecond, func(p event.Peaks) (time.Duration, bool) { return p.FrameP99, p.FrameP99 > 0 })
	if p95 > 0 && p99 > 0 {
		lines = append(lines, fmt.Sprintf("  frames: {p95: %s, p99: %s}", p95, p99))
	}
	loads := map[string]time.Duration{}
	for _, c := range run.Cases {
		if d := limit(good, 100*time.Millisecond, func(p event.Peaks) (time.Duration, bool) { return p.Load[c.ID], p.Load[c.ID] > 0 }); d > 0 {
			loads[c.ID] = d
		}
	}
	slowest := slices.SortedFunc(maps.Keys(loads), func(a, b string) int { return cmp.Or(cmp.Compare(loads[b], loads[a]), cmp.Compare(a, b)) })
	if len(slowest) > 0 {
		lines = append(lines, "  load:")
	}
	for _, id := range slowest[:min(len(slowest), mostLoads)] {
		lines = append(lines, fmt.Sprintf("    %s: %s", strconv.Quote(id), loads[id]))
	}
	// A much shorter night says nothing of how far memory grows in this one, and what fell by chance can rise as far.
	const megabyte = 1_000_000
	growth := limit(good, megabyte, func(p event.Peaks) (int64, bool) {
		return max(p.Growth, -p.Growth), p.HasGrowth && float64(p.Cycles)*headroom >= float64(len(run.Cycles))
	})
	if growth > 0 {
		lines = append(lines, fmt.Sprintf("  memory: {growth: %dMB}", growth/megabyte))
	}
	if lines == nil {
		return ""
	}
	return "gates:\n" + strings.Join(lines, "\n") + "\n"
}

// limit is the worst that the nights measured, with headroom and rounded up, or zero if too few measured it.
func limit[T ~int64](nights []event.Peaks, step T, of func(event.Peaks) (T, bool)) T {
	var measured []T
	for _, night := range nights {
		if value, ok := of(night); ok {
			measured = append(measured, value)
		}
	}
	if len(measured) < enoughNights {
		return 0
	}
	return T(math.Ceil(float64(slices.Max(measured))*headroom/float64(step))) * step
}
