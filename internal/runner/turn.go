package runner

import (
	"context"
	"errors"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// A turn runs one list of steps: a case, or one leg of a route.
type turn struct {
	*cycle
	owner verdict.Owner
	start time.Time

	rest    []suite.Step     // still to run, unrolled
	current []suite.Step     // the step that is running, until it has sent its input
	claims  []*verdict.Claim // for the expects ahead in this window, in order
	unseen  bool             // there has been an input since the screen was last waited on

	result event.Result // the counts, steps and pictures so far
	sheet  verdict.Timesheet
	bounds []time.Time // between the steps
}

// run plays the steps and returns what they came to.
func (t *turn) run(ctx context.Context, steps []suite.Step) verdict.Finding {
	t.start, t.rest, t.result.Case = time.Now(), suite.Unroll(steps), t.owner.Case
	t.bounds = append(t.bounds, t.start)
	ctx, cancel := withCutoff(ctx, "case", t.Suite.Limits.Case)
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

	stop := blame(ctx, t.steps(ctx), event.CaptureFailed)
	t.sync(ctx)
	return ask(t.witness, func(l *verdict.Ledger) verdict.Finding { return l.End(stop) })
}

func (t *turn) steps(ctx context.Context) error {
	for len(t.rest) > 0 {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		step := t.rest[0]
		t.current, t.rest = t.rest[:1], t.rest[1:]
		err := t.step(ctx, step)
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
	if ask(t.witness, (*verdict.Ledger).Forbids) {
		return t.wait(ctx, t.Suite.Limits.React)
	}
	if t.unseen {
		t.player.CatchUp(ctx)
	}
	return nil
}

// unsent returns the steps that had no chance to send their input.
func (t *turn) unsent() []suite.Step {
	return append(t.current[:len(t.current):len(t.current)], t.rest...)
}

func (t *turn) step(ctx context.Context, step suite.Step) error {
	if target := step.Unmapped(); target != nil {
		return verdict.Findingf(event.TargetUnmapped, "Target %s has no way of being found.", target.Name)
	}
	switch a := step.Action.(type) {
	case suite.Expect:
		return t.expect(ctx)
	case suite.Forbid:
		return nil // armed when its window opened
	case suite.See:
		return t.see(ctx, a)
	case suite.If:
		return t.branch(ctx, a)
	case suite.Snapshot:
		return t.snapshot(ctx, a)
	case suite.Wait:
		return t.wait(ctx, a.For)
	case suite.Restart:
		return t.restart(ctx)
	default:
		return t.input(ctx, step)
	}
}

func (t *turn) wait(ctx context.Context, d time.Duration) error {
	start := time.Now()
	err := player.Pause(ctx, start.Add(d))
	t.sheet.Book(verdict.Waits, start, time.Now())
	return err
}

func (t *turn) restart(ctx context.Context) error {
	if ask(t.witness, (*verdict.Ledger).Forbids) && t.running() {
		if err := t.wait(ctx, t.Suite.Limits.React); err != nil {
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
	t.witness.tell(func(l *verdict.Ledger) { t.claims = l.Arm(t.rest) })
}

// product books the time from the last input until what it brought about came.
func (t *turn) product(came time.Time) {
	if !t.game.acted.IsZero() {
		t.sheet.Book(verdict.Product, t.game.acted, came)
	}
}
