package verdict

import (
	"fmt"
	"slices"
	"time"

	"midwatch/internal/event"
)

// lastGasp is how soon before its exit a game empties its buffers.
const lastGasp = 250 * time.Millisecond

// closeClaims turns the window's unanswered claims into debts (rule 4). Each
// repeat of its tap leaves one more owed.
func (l *Ledger) closeClaims() {
	for _, c := range l.window.claims {
		if c.expect.Exit != nil || c.gauge != nil || c.expect.File != "" {
			continue
		}
		if c.line == nil && c.sharedLine() == nil {
			l.debts = append(l.debts, c)
		}
		c.matching = nil
		for range l.window.repeats {
			l.oweAgain(c)
		}
	}
	l.window.claims = nil
}

func (l *Ledger) oweAgain(c *Claim) {
	again := &Claim{
		expect: c.expect, place: c.place, window: c.window, from: c.window.mark, repeats: c,
		turn: &turn{aside: "a repeat of " + c.window.what},
	}
	if i := slices.IndexFunc(l.lines.entries, func(e *entry) bool { return e.taker == nil && again.matches(e) }); i >= 0 {
		l.pay(again, l.lines.entries[i])
	} else {
		l.debts = append(l.debts, again)
	}
}

// payDebt gives the line to the oldest debt that it matches (rule 4).
func (l *Ledger) payDebt(e *entry) {
	if c := takeMatch(&l.debts, e); c != nil {
		l.pay(c, e)
	}
}

// takeMatch removes the first claim that the entry matches, and returns it.
func takeMatch(claims *[]*Claim, e *entry) *Claim {
	i := slices.IndexFunc(*claims, func(c *Claim) bool { return c.matches(e) })
	if i < 0 {
		return nil
	}
	c := (*claims)[i]
	*claims = slices.Delete(*claims, i, i+1)
	return c
}

func (l *Ledger) pay(c *Claim, e *entry) {
	c.take(e)
	switch {
	case c.repeats != nil:
		doubt := ""
		if l.window != c.window {
			doubt = fmt.Sprintf(", unless that line belongs to %s, where it came", l.whose())
		}
		l.annotate(c.repeats.turn, fmt.Sprintf(" Its repeat brought a second %s, so %s acted twice%s. Give it `once: true` if that does harm.", c, c.window.what, doubt))
	case c.turn.failedOn == c:
		c.turn.verdict = c.late(e.At, ": "+quote(e.Line), l.whose())
		l.annotate(c.turn, "")
		l.paid = append(l.paid, c)
	}
}

// whose names the current window for a sentence about a late line.
func (l *Ledger) whose() string {
	if l.window.opener == nil {
		return "the window of " + l.window.what
	}
	return "the window of " + l.window.opener.String() + " (" + l.window.what + ")"
}

// heldBack tells a failed claim that its line came only as the game ended.
func (l *Ledger) heldBack(c *Claim, line event.Line) {
	if c.turn.failedOn == c {
		c.turn.verdict.Clue.Sign = event.LineHeldBack
		l.annotate(c.turn, fmt.Sprintf(" %s came only as the game ended, so %s is probably buffered. %s", quote(line), line.Source, l.unbuffer))
	}
}

// annotate adds to a turn's detail, and amends its result if it has ended.
func (l *Ledger) annotate(t *turn, note string) {
	if t.notes += note; t.verdict != nil && !t.Route {
		l.amendments = append(l.amendments, event.CaseAmended{Cycle: t.Cycle, Case: t.Case, Reason: t.verdict.Reason, Detail: t.verdict.Detail + t.notes, Clue: t.verdict.Clue})
	}
}

// Amendments returns, once, what later lines revealed about ended cases.
func (l *Ledger) Amendments() []event.CaseAmended {
	out := l.amendments
	l.amendments = nil
	return out
}

// Owes reports whether any line is still owed.
func (l *Ledger) Owes() bool { return len(l.debts) > 0 }
