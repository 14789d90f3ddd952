package verdict

import (
	"fmt"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// loadPercentile lets one result in twenty be slow. Of fewer, it is the slowest.
const loadPercentile = 95

func loadGate(run event.Run) Gate {
	passes := map[string][]*event.Result{}
	for _, c := range run.Cycles {
		for i := range c.Results {
			if r := &c.Results[i]; r.Verdict() == event.Pass {
				passes[r.Case] = append(passes[r.Case], r)
			}
		}
	}
	var all bounds
	for _, b := range run.Gates.Load {
		results := passes[b.Case]
		if !slices.ContainsFunc(results, func(r *event.Result) bool { return r.Time.Product > 0 }) {
			all.add(untold, "the load time of case %s is unknown, since it has no PASS with product time in this run", b.Case)
			continue
		}
		least, took, most := loadTime(results, -1), loadTime(results, 0), loadTime(results, +1)
		seen := fmt.Sprintf("case %s took %v ± %v of product time (p%d of %d PASS)",
			b.Case, prose.Brief(took), prose.Brief(max(most-took, took-least)), loadPercentile, len(results))
		switch {
		case least > b.Most:
			all.add(over, "%s, over its bound of %v", seen, b.Most)
		case most > b.Most:
			all.add(untold, "%s, too close to its bound of %v to tell", seen, b.Most)
		default:
			all.add(met, "%s, within %v", seen, b.Most)
		}
	}
	return all.gate("load")
}

// loadTime is the percentile of product times, each moved by its resolution in the given direction.
func loadTime(results []*event.Result, direction int) time.Duration {
	times := make([]time.Duration, len(results))
	for i, r := range results {
		times[i] = r.Time.Product + time.Duration(direction)*r.Resolution
	}
	slices.Sort(times)
	return times[event.Rank(loadPercentile, len(times))-1]
}
