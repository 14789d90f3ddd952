package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/report/console"
)

// pageTimes tells where a run's time went.
type pageTimes struct {
	Accounts   []account
	Bridge     string
	Cycle      durations // of the cycles that ran to their end
	CycleCurve *curve
	FrameCurve *curve
	Slowest    []caseTime
	Others     []caseTime
}

// An account is one use of a run's time, or a part of the harness's.
type account struct {
	Name  string
	Part  bool
	Took  time.Duration
	Share float64
}

type durations struct {
	N                int
	Median, Min, Max time.Duration
}

// A caseTime is a case's product time when it passed. A miss would count its deadline.
type caseTime struct {
	ID string
	durations
	Resolution time.Duration // the coarsest
}

func newDurations(times []time.Duration) durations {
	n := len(times)
	if n == 0 {
		return durations{}
	}
	slices.Sort(times)
	return durations{n, (times[(n-1)/2] + times[n/2]) / 2, times[0], times[n-1]}
}

// Ratio is max/median.
func (r durations) Ratio() string {
	if r.Median == 0 {
		return "–"
	}
	return fmt.Sprintf("%.2f", float64(r.Max)/float64(r.Median))
}

func newPageTimes(run event.Run, rows []caseRow) pageTimes {
	t := pageTimes{Accounts: accounts(run), Bridge: bridgeShare(run)}
	var (
		took           []time.Duration
		cycles, frames []plotted
		cases          []caseTime
	)
	for _, c := range run.Cycles {
		if !c.Abandoned && !c.Unfinished {
			took, cycles = append(took, c.Took), append(cycles, plotted{float64(c.N), c.Took.Seconds()})
		}
	}
	for _, f := range run.Frames {
		frames = append(frames, plotted{float64(f.Cycle), 1000 * f.P95.Seconds()})
	}
	cycle := func(n float64) string { return fmt.Sprintf("cycle %.0f", n) }
	t.Cycle = newDurations(took)
	t.CycleCurve, t.FrameCurve = newCurve("Cycle time", "%.1f s", cycles, cycle), newCurve("Frame time, 95th percentile", "%.1f ms", frames, cycle)
	for _, row := range rows {
		c, product := caseTime{ID: row.ID}, took[:0]
		for _, r := range row.results {
			if r != nil && r.Reason.Verdict() == event.Pass {
				product, c.Resolution = append(product, r.Time.Product), max(c.Resolution, r.Resolution)
			}
		}
		if c.durations = newDurations(product); c.Max > 0 {
			cases = append(cases, c)
		}
	}
	slices.SortStableFunc(cases, func(a, b caseTime) int { return cmp.Compare(b.Median, a.Median) })
	shown := min(len(cases), 8)
	t.Slowest, t.Others = cases[:shown], cases[shown:]
	return t
}

// accounts has no row for the bridge, whose calls fall in every account: see [bridgeShare].
func accounts(run event.Run) []account {
	var (
		sum    event.Split
		chores event.Chores
		setup  time.Duration
	)
	for _, c := range run.Cycles {
		setup, sum.Recovery = setup+c.Setup-c.Recovery, sum.Recovery+c.Recovery
		for i := range c.Results {
			t, h := c.Results[i].Time, c.Results[i].Harness
			sum = event.Split{Product: sum.Product + t.Product, Waits: sum.Waits + t.Waits, Harness: sum.Harness + t.Harness, Recovery: sum.Recovery + t.Recovery}
			chores = event.Chores{Capture: chores.Capture + h.Capture, Search: chores.Search + h.Search, Input: chores.Input + h.Input}
		}
	}
	book := func(name string, part bool, d time.Duration) account {
		return account{name, part, d, float64(d) / float64(max(1, sum.Total()+setup))}
	}
	return []account{
		book("Product", false, sum.Product), book("Waits", false, sum.Waits), book("Harness", false, sum.Harness),
		book("capture", true, chores.Capture), book("search", true, chores.Search), book("input", true, chores.Input),
		book("the rest", true, max(0, sum.Harness-chores.Capture-chores.Search-chores.Input)),
		book("Recovery", false, sum.Recovery), book("Set-up", false, setup),
	}
}

// VitalFacts is what the summary says of the vitals.
func (p *page) VitalFacts() string {
	var out strings.Builder
	summary{console.New(&out)}.vitals(p.Run)
	return strings.TrimSpace(out.String())
}

// Doubt is the resolution in milliseconds, rounded up.
func (c caseTime) Doubt() int64 { return (c.Resolution + time.Millisecond - 1).Milliseconds() }
