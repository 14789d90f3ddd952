package runner

import (
	"context"
	"errors"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/verdict"
)

// blame turns what stopped a step into a finding. An error of no known kind
// gets the given reason, which is always the rig's and never the game's.
func blame(ctx context.Context, err error, otherwise event.Reason) *verdict.Finding {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if f, ok := errors.AsType[*verdict.Finding](err); ok {
		return f
	}
	switch {
	case ctx.Err() != nil:
		return verdict.Findingf(event.Interrupted, "The run was interrupted during this case. Run it again to have it judged.")
	case errors.Is(err, device.ErrLost):
		otherwise = event.DeviceLost
	case errors.Is(err, device.ErrRefused):
		otherwise = event.InputRefused
	}
	return verdict.Findingf(otherwise, "%s", prose.Sentence(err.Error()))
}
