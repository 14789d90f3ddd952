package verdict

import (
	"cmp"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// A Ruling is where a claim stands.
type Ruling struct {
	Settled bool      // there is no more to wait for
	Came    time.Time // when its own line came in time; otherwise zero
	Stop    *Finding  // set if the turn cannot go on
}

// Judge rules on a claim of the current window. The logs have been read up to now.
func (l *Ledger) Judge(c *Claim, now time.Time) Ruling {
	t := l.turn
	came, answer := l.answer(c)
	switch {
	case !came.IsZero() && !came.After(c.due):
		if f := l.weighLine(c, answer); f != nil {
			return Ruling{Settled: true, Came: came, Stop: f}
		}
		t.match(c, answer)
		if c.window.launch && c.line != nil {
			l.atLaunch[c.place] = c.line
		}
		return Ruling{Settled: true, Came: came}
	case came.IsZero() && now.Before(c.due) && l.exit == nil:
		return Ruling{}
	}
	l.variables.unset(c.expect)
	if e := c.sharedLine(); e != nil && came.IsZero() {
		t.shared = cmp.Or(t.shared, Findingf(event.AnchorShared,
			"The only line that matches %s (%s) went to %s: %s. %s",
			c, c.place, e.taker.turn, quote(e.Line), c.unshare(e.taker)).on(event.ScreenProof))
		return Ruling{Settled: true}
	}
	t.missed = c
	return Ruling{Settled: true, Stop: l.miss(c)}
}

// match keeps the strongest claim that was answered in time.
func (t *turn) match(c *Claim, answer string) {
	if t.matched == nil || c.proof() >= t.matched.proof() {
		t.matched, t.answer = c, answer
	}
}

// unshare says how a claim could have a line of its own.
func (c *Claim) unshare(taker *Claim) string {
	switch {
	case taker.turn.aside == "" && taker.turn.Cycle != c.turn.Cycle:
		return "That was in an earlier cycle, and `reset: keep` spared the game; begin the case with `restart: true` to have it judged each time."
	case taker.turn.aside == popupsBack:
		return "Back may have brought it about; close that popup with a tap."
	case taker.repeats != nil:
		return "Had both taps worked, that line would not be this step's; look at the picture."
	}
	return "Give each its own anchor, for example with `with`."
}

// answer returns when the claim was answered, if it was, and by what.
func (l *Ledger) answer(c *Claim) (time.Time, string) {
	if c.line != nil {
		return c.line.At, ": " + quote(c.line.Line)
	}
	if x := l.exit; x != nil && c.expect.Exit != nil && x.Signal == "" && x.Code == *c.expect.Exit && cmp.Or(x.taker, c) == c {
		x.taker = c
		return x.at, ""
	}
	return time.Time{}, ""
}

// proof ranks the claim. An exit ranks with other log lines, and a widget with states.
func (c *Claim) proof() event.Proof {
	if c.gauge != nil {
		return event.StateProof
	}
	return max(c.expect.Anchor.Kind, event.LogProof)
}

// misguessed explains a claim that was missed after a tap on a fallback point.
func (c *Claim) misguessed() *Finding {
	return Findingf(event.TargetNotFound, "%s Its point was tried instead, and no %s came.", c.window.guessed.Detail, c).on(event.ScreenProof).with(c.window.guessed.Clue)
}

// displaced explains a claim that was missed after the picture changed size under its input.
func (c *Claim) displaced() *Finding {
	return Findingf(event.Disturbed, "No %s came, but the picture's size changed %s during %s, which may have missed. "+
		"Keep the window from being resized, and run the case again.", c, c.window.resized, c.window.what).on(event.ScreenProof)
}

// miss explains a claim that was not answered in time.
func (l *Ledger) miss(c *Claim) *Finding {
	came, answer := l.answer(c)
	blind := cmp.Or(l.blind(c.from), c.lost)
	switch {
	case blind != "" && c.expect.Exit == nil:
		return Findingf(event.LogLost, "No %s was seen in time (%s), but %s. Mend the log and run the case again.", c, c.place, blind)
	case !came.IsZero():
		return c.late(came, answer, "its own window")
	case c.window.guessed != nil:
		return c.misguessed()
	case c.window.resized != "":
		return c.displaced()
	}
	instead, sign := l.instead(c)
	if l.exit != nil && l.exit.at.Before(c.due) {
		return Findingf(event.AnchorMissing, "No %s came between %s and the game's exit (%s); %s. Check the game's reply in this cycle's game.log, then the anchor.",
			c, c.window.what, c.place, instead).on(event.LogProof).with(event.Clue{Sign: sign})
	}
	return Findingf(event.AnchorMissing, "No %s came within %v of %s (%s); %s%s. Check the game's reply in this cycle's game.log, then the anchor.",
		c, c.within, c.origin(), c.place, instead, c.window.repetition()).on(event.LogProof).with(event.Clue{Sign: sign})
}

func (w *window) repetition() string {
	if w.repeats == 0 {
		return ""
	}
	return "; the tap changed nothing, and was given " + prose.Count(w.repeats, "more time", "more times")
}

func (c *Claim) late(came time.Time, answer, where string) *Finding {
	return Findingf(event.AnchorLate, "The %s came %v late, after the %v allowed from %s, in %s%s. "+
		"Report the delay; if that window is another case's, the line may be that case's own.",
		c, prose.Brief(came.Sub(c.due)), c.within, c.origin(), where, answer).on(c.proof())
}

// origin names what the claim's time counts from.
func (c *Claim) origin() string {
	if c.loop {
		return "the start of the loop"
	}
	if c.turn.round.After(c.window.at) {
		return "the loop's last round"
	}
	if c.turn.start.After(c.window.at) {
		return "the start of " + c.turn.String()
	}
	return c.window.what
}
