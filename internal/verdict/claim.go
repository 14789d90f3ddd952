package verdict

import (
	"fmt"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

// A Claim is an expect that has been armed in a window.
type Claim struct {
	expect suite.Expect
	place  suite.Position
	turn   *turn
	window *window
	from   event.Mark
	within time.Duration
	due    time.Time
	lost   string // why it could not look back on all lines since from

	loop    bool   // it ends a loop
	repeats *Claim // set if this is what a repeated tap owes beside that claim

	matching []*entry // the lines that it could have, taken or not
	line     *entry
	weighed  bool   // values were taken from that line, so it cannot have another
	gauge    *gauge // set if it is about a widget
}

// Due is when the claim's window for its line ends.
func (c *Claim) Due() time.Time { return c.due }

// Share returns how much of the claim's time had passed at a moment, from 0 to 1.
func (c *Claim) Share(at time.Time) float64 {
	return max(0, min(1, 1-c.due.Sub(at).Seconds()/c.within.Seconds()))
}

// Answered reports whether the claim has its line or its state, in time or not.
func (c *Claim) Answered() bool { return c.line != nil || c.gauge != nil && c.gauge.stirred }

func (c *Claim) String() string {
	if c.expect.Exit != nil {
		return fmt.Sprintf("exit with status %d", *c.expect.Exit)
	}
	if c.expect.File != "" {
		return "file " + c.expect.File
	}
	if c.expect.Widget != nil {
		return c.expect.Widget.String()
	}
	return c.expect.Anchor.String()
}

func (c *Claim) matches(e *entry) bool {
	return c.expect.Exit == nil && e.Mark >= c.from && !e.meddled && (c.expect.Anchor.Matches(e.Line) || slices.ContainsFunc(e.echoes, c.expect.Anchor.Matches))
}

func (c *Claim) onTime(e *entry) bool { return !e.At.After(c.due) }

func (c *Claim) take(e *entry) { c.line, e.taker = e, c }

// sharedLine returns a line that matched in time but went to another turn (rule 3).
func (c *Claim) sharedLine() *entry {
	for _, e := range c.matching {
		if c.onTime(e) && e.taker != nil && e.taker.turn != c.turn {
			return e
		}
	}
	return nil
}

// offer shows a line to the window's claims.
func (w *window) offer(e *entry) {
	if !slices.ContainsFunc(w.claims, func(c *Claim) bool { return c.line == nil }) {
		return
	}
	wanted := false
	for _, c := range w.claims {
		if c.matches(e) && (e.echoes == nil || !slices.Contains(c.matching, e)) {
			c.matching, wanted = append(c.matching, e), true
		}
	}
	if wanted {
		w.assign()
	}
}

// assign gives each line to one claim at most (rule 3), and answers as many
// claims in time as can be: a loose pattern gives up a line that a stricter one
// needs, if it can have another. What is left may go to a claim that is overdue.
func (w *window) assign() {
	tried := map[*entry]bool{}
	for _, c := range w.claims {
		if c.line == nil && w.augment(c, tried) {
			clear(tried)
		}
	}
	for _, c := range w.claims {
		if c.line != nil || c.sharedLine() != nil {
			continue
		}
		if i := slices.IndexFunc(c.matching, func(e *entry) bool { return e.taker == nil }); i >= 0 {
			c.take(c.matching[i])
		}
	}
}

func (w *window) augment(c *Claim, tried map[*entry]bool) bool {
	for _, e := range c.matching {
		if e.taker == nil && c.onTime(e) {
			c.take(e)
			return true
		}
	}
	for _, e := range c.matching {
		holder := e.taker
		if tried[e] || !c.onTime(e) || holder.weighed || holder.turn != c.turn || holder.window != w {
			continue
		}
		tried[e] = true
		if w.augment(holder, tried) {
			c.take(e)
			return true
		}
	}
	return false
}
