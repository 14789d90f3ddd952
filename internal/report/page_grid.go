package report

import (
	"fmt"
	"slices"
	"strings"

	"midwatch/internal/event"
)

// mostColumns is about as many as a screen can tell apart. Beyond it, cycles share a column.
const mostColumns = 300

// A grid shows each case's verdict in each cycle.
type grid struct {
	Columns, PerColumn int
	All                gridRow
	Troubled, Steady   []gridRow // Steady rows hold only PASS and NA
}

// A gridRow is drawn as one path for each verdict, with a stroke for each run of equal cells.
type gridRow struct {
	event.Case
	Columns int
	Paths   []gridPath
	Counts  string
}

type gridPath struct {
	Verdict event.Verdict
	Path    string
}

// cellOrder orders verdicts, so that a shared column shows its gravest. No result at all is the lightest.
func cellOrder() []event.Verdict {
	return []event.Verdict{"", event.NA, event.Pass, event.Skip, event.Evidence, event.Blocked, event.Fail}
}

// strokes draws a run of cells in a row that is 16 high. Each verdict has a shape of its own, as well as a colour.
func strokes(out *strings.Builder, v event.Verdict, from int, width float64) {
	var heights []int // of the strokes' middles; page_report.css has their thickness
	switch v {
	case event.Blocked:
		heights = []int{4}
	case event.Evidence:
		heights = []int{12}
	case event.Skip:
		heights = []int{1, 15}
	default:
		heights = []int{8}
	}
	for _, y := range heights {
		fmt.Fprintf(out, "M%d %dh%g", from, y, width)
	}
}

func newGrid(run event.Run, rows []caseRow) grid {
	g := grid{PerColumn: max(1, (len(run.Cycles)+mostColumns-1)/mostColumns)}
	g.Columns = (len(run.Cycles) + g.PerColumn - 1) / g.PerColumn
	order, gravest := cellOrder(), make([]int, g.Columns)
	allCells, allCounts := make([]int, len(rows)*g.Columns), make([]int, len(rows)*len(order))
	for n := range run.Cycles { // as the results lie in memory
		column := n / g.PerColumn
		for i := range rows {
			if r := rows[i].results[n]; r != nil {
				rank, cell := slices.Index(order, r.Reason.Verdict()), &allCells[i*g.Columns+column]
				*cell, gravest[column] = max(*cell, rank), max(gravest[column], rank)
				allCounts[i*len(order)+rank]++
			}
		}
	}
	for i, c := range rows {
		cells, counts := allCells[i*g.Columns:][:g.Columns], allCounts[i*len(order):]
		row := gridRow{Case: c.Case, Columns: g.Columns, Paths: drawCells(cells)}
		tally := event.Tally{}
		for rank, v := range order {
			tally[v] = counts[rank]
		}
		if row.Counts = tallyInWords(tally); row.Counts == "" || slices.Max(cells) > slices.Index(order, event.Pass) {
			g.Troubled = append(g.Troubled, row)
		} else {
			g.Steady = append(g.Steady, row)
		}
	}
	g.All = gridRow{Columns: g.Columns, Paths: drawCells(gravest)}
	return g
}

// drawCells draws ranks of [cellOrder]. In a short run each cell stands apart, so that they can be counted.
func drawCells(cells []int) (drawn []gridPath) {
	order := cellOrder()
	paths, apart := make([]strings.Builder, len(order)), len(cells) <= 40
	for from, to := 0, 1; from < len(cells); from, to = to, to+1 {
		width := 0.9
		if !apart {
			for to < len(cells) && cells[to] == cells[from] {
				to++
			}
			width = float64(to - from)
		}
		strokes(&paths[cells[from]], order[cells[from]], from, width)
	}
	for rank := 1; rank < len(order); rank++ {
		if paths[rank].Len() > 0 {
			drawn = append(drawn, gridPath{order[rank], paths[rank].String()})
		}
	}
	return drawn
}

// Legend shows each verdict's shape.
func (grid) Legend() []gridRow {
	return each(event.Verdicts(), func(v event.Verdict) gridRow {
		var path strings.Builder
		strokes(&path, v, 0, 1)
		return gridRow{Columns: 1, Paths: []gridPath{{v, path.String()}}, Counts: string(v)}
	})
}
