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

// locate finds a target to act on, up the ladder if need be. guessed says why
// the place is the target's point and not its image, if it is.
func (t *turn) locate(ctx context.Context, target *suite.Target) (seen player.Sighting, guessed *verdict.Finding, err error) {
	seen, err = t.player.Locate(ctx, target, t.findTime())
	t.product(seen.Came)
	miss := t.setback(ctx, err)
	if miss == nil || seen.Elusive {
		return seen, nil, err
	}
	if miss.Reason == event.DeviceLost || t.player.Life() == player.Frozen {
		return seen, nil, miss
	}
	defer t.recovering(time.Now())
	t.steward.heedless = true
	t.trouble(t.owner.Case, miss, t.steward.began)
	t.keepFrame(&t.result, string(miss.Reason), true) // as it was before the ladder
	t.shown = true
	t.steward.standBy()
	within := t.Suite.Limits.React
	found := func(ctx context.Context) (bool, error) {
		seen, err = t.player.Locate(ctx, target, within)
		return err == nil, err
	}

	if _, err := t.steward.dismiss(ctx); err != nil {
		return seen, nil, err
	}
	within = min(within, time.Second)
	ok, err := found(ctx)
	if !ok && grave(ctx, err) == nil {
		if seen.Fallback != nil && miss.Reason == event.TargetNotFound {
			t.shown = false
			t.closeIncident(ctx)
			return player.Sighting{At: *seen.Fallback}, miss, nil
		}
		if within = t.Suite.Limits.React; miss.Reason != event.CaptureFailed && miss.Reason != event.BridgeLost { // Back is never pressed blind
			ok, err = t.back(ctx, found)
		}
	}
	if !ok {
		if err = grave(ctx, err); err == nil {
			t.examined, err = miss, miss
		}
		return seen, nil, err
	}
	t.shown = false
	t.recovered(ctx)
	return seen, nil, nil
}

// setback returns what ended a look, examined, if the ladder may be of help.
func (t *turn) setback(ctx context.Context, err error) *verdict.Finding {
	f, ok := errors.AsType[*verdict.Finding](err)
	if helps := ok && !t.aside && grave(ctx, err) == nil && t.running(); !helps {
		return nil
	}
	t.examined = t.examine(f)
	return t.examined
}
