package sheet

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/suite/edit"
)

var resultHeadings = []string{"Verdict", "Reason", "Frequency", "Detail"}

// gravity lists the verdicts so that a row shows the last that its case had in any cycle.
var gravity = []event.Verdict{event.NA, event.Skip, event.Pass, event.Evidence, event.Blocked, event.Fail}

// An outcome is a case's gravest verdict in a run.
type outcome struct {
	gravity int
	reasons []string
	detail  string // of the first cycle with that verdict
	cycles  int    // with that verdict
	of      int
}

func outcomes(run event.Run) map[string]outcome {
	all := map[string]outcome{}
	for _, cycle := range run.Cycles {
		for _, r := range cycle.Results {
			o, g := all[r.Case], slices.Index(gravity, r.Verdict())
			if o.of == 0 || g > o.gravity {
				o = outcome{gravity: g, detail: r.Detail, of: o.of}
			}
			if o.of++; g == o.gravity {
				if o.cycles++; !slices.Contains(o.reasons, string(r.Reason)) {
					o.reasons = append(o.reasons, string(r.Reason))
				}
			}
			all[r.Case] = o
		}
	}
	return all
}

func (o outcome) cells() []string {
	if o.of == 0 {
		return []string{"NOT RUN", "not_in_run", "", ""}
	}
	unit := "cycles"
	if o.of == 1 {
		unit = "cycle"
	}
	return []string{string(gravity[o.gravity]), strings.Join(o.reasons, ", "), fmt.Sprintf("%d of %d %s", o.cycles, o.of, unit), clean(o.detail)}
}

// A Match tells how a sheet's rows and a run's cases met.
type Match struct {
	NotRun  int      // rows whose case was not in the run
	Rowless []string // the run's cases that have no row, each with its verdict, gravest first
}

// WriteResults writes a copy of the sheet, with a run's verdicts to the right of its rows.
func (s *Sheet) WriteResults(path string, run event.Run) (Match, error) {
	var match Match
	original, _ := os.Stat(s.Path)
	if target, err := os.Stat(path); err == nil && os.SameFile(original, target) {
		return match, fmt.Errorf("%s is the sheet itself, which is never changed; name another file", path)
	}
	additions := map[*table]addition{}
	for _, t := range s.tables {
		head := t.rows[t.index]
		if i := len(head.cells) - len(resultHeadings); i >= 0 && slices.Equal(head.cells[i:], resultHeadings) {
			return match, fmt.Errorf("%s: %s has the results of a run already; name the original sheet", s.Path, t.place(head.n))
		}
		additions[t] = addition{head.n: resultHeadings}
	}
	all := outcomes(run)
	for _, c := range s.Cases {
		if additions[c.table][c.row] = all[c.ID].cells(); all[c.ID].of == 0 {
			match.NotRun++
		}
		delete(all, c.ID)
	}
	for id := range all {
		match.Rowless = append(match.Rowless, id)
	}
	slices.SortFunc(match.Rowless, func(a, b string) int { return cmp.Or(all[b].gravity-all[a].gravity, cmp.Compare(a, b)) })
	for i, id := range match.Rowless {
		match.Rowless[i] = fmt.Sprintf("%s (%s)", id, gravity[all[id].gravity])
	}
	data, err := s.source.with(additions)
	if err != nil {
		return match, fmt.Errorf("cannot copy %s: %w", s.Path, err)
	}
	if w, ok := s.source.(workbook); ok {
		for _, t := range s.tables {
			s.Notes = append(s.Notes, w.unsortable(t.name)...)
		}
	}
	return match, edit.Write(edit.Content{Path: path, Data: data})
}
