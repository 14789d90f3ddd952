package fleet

import (
	"cmp"
	"slices"

	"midwatch/internal/forecast"
	"midwatch/internal/outlook"
	"midwatch/internal/suite"
)

// Balance shares one cycle's cases out so that the lanes should end together,
// given each one's history. It keeps chains whole and in the suite's order, and
// returns the ids for each lane: none, if there are too few chains.
func Balance(s *suite.Suite, platform string, cases []*suite.Case, histories [][]forecast.Run) [][]string {
	chains := suite.Chains(cases)
	costs := make([][]float64, len(histories))
	for lane, history := range histories {
		seconds := outlook.CaseSeconds(s, platform, cases, history)
		costs[lane] = make([]float64, len(chains))
		for i, chain := range chains {
			for _, c := range chain {
				costs[lane][i] += seconds[c.ID]
			}
		}
	}
	ids := make([][]string, len(histories))
	for i, lane := range assign(costs) {
		for _, c := range chains[i] {
			ids[lane] = append(ids[lane], c.ID)
		}
	}
	return ids
}

// assign gives each job, the longest first, to the lane that would end it soonest. costs is by lane, then job.
func assign(costs [][]float64) (lanes []int) {
	lanes = make([]int, len(costs[0]))
	order, length := make([]int, len(lanes)), make([]float64, len(lanes))
	for job := range order {
		order[job] = job
		for _, cost := range costs {
			length[job] += cost[job]
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(length[b], length[a]) })
	load := make([]float64, len(costs))
	for _, job := range order {
		best := 0
		for lane := range costs {
			if load[lane]+costs[lane][job] < load[best]+costs[best][job] {
				best = lane
			}
		}
		lanes[job], load[best] = best, load[best]+costs[best][job]
	}
	return lanes
}
