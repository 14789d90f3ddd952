package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/report/console"
)

// mostWideColumns is how many devices have room for a name across and a count in each cell.
const mostWideColumns = 8

// A deviceGrid shows each case's gravest verdict on each device.
type deviceGrid struct {
	Devices capped[*device]
	Narrow  bool
	Rows    []deviceRow
}

type deviceRow struct {
	event.Case
	Pattern string // as in "FAIL only on pixel, of 6 devices"
	Cells   []deviceCell
	rank    int // of its gravest verdict, in [cellOrder]
	reach   int // how many devices had that
}

type deviceCell struct {
	Verdict event.Verdict // empty without a result
	Text    string
	Title   string
}

// mark gives each verdict a shape, as well as a colour.
func mark(v event.Verdict) string {
	return map[event.Verdict]string{event.Pass: "✓", event.Fail: "✕", event.Evidence: "?", event.Blocked: "■", event.Skip: "○", event.NA: "–"}[v]
}

// tallyInWords is as in "2 FAIL, 1 PASS", the gravest first.
func tallyInWords(t event.Tally) string {
	var words []string
	for _, v := range slices.Backward(cellOrder()) {
		if t[v] > 0 {
			words = append(words, fmt.Sprintf("%d %s", t[v], v))
		}
	}
	return strings.Join(words, ", ")
}

// DeviceGrids are that of the cases with trouble, the gravest and most widespread first, and that of the rest.
func (p *page) DeviceGrids() (grids struct{ Troubled, Steady deviceGrid }) {
	devices := p.table.devices
	if len(devices) > mostRows {
		devices = troubledFirst(devices)
	}
	g := deviceGrid{Devices: capAt(devices, mostRows), Narrow: len(devices) > mostWideColumns}
	rows := each(p.Cases, func(c event.Case) deviceRow { return g.row(p.table, c) })
	grids.Troubled, grids.Steady = g, g
	grids.Steady.Rows, grids.Troubled.Rows = split(rows, func(r deviceRow) bool { return r.Pattern == "" })
	slices.SortStableFunc(grids.Troubled.Rows, func(a, b deviceRow) int { return cmp.Or(b.rank-a.rank, b.reach-a.reach) })
	return grids
}

func (g deviceGrid) row(table crossTable, c event.Case) deviceRow {
	row, order := deviceRow{Case: c}, cellOrder()
	gravest := func(t event.Tally) (rank, all int) {
		for v, n := range t {
			rank, all = max(rank, slices.Index(order, v)), all+n
		}
		return rank, all
	}
	for _, t := range table.cells[c.ID] {
		rank, _ := gravest(t)
		row.rank = max(row.rank, rank)
	}
	if v := order[row.rank]; v == "" {
		row.Pattern = "no result"
	} else if v != event.Pass && v != event.NA {
		on := table.having(c.ID, v)
		row.Pattern, row.reach = string(v)+" "+table.spread(on, c.ID), len(on)
	}
	row.Cells = each(g.Devices.Shown, func(d *device) deviceCell {
		t := table.cells[c.ID][d.Key]
		rank, all := gravest(t)
		cell := deviceCell{Verdict: order[rank], Text: mark(order[rank])}
		if all > 0 && !g.Narrow {
			cell.Text += fmt.Sprintf(" %d/%d", t[cell.Verdict], all)
		}
		if all > 0 && cell.Verdict != event.Pass {
			cell.Title = d.Key + ": " + tallyInWords(t)
		}
		return cell
	})
	return row
}

// A deviceCard is a device's row in the table, and its measures.
type deviceCard struct {
	*device
	Tone   event.Verdict
	Median time.Duration // of its whole cycles
	Facts  string
	Curves []curve
}

// DeviceCards lists the devices, those with trouble first. Only the first have curves.
func (p *page) DeviceCards() capped[deviceCard] {
	first, drawn := capAt(troubledFirst(p.table.devices), 2*mostRows), 0
	return capped[deviceCard]{each(first.Shown, func(d *device) deviceCard {
		times := newPageTimes(d.Lane, nil)
		c := deviceCard{device: d, Tone: event.NA, Median: times.Cycle.Median}
		if d.Out() {
			c.Tone = event.Blocked
		}
		var facts strings.Builder
		out := summary{console.New(&facts)}
		out.vitals(d.Lane)
		if frames := frameTimes(d.Lane); frames != "" {
			out.fact("Frames", frames)
		}
		for _, g := range gauges(d.Lane) {
			out.fact("Gauge", g.Name+": "+g.Detail)
		}
		if c.Facts = strings.TrimSpace(facts.String()); drawn < mostCards && len(d.Lane.Cycles) > 0 {
			drawn, c.Curves = drawn+1, vitalCurves(d.Lane)
			for _, more := range []*curve{times.CycleCurve, times.FrameCurve} {
				if more != nil {
					c.Curves = append(c.Curves, *more)
				}
			}
		}
		return c
	}), first.More}
}

func (p *page) NoteRows() capped[event.Note] { return capAt(p.Notes, mostRows) }

// An attemptRow is an attempt that does not count.
type attemptRow struct {
	N                            int
	Device, Why, Results, Failed string
	GameLog                      string
}

// AttemptRows lists the uncounted attempts, those with a FAIL first.
func (p *page) AttemptRows() capped[attemptRow] {
	failed, others := split(p.Uncounted, func(c event.Cycle) bool { return len(failsOf(c)) > 0 })
	first := capAt(slices.Concat(failed, others), mostRows)
	return capped[attemptRow]{each(first.Shown, func(c event.Cycle) attemptRow {
		return attemptRow{
			c.N, p.table.names.one(c.Device), whyUncounted(p.Run, c), tallyInWords(c.Tally()),
			prose.Some(each(failsOf(c), func(r event.Result) string { return r.Case })), p.link(c.Dir() + "/game.log"),
		}
	}), first.More}
}

// deviceTodos is what a run on several devices asks beyond its results.
func (p *page) deviceTodos() (list []todo) {
	if out, _ := split(p.table.devices, (*device).Out); len(out) > 0 {
		why := prose.Some(each(out, func(d *device) string { return d.Name() + " (" + d.Standing() + ")" }))
		if len(out) == 1 && out[0].Why != "" {
			why += ": " + out[0].Why
		}
		list = append(list, todo{"devices", "See to " + prose.Count(len(out), "device", "devices") + " that dropped out", prose.Clip(why, 240)})
	}
	if text := missingCycles(p.Run); text != "" && p.End != nil && p.End.Cut == "" {
		list = append(list, todo{"unmeasured", "Run what was left undone", text})
	}
	if faults := p.labFaults(); len(faults) > 0 {
		list = append(list, todo{"notes", "Check the lab's hosts and network", prose.Clip(strings.Join(faults, "; "), 240)})
	}
	return list
}

// labFaults sums up the notes, as one fault leaves several.
func (p *page) labFaults() (faults []string) {
	for _, fault := range []struct {
		kind  event.NoteKind
		words string
	}{
		{event.EventsLost, "results were lost from "},
		{event.WorkerLost, "contact was lost with "},
		{event.LeaseLost, "another device played a cycle again for "},
		{event.HubAway, "the hub was out of reach for "},
	} {
		if notes, _ := split(p.Notes, func(n event.Note) bool { return n.Kind == fault.kind }); len(notes) > 0 {
			names := each(notes, func(n event.Note) string { return cmp.Or(p.table.names.one(n.Device), "the collecting host") })
			slices.Sort(names)
			faults = append(faults, fault.words+prose.Some(slices.Compact(names)))
		}
	}
	return faults
}

// UncountedFails counts the FAILs that the run's totals leave out.
func (p *page) UncountedFails() (n int) {
	for _, c := range p.Uncounted {
		n += len(failsOf(c))
	}
	return n
}

// CycleEnds are the numbers of the first and the last cycle.
func (p *page) CycleEnds() (ends struct{ First, Last int }) {
	if ends.First, ends.Last = 1, len(p.Cycles); p.Shared() && ends.Last > 0 {
		ends.First, ends.Last = p.Cycles[0].N, p.Cycles[ends.Last-1].N
	}
	return ends
}
