package suite

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"midwatch/internal/event"
)

// Known is a case's known bug, with the place at which it strikes.
type Known struct {
	event.KnownBug
	Step int // from 1, as by [Unroll]; zero means the last expect, or forbid for its reason
}

// Span returns the first and the last of the case's steps at which the bug is excused. An
// expect fails by itself; a crash, a freeze or a forbidden line comes anywhere in its window.
func (k Known) Span(steps []Step) (first, last int) {
	steps = Unroll(steps)
	first = k.Step
	for i := len(steps); first == 0 && i > 0; i-- {
		if judges(steps[i-1], k.Reason == event.ForbiddenLine) {
			first = i
		}
	}
	first = cmp.Or(first, len(steps))
	if last = first; k.Reason == event.Crashed || k.Reason == event.Stalled || k.Reason == event.ForbiddenLine {
		for first > 1 && !steps[first-1].Opens() {
			first--
		}
		for last < len(steps) && !steps[last].Opens() {
			last++
		}
	}
	return first, last
}

// judges reports whether a step, or one inside it, is an expect or, if that is asked, a forbid.
func judges(step Step, forbid bool) bool {
	for s := range Walk([]Step{step}) {
		_, forbids := s.Action.(Forbid)
		_, expects := s.Action.(Expect)
		loop, _ := s.Action.(Until)
		if forbid && forbids || !forbid && (expects || loop.Expect != nil) {
			return true
		}
	}
	return false
}

func (l *loader) known(n *node, body block) *Known {
	var known Known
	l.fields(n, "a known bug",
		field{"bug", required, func(n *node) { known.Bug = printable(l.suite.Secrets.Mask(l.filled(n))) }},
		field{"reason", required, func(n *node) { known.Reason = oneOf(l, n, "the reason of a FAIL", event.FailReasons()...) }},
		field{"step", optional, into(&known.Step, l.between(1, maxSteps))},
	)
	if known.Step > 0 && len(l.problems) == 0 {
		if count := len(Unroll(body.steps)); known.Step > count {
			l.fail(n.get("step").Position, fmt.Sprintf("the case has no step %d", known.Step), fmt.Sprintf("Count from 1 to %d, with routines and repeats written out.", count))
		}
	}
	return &known
}

// percent reads a rate. A bare 1 could be 1% or all, and 100% would let any run pass.
func (l *loader) percent(n *node) *float64 {
	rate, _ := parsed(l, n, "a percentage", "Write one from 0% to below 100%, such as 1% or 0.5%.", func(text string) (float64, bool) {
		number, marked := strings.CutSuffix(text, "%")
		rate, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		return rate, marked && err == nil && 0 <= rate && rate < 100
	})
	return &rate
}
