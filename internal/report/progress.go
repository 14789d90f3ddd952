package report

import (
	"fmt"
	"io"
	"strings"
	"time"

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

	finish, toldFinish time.Time // as forecast; zero if there is no forecast
}

// NewProgress makes a view that prints to w.
func NewProgress(w io.Writer) *Progress {
	return &Progress{console: newConsole(w), tally: event.Tally{}}
}

// Resume takes up a run that has begun before.
func (p *Progress) Resume(run event.Run) {
	p.run, p.tally, p.cycle = run.RunStarted, run.Tally(), len(run.Cycles)
	p.heading("Resuming run")
}

func (p *Progress) heading(verb string) {
	r, length := p.run, verdict.Count(p.run.Plan.Cycles, "cycle", "cycles")
	if until := "until " + r.Plan.Until.Local().Format("Mon 15:04:05 MST"); r.Plan.Cycles == 0 {
		length = until
	} else if !r.Plan.Until.IsZero() {
		length = until + " or for " + length
	}
	p.paragraph(0, fmt.Sprintf("%s %s: %s of %s on %s (%s), %s", verb, r.ID, verdict.Count(len(r.Cases), "case", "cases"), r.Suite, r.Platform, deviceLabel(r), length))
}

// Show takes the next event, once it has been recorded.
func (p *Progress) Show(e event.Event) {
	p.erase()
	switch e := e.(type) {
	case event.RunStarted:
		p.run = e
		p.heading("Run")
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
	case event.Incident:
		p.incident(e)
	case event.Abnormal:
		p.paragraph(0, "Abnormal: "+e.Sentence())
	case event.RestStarted:
		p.paragraph(0, "Pausing: "+e.Why+".")
	case event.RestEnded:
		if e.Recovered {
			p.paragraph(0, "The device has recovered.")
		}
	case event.RunEnded:
		return
	}
	p.draw()
}

// erase takes the bar away, and draw puts it back.
func (p *Progress) erase() {
	if p.width > 0 {
		p.print("\r" + ansi.EraseEntireLine)
	}
}

func (p *Progress) draw() {
	if p.width > 0 {
		p.print(ansi.Truncate(p.bar(time.Now()), p.width-1, ""))
	}
}

func (p *Progress) verdict(cycle int, id string, reason event.Reason, detail string) {
	v := reason.Verdict()
	p.print(fmt.Sprintf("cycle %d  %s  %s  %s\n", cycle, p.label(v), Plain(id), reason))
	if v == event.Fail || v == event.Blocked {
		p.paragraph(4, detail)
	}
}

// bar shows how near the run is to the nearer of its plan's ends.
func (p *Progress) bar(now time.Time) string {
	plan, share, rest := p.run.Plan, 0.0, fmt.Sprintf(" %d", p.cycle)
	if cases := len(p.run.Cases); plan.Cycles*cases > 0 {
		share = float64(max(p.cycle-1, 0)*cases+p.done) / float64(plan.Cycles*cases)
		rest += fmt.Sprintf("/%d", plan.Cycles)
	}
	if !plan.Until.IsZero() {
		left := max(plan.Until.Sub(now), 0)
		share = max(share, 1-float64(left)/float64(max(plan.Until.Sub(p.run.At), 1)))
		if p.finish.IsZero() {
			rest += fmt.Sprintf(", %v left", left.Round(time.Second))
		}
	}
	if !p.finish.IsZero() {
		rest += ", ends " + event.Later(p.finish, now).Local().Format("15:04")
	}
	rest += "  " + p.counts(p.tally)
	cells := min(max(p.width-1-ansi.StringWidth(rest), 5), 30)
	full := int(min(share, 1) * float64(cells))
	return strings.Repeat("█", full) + strings.Repeat("░", cells-full) + rest
}
