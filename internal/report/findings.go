package report

import (
	"cmp"
	"slices"

	"midwatch/internal/event"
	"midwatch/internal/verdict"
)

// findings is what a run asks of a person, by whom it asks. Its text is the
// game's and the user's own: each view escapes it.
type findings struct {
	verdict.Conclusion
	Tally              event.Tally
	Judged, InScope    int // cases: with a PASS or a FAIL in some cycle, and not NA
	Game, Rig, Suite   []*finding
	Bugs               []*finding // the FAILs that the suite lists as known
	Evidence, Skips    []*finding
	Flaky              []flakyCase // the least steady first
	CloseToTheirWindow []closeCall // the closest first

	rows  []caseRow
	table crossTable
}

// A finding is all the results that have one cause.
type finding struct {
	Reason event.Reason
	Cases  []struck // none for a crash outside any case
	Cycles []int    // in which it showed
	Bug    string   // the known bug that it is, if any
	Count  int
	First  event.Result // in Cycles[0]

	// These are set in a run on several devices.
	Device             string // that had First
	Spread             string // as in "only on pixel, of 6 devices"
	on                 []string
	counted, uncounted int // the attempts in which it showed
	last               attempt

	// Since is the first run after the last good one that had this FAIL; nil if none had.
	Since *event.Origin
	// NewCases counts the cases that no such run saw fail in this way. It is zero without earlier runs.
	NewCases int
}

// An attempt is one device's go at a cycle.
type attempt struct {
	cycle  int
	device string
}

// struck is one case's share in a finding.
type struck struct {
	ID       string
	Count    int
	Detail   string   // of the first
	Pictures []string // likewise
}

// A flakyCase both passed and failed, or was blocked, in one run.
type flakyCase struct {
	ID                      string
	Passed, Failed, Blocked int
}

// A closeCall is a case that passed with little of an anchor's window to spare.
type closeCall struct {
	ID            string
	Worst         float64 // share of the window
	Close, Passed int
}

// closeShare is the share of its window from which an anchor is close to the end.
const closeShare = 0.8

func newFindings(run event.Run) findings {
	all := findings{Conclusion: verdict.Conclude(run), Tally: run.Tally(), rows: caseRows(run), table: newCrossTable(run)}
	for _, f := range findCauses(run) {
		list := &all.Suite
		f.Spread = all.table.spread(f.on, f.CaseIDs()...)
		switch v := f.Reason.Verdict(); {
		case f.Bug != "":
			list = &all.Bugs
		case v == event.Fail:
			list = &all.Game
			f.compare(run.Past)
		case v == event.Evidence:
			list = &all.Evidence
		case v == event.Skip:
			list = &all.Skips
		case f.Reason.Rig() || f.Reason == event.Interrupted:
			list = &all.Rig
		}
		*list = append(*list, f)
	}
	slices.SortStableFunc(all.Game, func(a, b *finding) int { return cmp.Compare(b.novelty(), a.novelty()) })
	judged, never := judgedCases(run)
	all.Judged, all.InScope = judged, judged+len(never)
	all.reviewCases(run)
	return all
}

// findCauses groups all that is neither PASS nor NA, most frequent first.
// Of an uncounted attempt it takes the FAILs, so that a rerun hides none.
func findCauses(run event.Run) (all []*finding) {
	type key struct {
		reason event.Reason
		gist   string
		inCase bool
		bug    string
	}
	type share struct {
		*finding
		id string
	}
	index, shares := map[key]*finding{}, map[share]int{}
	add := func(at attempt, counts bool, r *event.Result) {
		k := key{r.Reason, gist(r.Reason, r.Detail), r.Case != "", ""}
		if run.IsKnown(*r) {
			k.bug = run.Known[r.Case].Bug
		}
		f := index[k]
		if f == nil {
			f = &finding{Reason: r.Reason, Bug: k.bug, First: *r, Device: at.device}
			index[k], all = f, append(all, f)
		}
		if f.Count++; f.Count == 1 || f.Cycles[len(f.Cycles)-1] != at.cycle {
			f.Cycles = append(f.Cycles, at.cycle)
		}
		if f.Count == 1 || f.last != at {
			if f.last, f.on = at, append(f.on, at.device); counts {
				f.counted++
			} else {
				f.uncounted++
			}
		}
		if k.inCase {
			i, known := shares[share{f, r.Case}]
			if !known {
				i, f.Cases = len(f.Cases), append(f.Cases, struck{ID: r.Case, Detail: r.Detail, Pictures: r.Pictures})
				shares[share{f, r.Case}] = i
			}
			f.Cases[i].Count++
		}
	}
	for n, c := range run.Attempts() {
		counts := n < len(run.Cycles)
		for i := range c.Results {
			if v := c.Results[i].Reason.Verdict(); v == event.Fail || counts && v != event.Pass && v != event.NA {
				add(attempt{c.N, c.Device}, counts, &c.Results[i])
			}
		}
	}
	for _, crash := range run.Crashes {
		c, found := run.Cycle(crash.Cycle)
		add(attempt{crash.Cycle, crash.Device}, !run.Shared() || found && c.Device == crash.Device, &event.Result{Reason: crash.Reason(), Detail: crash.Detail})
	}
	slices.SortStableFunc(all, func(a, b *finding) int { return cmp.Compare(b.Count, a.Count) })
	return all
}

func (f *finding) compare(past event.Past) {
	for _, c := range f.Cases {
		switch origin, known := past.Failing[event.Failure{Case: c.ID, Reason: f.Reason}]; {
		case known && (f.Since == nil || origin.Run < f.Since.Run): // a run's ID starts with its time
			f.Since = &origin
		case !known && past.Runs > 0:
			f.NewCases++
		}
	}
}

// New reports whether there were earlier runs, and none since the last good one had this failure.
func (f *finding) New() bool { return f.NewCases > 0 && f.Since == nil }

// novelty puts what is new ahead of what has spread, and that ahead of what is known.
func (f *finding) novelty() int {
	switch {
	case f.New():
		return 3
	case f.NewCases > 0:
		return 2
	case f.Since == nil:
		return 1
	}
	return 0
}

// reviewCases finds those that are flaky, and the close calls.
func (all *findings) reviewCases(run event.Run) {
	// A case that never passed on a device is steady there, however it does elsewhere.
	steady := func(id, key string) bool { return key != "" && all.table.cells[id][key][event.Pass] == 0 }
	uncounted := map[string]int{}
	for _, c := range run.Uncounted {
		for _, r := range failsOf(c) {
			if !steady(r.Case, c.Device) {
				uncounted[r.Case]++
			}
		}
	}
	for _, c := range all.rows {
		flaky, near := flakyCase{ID: c.ID, Failed: uncounted[c.ID]}, closeCall{ID: c.ID}
		for n, r := range c.results {
			if r == nil {
				continue
			}
			switch v := r.Reason.Verdict(); {
			case steady(c.ID, run.Cycles[n].Device):
			case v == event.Pass:
				flaky.Passed++
				if near.Worst = max(near.Worst, r.Margin); r.Margin >= closeShare {
					near.Close++
				}
			case v == event.Fail:
				flaky.Failed++
			case v == event.Blocked && !r.Reason.Rig() && r.Reason != event.Interrupted:
				flaky.Blocked++
			}
		}
		if flaky.Passed > 0 && flaky.Failed+flaky.Blocked > 0 {
			all.Flaky = append(all.Flaky, flaky)
		}
		if near.Passed = flaky.Passed; near.Close > 0 {
			all.CloseToTheirWindow = append(all.CloseToTheirWindow, near)
		}
	}
	slices.SortStableFunc(all.Flaky, func(a, b flakyCase) int { return cmp.Compare(b.Failed+b.Blocked, a.Failed+a.Blocked) })
	slices.SortStableFunc(all.CloseToTheirWindow, func(a, b closeCall) int { return cmp.Compare(b.Worst, a.Worst) })
}

// A caseRow is one case's result in each of a run's cycles, nil where it has none.
type caseRow struct {
	event.Case
	results []*event.Result
}

func caseRows(run event.Run) (rows []caseRow) {
	index := map[string]int{}
	row := func(c event.Case) caseRow {
		i, known := index[c.ID]
		if !known {
			i, rows = len(rows), append(rows, caseRow{c, make([]*event.Result, len(run.Cycles))})
			index[c.ID] = i
		}
		return rows[i]
	}
	for _, c := range run.Cases {
		row(c)
	}
	for n, c := range run.Cycles {
		for i := range c.Results {
			row(event.Case{ID: c.Results[i].Case}).results[n] = &c.Results[i]
		}
	}
	return rows
}
