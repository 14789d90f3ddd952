package history

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"

	"midwatch/internal/prose"
	"midwatch/internal/report"
)

//go:embed page.html
var pageText string

// WritePage writes the history as one page that needs no other file.
func (h History) WritePage(w io.Writer) error {
	page, err := template.New("history.html").Funcs(template.FuncMap{
		"style":   func() template.CSS { return template.CSS(report.Look) }, //nolint:gosec // our own file
		"plain":   prose.Plain,
		"percent": func(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) },
		"chart":   h.chart,
		"timeOf":  h.timeOf,
		"latestFirst": func(nights []nightHistory) []nightHistory {
			nights = slices.Clone(nights)
			slices.Reverse(nights)
			return nights
		},
	}).Parse(pageText)
	if err != nil {
		return err
	}
	return page.Execute(w, h)
}

// A nightChart draws each night's times from zero up.
type nightChart struct {
	Top, First, Last string
	Bars             []nightBar
}

// A nightBar is placed in shares of its chart, from the top left.
type nightBar struct {
	Night             nightHistory
	X, Min, Mean, Max float64
}

// chart is nil if there is nothing to draw.
func (h History) chart(nights []nightHistory) *nightChart {
	nights = slices.DeleteFunc(slices.Clone(nights), func(n nightHistory) bool { return h.timeOf(n) == nil || h.Case == "" && !n.Usual })
	top := 0.0
	for _, n := range nights {
		top = max(top, h.timeOf(n).Max)
	}
	if top == 0 {
		return nil
	}
	c := &nightChart{Top: inSeconds(top), First: nights[0].Run, Last: nights[len(nights)-1].Run}
	for i, n := range nights {
		t := h.timeOf(n)
		c.Bars = append(c.Bars, nightBar{n, (float64(i) + 0.5) / float64(len(nights)), 1 - t.Min/top, 1 - t.Mean/top, 1 - t.Max/top})
	}
	return c
}
