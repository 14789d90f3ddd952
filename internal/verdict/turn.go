package verdict

import (
	"cmp"
	"fmt"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

// An Owner is the case that steps run for.
type Owner struct {
	Cycle int
	Case  string
	Route bool // the steps lead to the case, and earn it nothing
	After bool // with Route: they clean up after it instead
}

func (o Owner) String() string {
	if o.After {
		return "the finally steps of case " + o.Case
	}
	if o.Route {
		return "the route to case " + o.Case
	}
	return "case " + o.Case
}

// A turn is one run of a case, or of one leg of a route.
type turn struct {
	Owner
	aside  string // names it, if it only stands for what takes lines outside any case or route
	limits suite.Limits
	mark   event.Mark
	keep   event.Mark // the earliest line that it may look back on
	start  time.Time
	round  time.Time // when a loop last looked at its condition
	loop   *Claim    // of the loop that is running

	bans      []ban
	forbidden *Finding
	matched   *Claim   // the strongest that was answered in time
	answer    string   // what answered it
	shared    *Finding // the first claim whose line went elsewhere, or whose state proves nothing
	missed    *Claim   // the claim that ended it
	failedOn  *Claim   // missed, once that has been reported as anchor_missing
	differs   bool     // a snapshot does, from its reference

	verdict *Finding // once it has ended
	notes   string   // sentences that follow the verdict's detail
}

func (t *turn) String() string { return cmp.Or(t.aside, t.Owner.String()) }

// A ban is a forbid that has been armed.
type ban struct {
	anchor suite.Anchor
	place  suite.Position
	from   event.Mark
	lost   string // why it could not look back on all lines since from
}

// screen checks a line against the turn's bans (rule 5). After an input that the
// case did not ask for, the line may be that input's doing.
func (l *Ledger) screen(line event.Line) {
	t := l.turn
	for _, b := range t.bans {
		if t.forbidden != nil || line.Mark < b.from || !b.anchor.Matches(line) {
			continue
		}
		seen := fmt.Sprintf("The game logged %s, which %s forbids (%s)", quote(line), b.place, b.anchor)
		switch repeated := l.window.repeated; {
		case !repeated.IsZero() && line.At.After(repeated):
			t.forbidden = Findingf(event.Disturbed, "%s, but only after %s had been repeated. Give that tap `once: true` to have it judged.", seen, l.window.what)
		case l.cedes(line):
			t.forbidden = Findingf(event.Disturbed, "%s, but just after Back had been pressed for a popup. Close that popup with a tap.", seen)
		default:
			t.forbidden = Findingf(event.ForbiddenLine, "%s. Report it with this cycle's game.log.", seen).on(b.anchor.Kind)
		}
	}
}

// Begin starts a turn. The logs have just been read to the mark.
func (l *Ledger) Begin(owner Owner, limits suite.Limits, mark event.Mark, at time.Time) {
	l.mark, l.meddled = mark, false
	l.turn = &turn{Owner: owner, limits: limits, mark: mark, keep: l.window.mark, start: at}
	l.lines.prune(l.turn.keep)
	l.variables.begin(owner)
}

// Arm takes the steps that are still to run, and arms the expects and forbids
// among them that are sure to share the current window. It returns a claim for
// each such expect, in order. It is called at a turn's start, after each input
// or launch, and after each if.
func (l *Ledger) Arm(rest []suite.Step) []*Claim {
	var claims []*Claim
	sure := true
	for _, step := range rest {
		if step.Opens() {
			break
		}
		switch a := step.Action.(type) {
		case suite.If, suite.Until:
			sure = false
		case suite.Forbid:
			if sure {
				l.ban(step.Position, a.Anchor)
			}
		case suite.Expect:
			if a.Exit != nil {
				l.window.exits = append(l.window.exits, *a.Exit)
			}
			if sure {
				claims = append(claims, l.claim(step.Position, a))
			}
		}
	}
	l.window.claims = append(l.window.claims, claims...)
	l.window.assign()
	return claims
}

func (l *Ledger) ban(place suite.Position, anchor suite.Anchor) {
	for _, b := range l.turn.bans {
		if b.place == place && b.anchor.String() == anchor.String() {
			return // an earlier round of a repeat armed it, and it lasts to the end
		}
	}
	from := l.window.mark
	l.turn.bans = append(l.turn.bans, ban{anchor: anchor, place: place, from: from, lost: l.lines.lost(from)})
	for _, e := range l.lines.entries {
		if e.meddled {
			continue
		}
		l.screen(e.Line)
		for _, echo := range e.echoes {
			l.screen(echo)
		}
	}
}

func (l *Ledger) claim(place suite.Position, expect suite.Expect) *Claim {
	t, w := l.turn, l.window
	c := &Claim{expect: expect, place: place, turn: t, window: w, from: w.mark, within: cmp.Or(expect.Within, t.limits.Within)}
	if w.launch {
		c.within = cmp.Or(expect.Within, t.limits.Launch)
	}
	c.due = event.Later(w.at, event.Later(t.start, t.round)).Add(c.within)
	if expect.Widget != nil {
		c.gauge = l.gauge(expect)
		return c
	}
	switch expect.Since {
	case suite.SinceLaunch:
		c.from = l.launch
	case suite.SinceCase:
		c.from = min(c.from, t.mark)
		c.lost = l.lines.lost(c.from)
	case suite.SinceWindow:
		c.lost = l.lines.lost(c.from)
	}
	for _, e := range l.lines.entries {
		if c.matches(e) {
			c.matching = append(c.matching, e)
		}
	}
	if e := l.atLaunch[place]; e != nil && w.kept {
		// The game was not launched again, so that line will not come again.
		c.matching, c.due = append(c.matching, e), t.start
	}
	return c
}

// Forbids reports whether the turn has a forbid, which holds it open (rule 5).
func (l *Ledger) Forbids() bool { return l.turn != nil && len(l.turn.bans) > 0 }

// End closes the turn and returns its finding (rule 1). stop is what kept its
// steps from running to their end, if anything did. The logs have just been
// read to their end.
func (l *Ledger) End(stop *Finding) Finding {
	t := l.turn
	if t.missed != nil && stop != nil && stop.Reason == event.AnchorMissing {
		stop = l.miss(t.missed) // its line may have come since
	}
	f := cmp.Or(l.Alarm(), stop, l.blindBan(), t.shared, t.pass())
	if f == nil && t.differs {
		f = Findingf(event.ScreenDiffers, "Every step ran, but the screen is not as approved. "+
			"Look at the marked picture; report it, or accept it with `midwatch approve`.").on(event.ScreenProof)
	} else if f == nil {
		f = Findingf(event.ScreenOnly, "Every step ran, but the case has no expect, so only the screen was kept. "+
			"Look at the picture, or add an expect so that the log can judge it.").on(event.ScreenProof)
	}
	if f == stop && f.Reason == event.AnchorMissing {
		t.failedOn = t.missed
	}
	l.closeClaims()
	if stop == nil {
		l.variables.finish(t.Owner)
	}
	l.turn, t.verdict = nil, f
	return Finding{Reason: f.Reason, Detail: f.Detail + t.notes, Clue: f.Clue, Proof: f.Proof}
}

func (t *turn) pass() *Finding {
	if t.matched == nil {
		return nil
	}
	return Findingf(event.AnchorMatched, "Matched %s%s.", t.matched, t.answer).on(t.matched.proof())
}

// blindBan reports a forbid that could not see every line (rule 6).
func (l *Ledger) blindBan() *Finding {
	for _, b := range l.turn.bans {
		if why := cmp.Or(l.blind(b.from), b.lost); why != "" {
			return Findingf(event.LogLost, "The forbid at %s cannot be judged, since %s. Mend the log and run the case again.", b.place, why)
		}
	}
	return nil
}
