package history

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"midwatch/internal/prose"
	"midwatch/internal/report/console"
)

// What the terminal shows of each device. The page shows all.
const (
	nightsShown = 14
	casesShown  = 30
)

// WriteText prints the history for a terminal.
func (h History) WriteText(w io.Writer) {
	c := console.New(w)
	for _, d := range h.Devices {
		c.Paragraph(0, fmt.Sprintf("%s on %s: %s", d.Platform, d.Device, prose.Count(len(d.Nights), "night", "nights")))
		nights := [][]string{{"Run", "Build", "Outcome", "Cycles", "Cases", "PASS", "FAIL", "Unjudged", h.TimeName()}}
		for _, n := range d.Nights[max(0, len(d.Nights)-nightsShown):] {
			nights = append(nights, cells(n.Run, n.Build, n.Outcome, n.Cycles, n.Cases, n.Pass, n.Fail, n.Unjudged(), h.timeOf(n)))
		}
		table(c, nights, len(d.Nights), "earlier")

		spread := func(name string, s timeSpread) []string {
			return cells(name, s.All, s.WithinNight, s.AcrossNights, s.AcrossDevices)
		}
		rates := [][]string{{"Case", "Pass rate (95% bounds)", "PASS", "FAIL", "Unjudged", "Nights with a FAIL"}}
		times := [][]string{{"Time", "Mean (range)", "Within a night", "Across nights", "Across devices"}, spread("(a cycle)", d.CycleTime)}
		for _, k := range d.Cases[:min(len(d.Cases), casesShown)] {
			rates = append(rates, cells(k.ID, k.Rate, k.Pass, k.Fail, k.Unjudged(), fmt.Sprintf("%d of %d", k.FailedOn, k.Nights)))
			if k.ProductTime.All != nil {
				times = append(times, spread(k.ID, k.ProductTime))
			}
		}
		table(c, rates, len(d.Cases), "no worse")
		table(c, times, 0, "")
		c.Print("\n")
	}
	c.Paragraph(0, "Pass rates are of PASS and FAIL; EVIDENCE, BLOCKED and SKIP are unjudged.\n"+
		"A case's time is its product time when it passed, and ± is a standard deviation.")
}

func cells(values ...any) (row []string) {
	for _, v := range values {
		row = append(row, prose.OneLine(fmt.Sprint(v)))
	}
	return row
}

// table prints a heading and rows, and says how many of all were left out.
func table(c console.Console, rows [][]string, all int, leftOut string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	c.Print("\n")
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			line += "  " + cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell))
		}
		c.Print(strings.TrimRight(line, " ") + "\n")
	}
	if more := all - (len(rows) - 1); more > 0 {
		c.Paragraph(2, fmt.Sprintf("and %d %s; --html and --json have all", more, leftOut))
	}
}
