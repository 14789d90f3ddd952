package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// missingCycles is as in "2 cycles with no attempt that counts: 4, 7", or empty.
func missingCycles(run event.Run) string {
	const most = 8
	count, first := run.Missing()
	if count == 0 {
		return ""
	}
	first = first[:min(len(first), most)]
	text := prose.Count(count, "cycle", "cycles") + " with no attempt that counts: " + strings.Join(each(first, strconv.Itoa), ", ")
	if count > len(first) {
		text += fmt.Sprintf(" and %d more", count-len(first))
	}
	return text
}

// deviceGaps names what a run on several devices could not see. Devices with the same gap share a line.
func deviceGaps(run event.Run) (out []string) {
	if text := missingCycles(run); text != "" {
		out = append(out, text)
	}
	table := newCrossTable(run)
	if keys := unheard(run); len(keys) > 0 {
		out = append(out, fmt.Sprintf("what %s did after its worker was lost, which may hold a FAIL; once that is back, fetch it with `%s` and the same --data", table.names.some(keys), attachCommand(run)))
	}
	var order []string
	on, ran := map[string][]string{}, 0
	add := func(d *device, gap string) {
		if on[gap] = append(on[gap], d.Key); len(on[gap]) == 1 {
			order = append(order, gap)
		}
	}
	var idle []string
	for _, d := range table.devices {
		if len(d.Lane.Cycles) == 0 {
			idle = append(idle, d.Key)
			continue
		}
		ran++
		if never := judgedElsewhere(run, table, d.Key); len(never) > 0 && run.Plan.Sharing != event.SplitChains {
			add(d, prose.Count(len(never), "case", "cases")+" that only other devices judged ("+prose.Some(never)+")")
		}
		for _, gap := range missedVitals(d.Lane) {
			add(d, gap)
		}
		if never := neverRead(d.Lane); len(never) > 0 {
			add(d, strings.Join(never, ", "))
		}
	}
	if len(idle) > 0 {
		out = append(out, "anything on "+table.names.some(idle)+", which ran no cycle")
	}
	if slices.ContainsFunc(run.Notes, func(n event.Note) bool { return n.Kind == event.EventsLost }) {
		out = append(out, "what a device sent, and could not be recorded")
	}
	if run.Plan.Sharing == event.SplitChains && ran > 1 {
		out = append(out, "differences between devices, since the cases were shared out")
	}
	for _, gap := range order {
		if len(on[gap]) < ran {
			gap = "on " + table.names.some(on[gap]) + ": " + gap
		}
		out = append(out, gap)
	}
	return out
}

// unheard lists the lanes of lost workers that have not been heard to their end.
func unheard(run event.Run) (keys []string) {
	for _, lane := range run.Lanes {
		if lane.End == nil && slices.ContainsFunc(run.Notes, func(n event.Note) bool { return n.Kind == event.WorkerLost && n.Device == lane.Key() }) {
			keys = append(keys, lane.Key())
		}
	}
	return keys
}

// attachCommand is a shell command that reads on in a lab's run.
func attachCommand(run event.Run) string {
	words := run.Rerun
	if len(words) == 0 {
		words = []string{"midwatch", "run", "SUITE"}
	}
	return prose.ShellLine(append(slices.Clone(words), "--attach", run.ID)...)
}

// judgedElsewhere lists the cases that some device judged, but not this one.
func judgedElsewhere(run event.Run, table crossTable, key string) (ids []string) {
	for _, c := range run.Cases {
		if t := table.cells[c.ID][key]; t.Judged()+t[event.NA] > 0 {
			continue
		}
		for _, t := range table.cells[c.ID] {
			if t.Judged() > 0 {
				ids = append(ids, c.ID)
				break
			}
		}
	}
	return ids
}
