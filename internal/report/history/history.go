// Package history adds up a suite's nights, for the terminal, a page and JSON.
package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"midwatch/internal/event"
)

// usualOver is how many of a platform's latest nights decide what its usual cases are.
const usualOver = 10

// A History is what a suite's nights add up to, device by device.
type History struct {
	Case    string           `json:"case"` // the only one that is counted, or empty
	Devices []*deviceHistory `json:"devices"`
}

type deviceHistory struct {
	Platform  string         `json:"platform"`
	Device    string         `json:"device"`
	Nights    []nightHistory `json:"nights"`     // oldest first
	CycleTime timeSpread     `json:"cycle_time"` // of the nights with the usual cases
	Cases     []caseHistory  `json:"cases"`      // the worst first
}

type nightHistory struct {
	Run     string        `json:"run"`
	Started time.Time     `json:"started"`
	Build   string        `json:"build"`
	Outcome event.Outcome `json:"outcome"`
	Cycles  int           `json:"cycles"`
	Cases   int           `json:"cases"`
	Usual   bool          `json:"usual_cases"`
	passRate
	CycleTime   *timeRange `json:"cycle_time"`
	ProductTime *timeRange `json:"product_time,omitempty"` // of [History.Case]
}

type caseHistory struct {
	ID string `json:"id"`
	passRate
	Rate        *boundedRate `json:"pass_rate"`
	Nights      int          `json:"nights"`
	FailedOn    int          `json:"nights_failed"`
	ProductTime timeSpread   `json:"product_time"`

	times []event.Times
}

// New sums up nights, which come oldest first. If only is not empty, it counts just that case.
func New(nights []event.Night, only string) History {
	h := History{Case: only, Devices: []*deviceHistory{}}
	for _, platform := range nightsBy(nights, func(n event.Night) string { return n.Platform }) {
		usual := usualCases(platform)
		var cycles []*timeSpread
		cases := map[string][]*timeSpread{}
		for _, device := range nightsBy(platform, func(n event.Night) string { return n.Device }) {
			d := newDeviceHistory(device, usual, only)
			h.Devices, cycles = append(h.Devices, d), append(cycles, &d.CycleTime)
			for i, c := range d.Cases {
				cases[c.ID] = append(cases[c.ID], &d.Cases[i].ProductTime)
			}
		}
		acrossDevices(cycles)
		for _, spreads := range cases {
			acrossDevices(spreads)
		}
	}
	return h
}

func nightsBy(nights []event.Night, key func(event.Night) string) [][]event.Night {
	groups := map[string][]event.Night{}
	for _, n := range nights {
		groups[key(n)] = append(groups[key(n)], n)
	}
	var sorted [][]event.Night
	for _, k := range slices.Sorted(maps.Keys(groups)) {
		sorted = append(sorted, groups[k])
	}
	return sorted
}

func caseSelection(n event.Night) string {
	ids := make([]string, len(n.Cases))
	for i, c := range n.Cases {
		ids[i] = c.Case
	}
	return strings.Join(ids, "\n")
}

// usualCases is the selection that most cycles have run lately. A cycle of other cases takes another time.
func usualCases(nights []event.Night) (usual string) {
	cycles := map[string]int{}
	for _, n := range nights[max(0, len(nights)-usualOver):] {
		selection := caseSelection(n)
		if cycles[selection] += n.CycleTimes.N * len(n.Cases); cycles[selection] >= cycles[usual] {
			usual = selection
		}
	}
	return usual
}

func newDeviceHistory(nights []event.Night, usual, only string) *deviceHistory {
	d := &deviceHistory{Platform: nights[0].Platform, Device: nights[0].Device}
	var cycles []event.Times
	index := map[string]int{}
	for _, n := range nights {
		night := nightHistory{
			Run: n.Run, Started: n.Started, Build: n.Build, Outcome: cmp.Or(n.Outcome, "unfinished"),
			Cycles: n.Peaks.Cycles, Cases: len(n.Cases), Usual: caseSelection(n) == usual, CycleTime: newTimeRange(n.CycleTimes),
		}
		if night.Usual {
			cycles = append(cycles, n.CycleTimes)
		}
		for _, summary := range n.Cases {
			if summary.Case == only {
				night.ProductTime = newTimeRange(summary.Product)
			} else if only != "" {
				continue
			}
			if _, known := index[summary.Case]; !known {
				index[summary.Case], d.Cases = len(d.Cases), append(d.Cases, caseHistory{ID: summary.Case})
			}
			c := &d.Cases[index[summary.Case]]
			night.add(summary)
			c.add(summary)
			c.Nights, c.FailedOn, c.times = c.Nights+1, c.FailedOn+min(summary.Failed, 1), append(c.times, summary.Product)
		}
		d.Nights = append(d.Nights, night)
	}
	d.CycleTime = newTimeSpread(cycles)
	for i, c := range d.Cases {
		d.Cases[i].Rate, d.Cases[i].ProductTime = c.bounded(), newTimeSpread(c.times)
	}
	slices.SortFunc(d.Cases, func(a, b caseHistory) int {
		return cmp.Or(cmp.Compare(b.Fail*max(a.Pass+a.Fail, 1), a.Fail*max(b.Pass+b.Fail, 1)), cmp.Compare(b.Unjudged(), a.Unjudged()), cmp.Compare(a.ID, b.ID))
	})
	return d
}

// timeOf is the night's product time if one case is shown, and else its cycle time.
func (h History) timeOf(n nightHistory) *timeRange {
	if h.Case != "" {
		return n.ProductTime
	}
	return n.CycleTime
}

// TimeName names the time that is shown night by night.
func (h History) TimeName() string {
	if h.Case != "" {
		return "Product time"
	}
	return "Cycle time"
}
