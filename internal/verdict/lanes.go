package verdict

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// This file holds what is different about judging a run on several devices.

// mostNamed keeps a sentence about sixty devices readable.
const mostNamed = 5

func someOf(items []string, total int, separator string) string {
	named := min(len(items), mostNamed)
	text := strings.Join(items[:named], separator)
	if total > named {
		text += fmt.Sprintf("%sand %d more", separator, total-named)
	}
	return text
}

// alone returns a lane as a run by itself, planned for no more than was its to do.
func alone(run, lane event.Run) event.Run {
	switch {
	case run.Plan.Sharing != event.EachDevice:
		lane.Plan = event.Plan{Cycles: len(lane.Cycles)}
	case run.Plan.Cycles > 0:
		lane.Plan.Cycles = max(len(lane.Cycles), min(lane.Plan.Cycles, run.Plan.Cycles/devices(run)))
	}
	lane.Plan.Sharing = ""
	if run.Plan.Sharing == event.SplitChains {
		lane.Gates.Passes = 0
		lane.Gates.Load = slices.DeleteFunc(slices.Clone(lane.Gates.Load), func(b event.LoadBound) bool {
			return hasCase(run, b.Case) && !hasCase(lane, b.Case)
		})
	}
	return lane
}

func devices(run event.Run) int { return max(1, len(run.Lanes)+len(neverBegan(run))) }

func hasCase(run event.Run, id string) bool {
	return slices.ContainsFunc(run.Cases, func(c event.Case) bool { return c.ID == id })
}

// LaneOutcomes tells, by each lane's id, what it came to by itself. That is for its device's history.
func LaneOutcomes(run event.Run) map[string]event.Outcome {
	outcomes := map[string]event.Outcome{}
	for _, lane := range run.Lanes {
		outcomes[lane.ID] = Conclude(alone(run, lane)).Outcome
	}
	return outcomes
}

// deviceGates judges the gates that are about one device.
func deviceGates(run event.Run) (gates []Gate) {
	if asked := run.Gates.Battery; asked.Floor > 0 {
		if g := BatteryGate(run); g.Held != nil || asked.Asked {
			gates = append(gates, g)
		}
	}
	return append(gates, loadGates(run)...)
}

// laneGates holds every device to those gates by itself. One that ran no
// counted cycle can break a gate, but need not have measured it.
func laneGates(run event.Run) (gates []Gate) {
	counted := map[string]bool{}
	for _, c := range run.Cycles {
		counted[c.Device] = true
	}
	byName := map[string]*bounds{}
	for _, lane := range run.Lanes {
		for _, g := range deviceGates(alone(run, lane)) {
			s := untold
			if g.Held != nil {
				s = map[bool]standing{true: met, false: over}[*g.Held]
			}
			if s != over && !counted[lane.Key()] {
				continue
			}
			if byName[g.Name] == nil {
				byName[g.Name], gates = &bounds{}, append(gates, Gate{Name: g.Name})
			}
			byName[g.Name].add(s, "on %s, %s", lane.Key(), g.Detail)
		}
	}
	for i, g := range gates {
		all := byName[g.Name]
		for s, said := range all {
			if len(said) > mostNamed {
				all[s] = []string{someOf(said, len(said), "; ")}
			}
		}
		gates[i] = all.gate(g.Name)
	}
	// What the run asks for and no lane judged has not been measured.
	for _, g := range deviceGates(event.Run{RunStarted: run.RunStarted}) {
		if byName[g.Name] == nil {
			gates = append(gates, g)
		}
	}
	return gates
}

// undone says what a shared run was to do, and did not.
func undone(run event.Run) (why []string) {
	if count, first := run.Missing(); count > 0 {
		numbers := make([]string, len(first))
		for i, n := range first {
			numbers[i] = strconv.Itoa(n)
		}
		why = append(why, fmt.Sprintf("%s no attempt that counts: %s", prose.Count(count, "cycle has", "cycles have"), someOf(numbers, count, ", ")))
	}
	if ids := unjudged(run); len(ids) > 0 {
		why = append(why, fmt.Sprintf("%s a result that counts: %s", prose.Count(len(ids), "case lacks", "cases lack"), someOf(ids, len(ids), ", ")))
	}
	var lost []string
	for _, n := range run.Notes {
		if n.Kind == event.EventsLost && !slices.Contains(lost, n.Device) {
			lost = append(lost, n.Device)
		}
	}
	if len(lost) > 0 {
		why = append(why, "part of what the devices sent could not be recorded: "+someOf(lost, len(lost), ", "))
	}
	if run.Plan.Sharing != event.EachDevice || run.End == nil {
		return why
	}
	short := neverBegan(run)
	for _, lane := range run.Lanes {
		if lane.End == nil || lane.End.Cut != "" || !slices.ContainsFunc(lane.Cycles, event.Cycle.Whole) {
			short = append(short, lane.Key())
		}
	}
	if len(short) > 0 {
		why = append(why, fmt.Sprintf("%s not run to the end: %s", prose.Count(len(short), "device did", "devices did"), someOf(short, len(short), ", ")))
	}
	return why
}

// neverBegan lists the devices of which there is a note, and no lane.
func neverBegan(run event.Run) (keys []string) {
	known := map[string]bool{"": true}
	for _, lane := range run.Lanes {
		known[lane.Key()] = true
	}
	for _, n := range run.Notes {
		if !known[n.Device] {
			known[n.Device], keys = true, append(keys, n.Device)
		}
	}
	return keys
}

// unjudged lists the cases that slipped between the lanes: a counted cycle ended
// without them, or they run once, and did so in vain in an attempt that does not count.
func unjudged(run event.Run) (ids []string) {
	type seen struct {
		inWhole       int
		ever, inScope bool
		inVain, done  bool
	}
	cases, whole := map[string]seen{}, 0
	for _, c := range run.Cycles {
		ended := c.Whole()
		if ended {
			whole++
		}
		for i := range c.Results {
			r := &c.Results[i]
			s := cases[r.Case]
			if s.ever, s.inScope = true, s.inScope || r.Reason != event.NotApplicable; ended {
				s.inWhole++
			}
			cases[r.Case] = s
		}
	}
	for _, c := range run.Uncounted {
		for _, r := range c.Results {
			s, v := cases[r.Case], r.Verdict()
			s.inVain, s.done = s.inVain || v == event.Blocked || v == event.Skip, s.done || v == event.Pass
			cases[r.Case] = s
		}
	}
	for _, c := range run.Cases {
		s := cases[c.ID]
		left := s.inWhole < whole
		if run.Plan.Sharing == event.SplitChains {
			left = !s.ever && run.End != nil
		}
		if left || s.ever && !s.inScope && s.inVain && !s.done {
			ids = append(ids, c.ID)
		}
	}
	return ids
}
