package outlook

import (
	"time"

	"midwatch/internal/event"
	"midwatch/internal/forecast"
)

// A partClock books each instant of a cycle to one part of its plan.
type partClock struct {
	cases    map[string]casePlan
	mark     time.Time // all before it has been booked
	troubled bool      // the last case that was tried is FAIL or BLOCKED, so what follows is recovery
	recovery time.Duration
	timings  []forecast.Timing // of this cycle's parts that have run
}

func newPartClock(plans []casePlan) partClock {
	c := partClock{cases: map[string]casePlan{}}
	for _, p := range plans {
		c.cases[p.id] = p
	}
	return c
}

func (c *partClock) begin(now time.Time) { *c = partClock{cases: c.cases, mark: now} }

func (c *partClock) book(p forecast.Planned, took time.Duration) {
	c.timings = append(c.timings, forecast.Timing{Part: p.Part, Seconds: max(took, 0).Seconds()})
}

// caseEnded returns the times of the case's parts that ran.
func (c *partClock) caseEnded(r event.Result, now time.Time) []forecast.Timing {
	p, from := c.cases[r.Case], len(c.timings)
	trouble := r.Verdict() == event.Fail || r.Verdict() == event.Blocked
	if len(r.Steps) == 0 || len(p.steps) == 0 {
		c.troubled = c.troubled || trouble
		return nil
	}
	before, rest := now.Sub(c.mark)-r.Time.Total(), r.Time.Total()
	switch {
	case c.troubled:
		c.recovery += before
	case p.setUp != nil:
		c.book(*p.setUp, before)
	default:
		rest += before
	}
	next := 0
	for _, step := range r.Steps {
		rest -= step.Time.Total()
		if next == 0 || p.isWritten(next, step.Verb, step.Place) {
			c.book(p.steps[next], step.Time.Total())
			next++
		} else { // it is inside an if, and counts as that
			c.timings[len(c.timings)-1].Seconds += step.Time.Total().Seconds()
		}
	}
	c.book(p.wrapUp, rest)
	c.mark, c.troubled = now, trouble
	return c.timings[from:]
}

// cycleEnded returns the times of the cycle's own last stages.
func (c *partClock) cycleEnded(now time.Time) []forecast.Timing {
	from := len(c.timings)
	if rest := now.Sub(c.mark); c.troubled {
		c.book(recoveryStage, c.recovery+rest)
	} else {
		c.book(recoveryStage, c.recovery)
		c.book(tearDownStage, rest)
	}
	return c.timings[from:]
}
