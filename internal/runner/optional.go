package runner

import (
	"context"
	"errors"

	"midwatch/internal/event"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// errAbsent tells that the target of an optional tap is not there.
var errAbsent = errors.New("the target is absent")

// tapIfThere gives an optional tap. Without its target, the window stays as it is.
func (t *turn) tapIfThere(ctx context.Context, a suite.If) error {
	for {
		looking, done := t.whileRunning(ctx)
		there, err := t.player.Offered(looking, a.See)
		if done(); err == nil && there {
			err = t.input(ctx, a.Steps[0])
		} else if err == nil || errors.Is(err, errEnded) {
			err = errAbsent
		}
		if !errors.Is(err, errAbsent) {
			return err
		}
		// A frozen game offers nothing either.
		froze, lasting := t.awaitThaw(ctx)
		if lasting != nil {
			return lasting
		}
		if !froze {
			t.remark("no " + a.See.Name + " to tap")
			t.unseen = false
			t.arm()
			return nil
		}
	}
}

// locateOptional finds a target that has just shown, with no ladder and no point to fall back on.
func (t *turn) locateOptional(ctx context.Context, target *suite.Target) (player.Sighting, error) {
	seen, err := t.player.Locate(ctx, target, t.Suite.Limits.React)
	f, ok := errors.AsType[*verdict.Finding](err)
	if ok && (f.Reason == event.TargetNotFound || f.Reason == event.TargetHidden) && !t.player.Shows(ctx, target) {
		err = errAbsent
	}
	return seen, err
}
