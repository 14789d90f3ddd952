package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/report/console"
)

// Progress shows a run as it goes: a line for each verdict and, on a terminal,
// a bar beneath them. It and its lanes are safe for use by many goroutines.
type Progress struct {
	*board
	lane   string    // the device's name; empty for the run itself
	done   int       // results in the cycle under way
	expect time.Time // its own finish, as forecast
}

// A board is the terminal and the counts, which a run's lanes share.
type board struct {
	sync.Mutex
	console.Console
	run   event.RunStarted
	cycle int // the highest that has begun
	tally event.Tally
	over  bool // the run has ended, and the bar has gone

	lanes []*Progress
	ended map[int]bool // the cycles that a lane has ended

	forecast           sync.Once
	finish, toldFinish time.Time // as forecast; zero if there is no forecast
}

// NewProgress makes a view that prints to w.
func NewProgress(w io.Writer) *Progress {
	return &Progress{board: &board{Console: console.New(w), tally: event.Tally{}, ended: map[int]bool{}}}
}

// Lane returns the view of one device's share of the run, the same one for the same name.
// Give it that lane's events: its lines name the device, and all lanes share one bar.
// The start of the whole run, and its notes, go to p itself.
func (p *Progress) Lane(device string) *Progress {
	p.Lock()
	defer p.Unlock()
	for _, lane := range p.lanes {
		if lane.lane == device {
			return lane
		}
	}
	lane := &Progress{board: p.board, lane: device}
	p.lanes = append(p.lanes, lane)
	return lane
}

// Say shows a line that is no event, such as a wait for a worker.
func (p *Progress) Say(line string) {
	p.Lock()
	defer p.Unlock()
	p.erase()
	p.Paragraph(0, p.prefix()+line)
	p.draw()
}

// prefix begins a line, and names a lane's device.
func (p *Progress) prefix() string {
	if p.lane == "" {
		return ""
	}
	return "[" + prose.OneLine(p.lane) + "] "
}

// Resume takes up a run that has begun before. A lane has nothing to add to the whole run's.
func (p *Progress) Resume(run event.Run) {
	if p.lane != "" {
		return
	}
	p.Lock()
	defer p.Unlock()
	p.run, p.tally, p.cycle = run.RunStarted, run.Tally(), len(run.Cycles)
	for _, c := range run.Cycles {
		p.ended[c.N] = true
	}
	p.heading("Resuming run")
}

func (p *Progress) heading(verb string) {
	r, length := p.run, prose.Count(p.run.Plan.Cycles, "cycle", "cycles")
	if until := "until " + r.Plan.Until.Local().Format("Mon 15:04:05 MST"); r.Plan.Cycles == 0 {
		length = until
	} else if !r.Plan.Until.IsZero() {
		length = until + " or for " + length
	}
	on := deviceLabel(r)
	if r.Plan.Sharing != "" {
		on = cmp.Or(on, "several devices")
	}
	p.Paragraph(0, fmt.Sprintf("%s %s: %s of %s on %s (%s), %s", verb, r.ID, prose.Count(len(r.Cases), "case", "cases"), r.Suite, r.Platform, on, length))
}

// Show takes the next event, once it has been recorded.
func (p *Progress) Show(e event.Event) {
	p.Lock()
	defer p.Unlock()
	p.erase()
	switch e := e.(type) {
	case event.RunStarted:
		if p.lane != "" {
			p.Paragraph(0, p.prefix()+"Begins.")
			break
		}
		p.run = e
		p.heading("Run")
	case event.CycleStarted:
		p.cycle, p.done = max(p.cycle, e.Cycle), 0
	case event.CaseEnded:
		p.done++
		p.tally[e.Result.Verdict()]++
		// On a terminal, later cycles show only what is not routine.
		if v := e.Result.Verdict(); p.Width == 0 || e.Cycle == 1 || p.run.Plan.Sharing == event.SplitChains || v == event.Fail || v == event.Blocked {
			p.verdict(e.Cycle, e.Result.Case, e.Result.Reason, e.Result.Detail)
		}
	case event.CycleEnded:
		if p.lane != "" {
			p.ended[e.Cycle], p.done = true, 0
		}
	case event.CaseAmended:
		p.verdict(e.Cycle, e.Case, e.Reason, e.Detail)
	case event.Crash:
		p.Print(fmt.Sprintf("%scycle %d  %s outside any case\n", p.prefix(), e.Cycle, p.Paint(event.Fail, e.Word())))
		p.detail(e.Detail)
	case event.Incident:
		p.incident(e)
	case event.Note:
		p.Paragraph(0, noteSentence(e))
	case event.Abnormal:
		p.Paragraph(0, p.prefix()+"Abnormal: "+e.Sentence())
	case event.RestStarted:
		p.Paragraph(0, p.prefix()+"Pausing: "+e.Why+".")
	case event.RestEnded:
		if e.Recovered {
			p.Paragraph(0, p.prefix()+"The device has recovered.")
		}
	case event.RunEnded:
		if p.lane == "" {
			p.over = true
		} else if p.done = 0; e.Cut != "" {
			p.Paragraph(0, p.prefix()+"Stopped: "+e.Cut+".")
		}
	}
	p.draw()
}

// detail goes on from the line before.
func (p *Progress) detail(text string) { p.Paragraph(4, p.prefix()+text) }

// erase takes the bar away, and draw puts it back.
func (p *Progress) erase() {
	if p.Width > 0 {
		p.Print("\r" + ansi.EraseEntireLine)
	}
}

func (p *Progress) draw() {
	if p.Width > 0 && !p.over {
		p.Print(ansi.Truncate(p.bar(time.Now()), p.Width-1, ""))
	}
}

func (p *Progress) verdict(cycle int, id string, reason event.Reason, detail string) {
	v := reason.Verdict()
	p.Print(fmt.Sprintf("%scycle %d  %s  %s  %s\n", p.prefix(), cycle, p.Label(v), prose.Plain(id), reason))
	if v == event.Fail || v == event.Blocked {
		p.detail(detail)
	}
}

func (p *Progress) results() (n int) {
	for _, count := range p.tally {
		n += count
	}
	return n
}

// bar shows how near the run is to the nearer of its plan's ends.
func (p *Progress) bar(now time.Time) string {
	plan, share, rest := p.run.Plan, 0.0, fmt.Sprintf(" %d", p.cycle)
	whole, results := max(p.cycle-1, 0), p.done
	if len(p.lanes) > 0 { // which begin their cycles in no order
		whole, results, rest = len(p.ended), 0, fmt.Sprintf(" %d", len(p.ended))
		for _, lane := range p.lanes {
			results += lane.done
		}
	}
	if cases := len(p.run.Cases); plan.Cycles*cases > 0 {
		share = float64(whole*cases+results) / float64(plan.Cycles*cases)
		if plan.Sharing == event.SplitChains { // its cycles have each case once between them
			share = float64(p.results()) / float64(cases)
		}
		rest += fmt.Sprintf("/%d", plan.Cycles)
	}
	if len(p.lanes) > 0 {
		rest += " on " + prose.Count(len(p.lanes), "device", "devices")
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
	rest += "  " + p.Counts(p.tally)
	cells := min(max(p.Width-1-ansi.StringWidth(rest), 5), 30)
	full := int(min(share, 1) * float64(cells))
	return strings.Repeat("█", full) + strings.Repeat("░", cells-full) + rest
}
