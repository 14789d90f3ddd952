package runner

import (
	"cmp"
	"context"
	"errors"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// A turn runs one list of steps: a case, one leg of a route, or a popup's.
type turn struct {
	*cycle
	owner verdict.Owner
	aside bool // the steps are a popup's: they open no window and earn nothing
	start time.Time

	rest    []suite.Step     // still to run, unrolled
	unbegun int              // how many of the turn's own steps are, whatever an if or a loop has put before them
	current []suite.Step     // the step that is running, until it has sent its input
	claims  []*verdict.Claim // for the expects ahead in this window, in order
	unseen  bool             // there has been an input since the screen was last waited on

	loop     *loop                  // the one that is running
	gripped  time.Time              // when the last hold with `during` began
	steward  *steward               // of the current step
	watched  map[*suite.Target]bool // what the steps look for themselves
	answered bool                   // the log has answered one of its inputs
	unheard  bool                   // a tap was dropped however often it was repeated
	lifeless bool                   // an input brought nothing at all from a game that cannot be probed
	cover    *verdict.Finding       // set if something has been in front of the game in this window
	examined *verdict.Finding
	shown    bool // the screen has been kept as it was when things went wrong

	result event.Result // the counts, steps and pictures so far
	sheet  verdict.Timesheet
	bounds []time.Time // between the steps
}

// run plays the steps and returns what they came to.
func (t *turn) run(ctx context.Context, steps []suite.Step) verdict.Finding {
	t.start, t.rest, t.result.Case = time.Now(), suite.Unroll(steps), t.owner.Case
	t.bounds, t.unbegun = append(t.bounds, t.start), len(t.rest)
	t.watched = watchedBy(steps)
	t.player.Clock(&t.sheet)
	defer t.player.Clock(nil)
	ctx, cancel := t.cutoff(ctx, "case", t.Suite.Limits.Case, t.start.Add(t.Suite.Limits.Case))
	defer cancel()
	mark, err := t.feed.Mark(ctx)
	if err != nil {
		return *blame(ctx, err, event.LogLost)
	}
	t.witness.tell(func(l *verdict.Ledger) {
		l.Begin(t.owner, t.Suite.Limits, mark, t.start)
		t.claims = l.Arm(t.rest)
	})
	ctx, done := t.witness.until(ctx, alarm)
	defer done()

	stop := t.examine(blame(ctx, t.steps(ctx), event.CaptureFailed))
	_ = t.player.LetGo(ctx) // only a turn that has already failed still holds
	t.player.Untrace()
	t.sync(ctx)
	f := ask(t.witness, func(l *verdict.Ledger) verdict.Finding { return l.End(stop) })
	if f.Reason == event.LogLost && stop == nil {
		return *t.examine(&f)
	}
	return f
}

func (t *turn) steps(ctx context.Context) error {
	for len(t.rest) > 0 {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		step := t.rest[0]
		t.current, t.rest = t.rest[:1], t.rest[1:]
		if t.unbegun = min(t.unbegun, len(t.rest)); t.passesOver(step) {
			t.current = nil
			continue
		}
		if t.Stepping != nil && !t.aside {
			t.Stepping(t.owner.Case, step)
		}
		err := t.step(ctx, step)
		if errors.Is(err, errRoundOver) {
			t.cutRound(step)
			err = nil
		}
		t.result.Steps = append(t.result.Steps, event.Step{Verb: step.Verb, Place: step.Position.String()})
		t.bounds = append(t.bounds, time.Now())
		if f, ok := errors.AsType[*verdict.Finding](err); ok && f.Proof == event.ScreenProof {
			f.Detail += " The step is at " + step.Position.String() + "."
		}
		if err != nil {
			return err
		}
		t.current = nil
	}
	if t.aside {
		return nil
	}
	if err := t.closeWindow(ctx); err != nil {
		return err
	}
	if t.unseen && t.running() {
		t.player.CatchUp(ctx)
	}
	return nil
}

// closeWindow sees out the last window of a case or a launch. A forbid holds it
// open for react, counted while the game runs and from a tap that it took.
func (t *turn) closeWindow(ctx context.Context) error {
	if !ask(t.witness, (*verdict.Ledger).Forbids) {
		return t.outwait(ctx)
	}
	defer t.attend(ctx, 0)()
	t.steward.confirms = true
	for held := false; !held; {
		start, repeats := time.Now(), t.result.Retaps
		err := t.player.Idle(ctx, start.Add(t.Suite.Limits.React))
		if err == nil && t.unconfirmed() {
			err = t.player.Await(ctx, func() bool { return !t.unconfirmed() || time.Now().After(t.patience()) })
		}
		if t.sheet.Book(verdict.Waits, start, time.Now()); grave(ctx, err) != nil {
			return err
		}
		froze, lasting := t.awaitThaw(ctx)
		if lasting != nil {
			return lasting
		}
		held = !froze && repeats == t.result.Retaps
	}
	if t.game.tap.came.IsZero() {
		return nil
	}
	return t.outwait(ctx)
}

// watchedBy lists the targets that steps wait for or act on. A popup among them
// is what they are about, and is left to them.
func watchedBy(steps []suite.Step) map[*suite.Target]bool {
	targets := map[*suite.Target]bool{}
	for step := range suite.Walk(steps) {
		switch a := step.Action.(type) {
		case suite.See:
			targets[a.Target] = targets[a.Target] || !a.Gone
		case suite.If:
			targets[a.See] = true
		case suite.Until:
			if a.See != nil && !a.See.Gone {
				targets[a.See.Target] = true
			}
		case suite.Grip:
			targets[a.Target] = true
		case suite.Tap:
			targets[a.Target] = true
		}
	}
	return targets
}

// stepBegan returns when the last step that ran began.
func (t *turn) stepBegan() time.Time { return t.bounds[max(len(t.bounds)-2, 0)] }

// unsent returns the steps that had no chance to send their input.
func (t *turn) unsent() []suite.Step {
	return append(t.current[:len(t.current):len(t.current)], t.rest...)
}

func (t *turn) step(ctx context.Context, step suite.Step) error {
	if target := step.Unmapped(t.locates()); target != nil {
		return verdict.Findingf(event.TargetUnmapped, "Target %s has no way of being found.", target.Name)
	}
	defer t.attend(ctx, t.Suite.Limits.Stall)()
	if err := t.announce(ctx, step); err != nil {
		return err
	}
	switch a := step.Action.(type) {
	case suite.Expect:
		t.steward.stall, t.steward.heedless = cmp.Or(a.Stall, t.steward.stall), true
		if a.Widget != nil {
			return t.expectWidget(ctx, a.Widget.Path)
		}
		if a.File != "" {
			return t.expectFile(ctx, a.File)
		}
		return t.expect(ctx)
	case suite.Read:
		return t.read(ctx, a)
	case suite.Forbid:
		return nil // armed when its window opened
	case suite.See:
		return t.see(ctx, a)
	case suite.If:
		if a.Tap {
			return t.tapIfThere(ctx, a)
		}
		return t.branch(ctx, a)
	case suite.Until:
		return t.until(ctx, step, a)
	case suite.Snapshot:
		return t.snapshot(ctx, a)
	case suite.Wait:
		return t.wait(ctx, a.For)
	case suite.Run:
		return t.runAction(ctx, step, a.Name)
	case suite.Background:
		return t.background(ctx, step, a.For)
	case suite.LetGo:
		return t.letGo(ctx, a.For)
	case suite.Grip:
		err := t.input(ctx, step)
		t.gripped = time.Now()
		return err
	case suite.Restart:
		return t.restart(ctx)
	default:
		return t.input(ctx, step)
	}
}

func (t *turn) wait(ctx context.Context, d time.Duration) error {
	start := time.Now()
	t.steward.standBy()
	err := t.player.Idle(ctx, start.Add(d))
	t.sheet.Book(verdict.Waits, start, time.Now())
	return err
}

func (t *turn) restart(ctx context.Context) error {
	if t.running() {
		if err := t.closeWindow(ctx); err != nil {
			return err
		}
	}
	if t.linger(ctx); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	t.current = nil
	if f := t.launch(ctx); f != nil {
		return f
	}
	t.arm()
	return nil
}

// arm arms the expects and forbids ahead, once it is known that they share this window.
func (t *turn) arm() {
	t.witness.tell(func(l *verdict.Ledger) {
		if t.aside {
			t.claims = l.Aside(t.rest, t.Suite.Limits, time.Now())
		} else {
			t.claims = l.Arm(t.rest)
		}
	})
}

// product books the time from the last input until what it brought about came.
func (t *turn) product(came player.Moment) {
	if tap := &t.game.tap; tap.turn == t && tap.came.IsZero() {
		tap.came = came.At
	}
	if !t.game.acted.IsZero() && !came.At.IsZero() {
		t.sheet.Book(verdict.Product, t.game.acted, came.At)
		t.result.Resolution = max(t.result.Resolution, came.Within)
	}
}
