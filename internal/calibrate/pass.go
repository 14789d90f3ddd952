package calibrate

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// DefaultPasses is how many clean passes in a row a suite needs, unless told.
const DefaultPasses = 2

// WholeRun stands for the case in a failure that belongs to none, such as a broken gate.
const WholeRun = "(run)"

// ErrUndiagnosed refuses a pass.
var ErrUndiagnosed = errors.New("another pass is refused until each failure has a diagnosis")

// A Pass is one that has begun.
type Pass struct {
	ledger             *Ledger
	n, stamp, platform string
	print              suite.Fingerprint
}

// Begin writes that a pass begins and, before the first, the stop condition.
// Zero passes means as already written, or else the default.
func (l *Ledger) Begin(platform string, passes int, now time.Time) (*Pass, error) {
	if l.Needed != 0 && passes != 0 && passes != l.Needed {
		return nil, fmt.Errorf("the stop condition is %d clean passes in a row, and does not change; leave out --passes, or delete %s to start afresh", l.Needed, l.Path)
	}
	if open := l.Undiagnosed(); len(open) > 0 {
		return nil, fmt.Errorf("%w: %s; see `midwatch diagnose`", ErrUndiagnosed, caseList(open))
	}
	earlier, _ := l.replay()
	var previous *pass
	for _, p := range earlier {
		if at, _ := time.Parse(stampLayout, p.stamp); now.Sub(at) < time.Millisecond { // another host's clock may be ahead
			now = at.Add(time.Millisecond)
		}
		if p.platform == platform {
			previous = p
		}
	}
	p := &Pass{l, strconv.Itoa(len(earlier) + 1), now.UTC().Format(stampLayout), platform, l.fingerprint(platform)}
	digest, text := encode(p.print)
	if l.prints[digest] == nil {
		if err := appendLines(l.printsPath(), text); err != nil {
			return nil, err
		}
		l.prints[digest] = p.print
	}
	var lines []string
	if l.Needed == 0 {
		lines = append(lines, "# The ledger of `midwatch calibrate`. Commit it with the suite. In a merge, keep the lines of both sides.",
			l.format(p.stamp, "stop", "passes", strconv.Itoa(cmp.Or(passes, DefaultPasses)),
				"when", "every case in scope is a machine-judged PASS and none is BLOCKED, this many passes in a row on an unchanged suite"))
	}
	lines = append(lines, "", p.line("began", "platform", platform, "suite", digest))
	if previous != nil && previous.suite != digest {
		for _, c := range compare(l.prints[previous.suite], p.print) {
			lines = append(lines, p.line("changed", "what", c.what))
		}
	}
	return p, l.write(lines...)
}

func caseList(failures []*Failure) string {
	var ids []string
	for _, f := range failures {
		ids = append(ids, f.Case)
	}
	return strings.Join(ids, ", ")
}

func (p *Pass) line(kind string, pairs ...string) string {
	return p.ledger.format(p.stamp, kind, append([]string{"pass", p.n}, pairs...)...)
}

// Cancel writes that nothing ran.
func (p *Pass) Cancel() error { return p.ledger.write(p.line("ended", "result", string(Void))) }

// End writes what the pass came to.
func (p *Pass) End(run event.Run) (Result, error) {
	var lines []string
	passed, outside, failures := map[string]bool{}, map[string]bool{}, 0
	fail := func(id string, reason event.Reason, clue event.Clue, detail string) {
		failures++
		if p.ledger.suite.Secrets.Any() { // a game may log a part of one, which no mask knows
			detail = quotedLine.ReplaceAllString(detail, "“…”")
		}
		lines = append(lines, p.line("failed", "case", id, "reason", string(reason), "likely", string(likely(reason, clue)), "detail", detail))
	}
	stopped := run.End == nil || run.End.Cut != "" || run.Count(event.Interrupted)+run.Count(event.RunCutShort) > 0
	for _, cycle := range run.Cycles {
		for _, r := range cycle.Results {
			id := p.ledger.suite.Secrets.Mask(r.Case)
			if (r.Reason == event.ScreenOnly || r.Reason == event.ScreenDiffers) && p.expects(id) {
				fail(id, r.Reason, r.Clue, r.Detail+" It has an `expect`, so it should PASS; check any `if` around that, and its snapshots.")
				continue
			}
			switch r.Reason {
			case event.AnchorMatched:
				passed[id] = true
			case event.ScreenOnly, event.ScreenDiffers, event.Skipped, event.NotAutomated, event.NotApplicable:
				if r.Reason != event.NotApplicable || cycle.N == 1 { // one that runs once is NA later on
					outside[id], lines = true, append(lines, p.line("outside", "case", id, "reason", string(r.Reason)))
				}
			case event.Interrupted, event.RunCutShort, event.StateLost: // never tried, so there is nothing to diagnose
			default:
				if !run.IsKnown(r) {
					fail(id, r.Reason, r.Clue, r.Detail)
				} else if !outside[id] { // the game's own, and already filed
					outside[id], lines = true, append(lines, p.line("outside", "case", id, "reason", string(r.Reason)))
				}
			}
		}
	}
	conclusion, whole := verdict.Conclude(run), len(run.Cases) == len(p.ledger.suite.Cases)
	// A few chosen cases cannot be held to gates that are set for all.
	if len(run.Crashes) > 0 {
		fail(WholeRun, run.Crashes[0].Reason(), event.Clue{}, run.Crashes[0].Detail)
	} else if failures == 0 && whole && !stopped && conclusion.Outcome != event.Passed {
		fail(WholeRun, event.Reason(conclusion.Outcome), event.Clue{}, "The run did not pass: "+strings.Join(conclusion.Why, "; ")+".")
	}
	result := Clean
	switch {
	case failures > 0:
		result = Failed
	case stopped || len(passed) == 0 || len(passed)+len(outside) != len(run.Cases):
		result = Incomplete
	case !whole:
		result = Partial
	}
	lines = append(lines, p.resolutions(passed, outside, result)...)
	return result, p.ledger.write(append(lines, p.line("ended", "result", string(result), "passed", strconv.Itoa(len(passed)), "run", run.ID, "build", run.Build))...)
}

// quotedLine spans all of the game's lines that a detail quotes, whatever quotes they hold.
var quotedLine = regexp.MustCompile(`(?s)“.*”`)

// expects reports whether a case has an expect anywhere in it.
func (p *Pass) expects(id string) bool {
	s := p.ledger.suite
	return slices.ContainsFunc(s.Cases, func(c *suite.Case) bool { return s.Secrets.Mask(c.ID) == id && anyExpect(c.Steps) })
}

func anyExpect(steps []suite.Step) bool {
	return slices.ContainsFunc(steps, func(step suite.Step) bool {
		switch a := step.Action.(type) {
		case suite.Expect:
			return true
		case suite.If:
			return anyExpect(a.Steps)
		case suite.Until:
			return a.Expect != nil || anyExpect(a.Steps)
		case suite.Repeat:
			return anyExpect(a.Steps)
		}
		return false
	})
}

// resolutions accounts for the earlier failures that this pass no longer has.
func (p *Pass) resolutions(passed, outside map[string]bool, result Result) (lines []string) {
	for _, f := range p.ledger.Failures() {
		_, exists := p.print[suite.CasePart+f.Case]
		mended := passed[f.Case] || f.Case == WholeRun && result == Clean
		left := outside[f.Case] || !exists && f.Case != WholeRun
		if f.Resolved || f.Platform != p.platform || !mended && !left {
			continue
		}
		changed, mark := account(f.Case, p.ledger.prints[f.suite], p.print)
		if left {
			mark = LeftScope
		}
		lines = append(lines, p.line("resolved", "case", f.Case, "mark", string(mark), "changed", changed, "failed", f.stamp))
	}
	return lines
}

// Diagnose writes a cause and a fix for a case's open failures or, if it has
// none, corrects the diagnosis of its last failure that is not resolved.
func (l *Ledger) Diagnose(id, cause, fix string) error {
	if cause, fix = strings.TrimSpace(cause), strings.TrimSpace(fix); cause == "" || fix == "" {
		return errors.New("a diagnosis needs both --cause and --fix, and neither may be empty")
	}
	other := func(f *Failure) bool { return f.Case != id || f.Resolved && f.Cause != "" }
	failures := slices.DeleteFunc(l.Undiagnosed(), other)
	if all := slices.DeleteFunc(l.Failures(), other); len(failures) == 0 {
		failures = all[max(0, len(all)-1):]
	}
	if len(failures) == 0 {
		return fmt.Errorf("the case %q has no open failure; those without a diagnosis are: %s", l.suite.Secrets.Mask(id), cmp.Or(caseList(l.Undiagnosed()), "none"))
	}
	var lines []string
	for _, f := range failures {
		lines = append(lines, l.format(f.stamp, "diagnosed", "pass", strconv.Itoa(f.Pass), "case", id, "cause", cause, "fix", fix))
	}
	return l.write(lines...)
}
