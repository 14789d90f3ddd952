package runner

import (
	"context"
	"fmt"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// lastHook bounds the hook of an interrupted cycle, while a person waits.
const lastHook = 10 * time.Second

// setUp readies the rig for the cycle, ahead of the first case that runs.
func (c *cycle) setUp(ctx context.Context) *verdict.Finding {
	c.begun = true
	if !c.running() {
		c.stop(ctx) // a game that was kept may have crashed since
		if err := c.Rig.Reset(); err != nil {
			return blame(ctx, err, event.HookFailed)
		}
	}
	if f := c.settleOwed(); f != nil {
		return f
	}
	if f := c.hook(ctx, suite.BeforeCycle, c.Suite.Limits.Launch); f != nil {
		return f
	}
	if c.launched = c.running(); c.launched {
		c.listFiles(ctx, nil)
		mark, err := c.feed.Mark(ctx)
		if err != nil {
			return blame(ctx, err, event.LogLost)
		}
		c.witness.tell(func(l *verdict.Ledger) { l.Kept(mark, time.Now()) })
	}
	return nil
}

// tearDown runs the hook that ends a cycle, even one that was cut short.
func (c *cycle) tearDown(ctx context.Context) {
	began, limit := time.Now(), c.Suite.Limits.Launch
	if ctx.Err() != nil {
		ctx, limit = context.WithoutCancel(ctx), min(limit, lastHook)
	}
	if f := c.hook(ctx, suite.AfterCycle, limit); f != nil && f.Reason == event.HookFailed {
		c.abandoned = "its last hook failed"
		c.trouble("", f, began)
		c.closeIncident(ctx)
	}
}

func (c *cycle) hook(ctx context.Context, hook suite.Hook, limit time.Duration) *verdict.Finding {
	bounded, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it has %v, by limits.launch", limit))
	defer cancel()
	return blame(ctx, c.Rig.Hook(bounded, hook), event.HookFailed)
}
