package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// Brief is a few lines of plain text on a run, for a message.
func Brief(run event.Run, dir string) string {
	p := newPage(run, dir)
	lines := []string{fmt.Sprintf("%s: run %s of %s on %s", p.Headline(), run.ID, run.Suite, p.DeviceLabel())}
	if len(p.Why) > 0 {
		lines = append(lines, prose.Clip(strings.Join(p.Why, "; "), longestText))
	}
	lines = append(lines, p.judgedInBrief())
	if out, _ := split(p.table.devices, (*device).Out); len(out) > 0 {
		lines = append(lines, "Dropped out: "+prose.Clip(prose.Some(each(out, (*device).Name)), longestText))
	}
	for _, k := range capAt(p.PassingBugs(), 5).Shown {
		lines = append(lines, "Known bug "+prose.Clip(k.Sentence(), longestText))
	}
	todos, _ := split(p.Todos(), func(t todo) bool { return t.Section != "known" })
	for _, t := range capAt(todos, 3).Shown {
		lines = append(lines, "• "+t.Action+": "+t.Why)
	}
	return prose.Plain(strings.Join(append(lines, "Report: "+filepath.Join(dir, PageName)), "\n"))
}

func (p *page) judgedInBrief() string {
	return fmt.Sprintf("The machine judged %d of %s, in %s and %v.",
		p.Judged, prose.Count(p.InScope, "case", "cases"), prose.Count(len(p.Cycles), "cycle", "cycles"), rounded(p.Length()))
}
