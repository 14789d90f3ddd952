package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"midwatch/internal/event"
	"midwatch/internal/verdict"
)

// Progress shows a run as it goes: a line for each verdict and, on a terminal,
// a bar beneath them.
type Progress struct {
	console
	run   event.RunStarted
	cycle int
	done  int // results in this cycle
	tally event.Tally
}

// NewProgress makes a view that prints to w.
func NewProgress(w io.Writer) *Progress {
	return &Progress{console: newConsole(w), tally: event.Tally{}}
}

// Show takes the next event, once it has been recorded.
func (p *Progress) Show(e event.Event) {
	if p.width > 0 {
		p.print("\r" + ansi.EraseEntireLine)
	}
	switch e := e.(type) {
	case event.RunStarted:
		p.run = e
		p.paragraph(0, fmt.Sprintf("Run %s: %s of %s on %s (%s), %s", e.ID, verdict.Count(len(e.Cases), "case", "cases"),
			e.Suite, e.Platform, e.Device, verdict.Count(e.Plan.Cycles, "cycle", "cycles")))
	case event.CycleStarted:
		p.cycle, p.done = e.Cycle, 0
	case event.CaseEnded:
		p.done++
		p.tally[e.Result.Verdict()]++
		// On a terminal, later cycles show only what is not routine.
		if v := e.Result.Verdict(); p.width == 0 || e.Cycle == 1 || v == event.Fail || v == event.Blocked {
			p.verdict(e.Cycle, e.Result.Case, e.Result.Reason, e.Result.Detail)
		}
	case event.CaseAmended:
		p.verdict(e.Cycle, e.Case, e.Reason, e.Detail)
	case event.Crash:
		p.print(fmt.Sprintf("cycle %d  %s outside any case\n", e.Cycle, p.paint(event.Fail, "crash")))
		p.paragraph(4, e.Detail)
	case event.RunEnded:
		return
	}
	if p.width > 0 {
		p.print(ansi.Truncate(p.bar(), p.width-1, ""))
	}
}

func (p *Progress) verdict(cycle int, id string, reason event.Reason, detail string) {
	v := reason.Verdict()
	p.print(fmt.Sprintf("cycle %d  %s  %s  %s\n", cycle, p.label(v), Plain(id), reason))
	if v == event.Fail || v == event.Blocked {
		p.paragraph(4, detail)
	}
}

func (p *Progress) bar() string {
	cases := len(p.run.Cases)
	share := float64(max(p.cycle-1, 0)*cases+p.done) / float64(p.run.Plan.Cycles*cases)
	rest := fmt.Sprintf(" %d/%d  %s", p.cycle, p.run.Plan.Cycles, p.counts(p.tally))
	cells := min(max(p.width-1-ansi.StringWidth(rest), 5), 30)
	full := int(share * float64(cells))
	return strings.Repeat("█", full) + strings.Repeat("░", cells-full) + rest
}
