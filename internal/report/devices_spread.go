package report

import (
	"fmt"
	"maps"
	"slices"

	"midwatch/internal/event"
)

// A crossTable counts the results of each case on each device, in all attempts.
type crossTable struct {
	devices []*device
	names   deviceNames
	cells   map[string]map[string]event.Tally // by case and key
}

func newCrossTable(run event.Run) crossTable {
	if !run.Shared() {
		return crossTable{}
	}
	devices := devicesOf(run)
	t := crossTable{devices, namesOf(devices), map[string]map[string]event.Tally{}}
	for _, c := range run.Attempts() {
		for i := range c.Results {
			r := &c.Results[i]
			if t.cells[r.Case] == nil {
				t.cells[r.Case] = map[string]event.Tally{}
			}
			if t.cells[r.Case][c.Device] == nil {
				t.cells[r.Case][c.Device] = event.Tally{}
			}
			t.cells[r.Case][c.Device][r.Reason.Verdict()]++
		}
	}
	return t
}

// having lists the devices on which a case had a verdict.
func (t crossTable) having(id string, v event.Verdict) (keys []string) {
	for key, tally := range t.cells[id] {
		if tally[v] > 0 {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// spread says where something showed, among the devices that could have shown it: those
// that judged one of its cases or, if it has none, ran at all. It is empty in a run on one device.
func (t crossTable) spread(on []string, cases ...string) string {
	if len(t.devices) == 0 || len(on) == 0 {
		return ""
	}
	could := map[string]bool{}
	for _, key := range on {
		could[key] = true
	}
	on = slices.Sorted(maps.Keys(could))
	for _, d := range t.devices {
		judged := func(id string) bool { return t.cells[id][d.Key].Judged() > 0 }
		if slices.ContainsFunc(cases, judged) || len(cases) == 0 && d.Counted+d.Uncounted > 0 {
			could[d.Key] = true
		}
	}
	all := fmt.Sprintf("all %d devices", len(on))
	if len(on) == 2 {
		all = "both devices"
	}
	switch {
	case len(could) == 1:
		return "on " + t.names.some(on) + ", with no other device to compare"
	case len(on) == 1:
		return fmt.Sprintf("only on %s, of %d devices", t.names.some(on), len(could))
	case len(on) == len(t.devices):
		return "on " + all
	case len(on) == len(could):
		return "on " + all + " that could tell"
	}
	return fmt.Sprintf("on %d of %d devices: %s", len(on), len(could), t.names.some(on))
}
