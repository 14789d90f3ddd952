package cli

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"midwatch/internal/device"
	"midwatch/internal/prose"
)

type treeJSON struct {
	Size    [2]int       `json:"size"`
	Total   int          `json:"total"`
	Widgets []widgetJSON `json:"widgets"`
}

type widgetJSON struct {
	Path  string       `json:"path"`
	Kind  string       `json:"kind"`
	Rect  [4]float64   `json:"rect"`
	Text  string       `json:"text"`
	Reach device.Reach `json:"reach"`
	By    string       `json:"by,omitempty"`
}

func newTreeJSON(tree device.Layout, filter string, mask func(string) string) treeJSON {
	all := slices.Concat(tree.Found...)
	doc := treeJSON{Size: [2]int{tree.Size.X, tree.Size.Y}, Total: len(all), Widgets: []widgetJSON{}}
	scale := func(fraction float64, side int) float64 {
		if side == 0 {
			return math.Round(1000*fraction) / 1000
		}
		return math.Round(fraction * float64(side))
	}
	for _, w := range all {
		a, size := w.Area, tree.Size
		row := widgetJSON{
			Path: mask(string(w.Path)), Kind: mask(w.Kind), Text: mask(w.Text), Reach: w.Reach, By: mask(string(w.By)),
			Rect: [4]float64{scale(a.X, size.X), scale(a.Y, size.Y), scale(a.W, size.X), scale(a.H, size.Y)},
		}
		if strings.Contains(strings.ToLower(row.Path+"\n"+row.Kind+"\n"+row.Text), strings.ToLower(filter)) {
			doc.Widgets = append(doc.Widgets, row)
		}
	}
	return doc
}

func (doc treeJSON) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	flat := strings.NewReplacer("\n", " ", "\t", " ")
	cell := func(text string) string { return prose.Plain(flat.Replace(text)) }
	_, _ = fmt.Fprintln(table, "PATH\tKIND\tRECTANGLE\tREACH\tTEXT")
	for _, row := range doc.Widgets {
		reach, text, r := string(row.Reach), "", row.Rect
		if row.By != "" {
			reach += " by " + cell(row.By)
		}
		if row.Text != "" {
			text = fmt.Sprintf("%.80q", row.Text)
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%g,%g %gx%g\t%s\t%s\n", cell(row.Path), cell(row.Kind), r[0], r[1], r[2], r[3], reach, text)
	}
	_, _ = fmt.Fprintf(table, "\n%d of %d widgets.\n", len(doc.Widgets), doc.Total)
	return table.Flush()
}
