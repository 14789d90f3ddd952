package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/pause"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// outside opens a window for a step that acts from outside the game, and does
// it. No steward looks on, so neither stillness nor a cover is a fault.
func (t *turn) outside(ctx context.Context, step suite.Step, do func() error) error {
	if err := t.closeTap(ctx); err != nil {
		return err
	}
	if t.roundOver(ctx) {
		return errRoundOver
	}
	t.remark(step.Verb + " at " + step.Position.String())
	if err := t.open(ctx, step, gesture{}); err != nil {
		return err
	}
	began := time.Now()
	err := do()
	t.game.acted = time.Now()
	t.sheet.Book(verdict.Waits, began, t.game.acted)
	t.witness.tell(func(l *verdict.Ledger) { l.Finished(t.game.acted) })
	return err
}

// runAction is the step run. In a clean-up, neither a crash nor a cutoff ends it.
func (t *turn) runAction(ctx context.Context, step suite.Step, name string) error {
	return t.outside(ctx, step, func() error {
		var f *verdict.Finding
		if t.owner.After {
			t.current, f = nil, t.undo(name)
		} else if f = t.act(ctx, name); f == nil {
			t.current = nil
		}
		if f != nil {
			return f
		}
		return nil
	})
}

func (r *runner) act(ctx context.Context, name string) *verdict.Finding {
	limit := r.Suite.Limits.Launch
	bounded, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it has %v, by limits.launch", limit))
	defer cancel()
	r.remark("action " + name)
	return blame(ctx, r.Rig.Act(bounded, name), event.HookFailed)
}

// background leaves the game for a time. It comes back however the wait ends.
func (t *turn) background(ctx context.Context, step suite.Step, length time.Duration) error {
	dev, ok := t.Rig.Device.(device.Backgrounder)
	if !ok {
		return verdict.Findingf(event.InputRefused, "This platform cannot send a game to the background. Leave it out with the case's `only`.")
	}
	bounded := func(ctx context.Context, move func(context.Context) error) error {
		ctx, cancel := context.WithTimeout(ctx, t.Suite.Limits.Stall)
		defer cancel()
		return move(ctx)
	}
	return t.outside(ctx, step, func() error {
		err := bounded(ctx, dev.Leave)
		if errors.Is(err, device.ErrRefused) {
			t.witness.tell((*verdict.Ledger).Unsent)
			return err
		}
		if err == nil {
			waiting, done := t.whileRunning(ctx)
			_ = pause.For(waiting, length) // the context and the ledger tell why it ended
			done()
		}
		if t.running() {
			own, cancel := t.grace()
			defer cancel()
			err = errors.Join(err, bounded(own, dev.Return))
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if t.current = nil; err != nil {
			return t.undelivered(ctx, err)
		}
		return nil
	})
}

// letGo ends a hold, once it has lasted its time or its loop's round is cut.
func (t *turn) letGo(ctx context.Context, length time.Duration) error {
	if rest := length - time.Since(t.gripped); rest > 0 && (t.loop == nil || t.loop.phase == playing) {
		if err := t.wait(ctx, rest); err != nil {
			return err
		}
		t.witness.tell(func(l *verdict.Ledger) { l.Finished(time.Now()) })
	}
	if err := t.player.LetGo(ctx); err != nil {
		return t.undelivered(ctx, err)
	}
	return nil
}
