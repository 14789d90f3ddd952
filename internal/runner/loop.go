package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// roundPace is the least time from one round to the next, in which the game may answer.
const roundPace = 300 * time.Millisecond

// errRoundOver ends a round early: the condition seems to hold, or the time is up.
var errRoundOver = errors.New("the loop's round is over")

// A loop is a repeat with until, while it runs. Its step stands again after
// each round, so that no expect beyond it is armed too early.
type loop struct {
	suite.Until
	claim  *verdict.Claim // nil if the condition is on the screen
	due    time.Time
	rounds int       // begun so far
	began  time.Time // the latest round
	phase  phase     // of that round
}

// A phase tells which steps of a round still run.
type phase int

const (
	playing  phase = iota // all
	judging               // the round was cut: those that judge its last input
	dropping              // its next input was withheld: only what is armed already
)

// until looks at a loop's condition, and queues another round unless it holds.
func (t *turn) until(ctx context.Context, step suite.Step, a suite.Until) error {
	t.steward.heedless = true
	if t.loop == nil {
		if err := t.enter(ctx, step, a); err != nil {
			return err
		}
	}
	lp, decide := t.loop, t.sighted
	if lp.claim != nil {
		decide = t.heard
	}
	over, err := decide(ctx, lp)
	if err != nil {
		return err
	}
	if over {
		t.loop = nil
	} else {
		lp.rounds, lp.began, lp.phase = lp.rounds+1, time.Now(), playing
		t.rest = slices.Concat(suite.Unroll(a.Steps), []suite.Step{step}, t.rest)
	}
	t.witness.tell(func(l *verdict.Ledger) { l.Round(time.Now(), over) })
	t.arm()
	return nil
}

func (t *turn) enter(ctx context.Context, step suite.Step, a suite.Until) error {
	a.Within = cmp.Or(a.Within, t.Suite.Limits.Within)
	t.loop = &loop{Until: a, due: time.Now().Add(a.Within)}
	if a.Expect == nil {
		return nil
	}
	mark, err := t.feed.Mark(ctx)
	if err != nil {
		return blame(ctx, err, event.LogLost)
	}
	expect := *a.Expect
	expect.Within = a.Within
	t.loop.claim = ask(t.witness, func(l *verdict.Ledger) *verdict.Claim { return l.Loop(mark, time.Now(), step.Position, expect) })
	t.loop.due = t.loop.claim.Due()
	return nil
}

// heard gives the loop's line a moment to come, and has it judged once it has or is due.
func (t *turn) heard(ctx context.Context, lp *loop) (bool, error) {
	if lp.rounds > 0 {
		waiting, done := t.witness.until(ctx, func(*verdict.Ledger) error {
			if lp.claim.Answered() {
				return errNews
			}
			return nil
		})
		defer done()
		next := event.Later(lp.began, t.game.acted).Add(roundPace)
		if err := t.player.Idle(waiting, event.Earlier(next, lp.due)); err != nil && !errors.Is(err, errNews) {
			return false, err
		}
	}
	if !t.claimOver() {
		return false, nil
	}
	t.claims = []*verdict.Claim{lp.claim}
	return true, t.expect(ctx)
}

// sighted reports whether the condition holds on the settled screen.
func (t *turn) sighted(ctx context.Context, lp *loop) (bool, error) {
	target := lp.See.Target
	shows, err := t.player.Settled(ctx, target)
	if t.unseen = false; err != nil {
		return false, err
	}
	if shows != lp.See.Gone && (shows || t.player.Lacks(ctx, target)) {
		return true, nil
	}
	if time.Now().Before(lp.due) {
		return false, t.player.Idle(ctx, lp.began.Add(roundPace))
	}
	// A last look explains the miss as a see or a gone would.
	err = t.see(ctx, suite.See{Target: target, Gone: lp.See.Gone, Within: min(t.Suite.Limits.React, roundPace)})
	if f, ok := errors.AsType[*verdict.Finding](err); ok && f == t.examined {
		f.Detail = "The loop ran out of its " + lp.Within.String() + " after " + prose.Count(lp.rounds, "round", "rounds") + ". At a last look: " + f.Detail
	}
	return true, err
}

// claimOver reports whether a loop is running whose line has come or is due.
func (t *turn) claimOver() bool {
	lp := t.loop
	return lp != nil && lp.claim != nil && (!time.Now().Before(lp.due) || ask(t.witness, func(*verdict.Ledger) bool { return lp.claim.Answered() }))
}

// roundOver reports whether a running loop should send no more, by the latest frame and the log so far.
func (t *turn) roundOver(ctx context.Context) bool {
	switch lp := t.loop; {
	case lp == nil || lp.phase != playing:
		return false
	case lp.claim != nil:
		return t.claimOver()
	case !time.Now().Before(lp.due):
		return true
	case t.player.Frame() == nil:
		return false
	case lp.See.Gone:
		return t.player.Lacks(ctx, lp.See.Target)
	default:
		return t.player.Shows(ctx, lp.See.Target)
	}
}

// cutRound ends a round's inputs. cut is the step that was running.
func (t *turn) cutRound(cut suite.Step) {
	lp := t.loop
	if lp.phase = dropping; t.game.opened.After(lp.began) {
		lp.phase = judging
	}
	t.rest = slices.Concat([]suite.Step{cut}, t.rest)
}

// passesOver reports whether a step, just taken off the list, is left out because its round was cut.
func (t *turn) passesOver(step suite.Step) bool {
	lp := t.loop
	if lp == nil || lp.phase == playing {
		return false
	}
	switch a := step.Action.(type) {
	case suite.Until, suite.LetGo:
		return false
	case suite.Expect:
		return len(t.claims) == 0
	case suite.Read: // a check must not be made on an earlier round's value
		return lp.phase == dropping && len(t.claims) == 0
	case suite.If:
		if lp.phase == judging && a.Tap {
			t.arm() // as if its target were absent
		}
		return lp.phase == dropping || a.Tap
	}
	if step.Opens() {
		lp.phase = dropping
	}
	return true
}
