package runner

import (
	"cmp"
	"context"
	"errors"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// errEnded ends a look at a game that has exited as it was expected to.
var errEnded = errors.New("the game has ended")

// whileRunning returns a context that ends when the game does.
func (r *runner) whileRunning(ctx context.Context) (context.Context, func()) {
	return r.witness.until(ctx, func(l *verdict.Ledger) error {
		if !l.Running() && l.Alarm() == nil {
			return errEnded
		}
		return nil
	})
}

func (t *turn) see(ctx context.Context, a suite.See) error {
	ctx, done := t.whileRunning(ctx)
	defer done()
	wait := t.player.See
	if a.Gone {
		wait = t.player.Gone
	}
	seen, err := wait(ctx, a.Target, cmp.Or(a.Within, t.findTime()))
	t.product(seen.Came)
	t.unseen = false
	if miss := t.setback(ctx, err); miss != nil {
		err = t.seeAgain(ctx, miss, func() error {
			_, err := wait(ctx, a.Target, t.Suite.Limits.React)
			return err
		})
	}
	switch {
	case !errors.Is(err, errEnded):
		return err
	case a.Gone:
		return nil
	}
	return verdict.Findingf(event.TargetNotFound, "Target %s cannot show, since the game has exited. Add `restart: true` before this step.", a.Target.Name)
}

// seeAgain tries dismissing for a look that came to nothing. Only if something
// was in the way is there another, since a deadline is never extended.
func (t *turn) seeAgain(ctx context.Context, miss *verdict.Finding, look func() error) error {
	if miss.Reason == event.DeviceLost || miss.Reason == event.Stalled {
		return miss
	}
	defer t.recovering(time.Now())
	t.steward.standBy()
	t.trouble(t.owner.Case, miss, t.steward.began)
	closed, err := t.steward.dismiss(ctx)
	if err != nil {
		return err
	}
	if (closed || miss.Reason == event.CaptureFailed) && look() == nil {
		t.recovered(ctx)
		return nil
	}
	return cmp.Or(grave(ctx, nil), error(miss))
}

func (t *turn) branch(ctx context.Context, a suite.If) error {
	ctx, done := t.whileRunning(ctx)
	defer done()
	shows, err := t.player.Settled(ctx, a.See)
	if err != nil && !errors.Is(err, errEnded) {
		return err
	}
	if t.unseen = false; shows && err == nil {
		t.rest = append(suite.Unroll(a.Steps), t.rest...)
	}
	t.arm()
	return nil
}
