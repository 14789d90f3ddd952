package runner

import (
	"context"
	"fmt"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/evidence"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// play runs a case from its first step, with the game where it begins.
func (c *cycle) play(ctx context.Context, cs *suite.Case) event.Result {
	c.remark("case " + cs.ID)
	t := &turn{cycle: c, owner: verdict.Owner{Cycle: c.n, Case: cs.ID}}
	f := t.run(ctx, cs.Steps)

	result := t.result
	result.Case, result.Reason, result.Detail, result.Proof = cs.ID, f.Reason, f.Detail, f.Proof
	if v := result.Verdict(); v != event.Pass && (v != event.Evidence || len(result.Pictures) == 0) {
		c.keepScreen(ctx, &result, string(f.Reason))
	}
	for i, split := range t.sheet.Split(t.bounds...) {
		result.Steps[i].Time = split
	}
	result.Time = t.sheet.Split(t.start, time.Now())[0]

	c.atlas.played(cs, t.unseen)
	switch c.lost = ""; {
	case f.Reason == event.Crashed:
		c.answered = ask(c.witness, (*verdict.Ledger).Crash)
		c.lost = fmt.Sprintf("the game crashed in case %s", cs.ID)
	case sendsInput(t.unsent()):
		c.lost = fmt.Sprintf("case %s ended with inputs unsent (%s)", cs.ID, f.Reason)
	}
	return result
}

// keepScreen adds the screen as it is now to a result or, if the game has
// gone, as it was last seen.
func (c *cycle) keepScreen(ctx context.Context, result *event.Result, label string) {
	if c.running() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), min(c.Suite.Limits.React, time.Second))
		defer cancel()
		if result.Verdict() == event.Evidence {
			_ = c.player.Settle(ctx) // the last frame will do
		} else {
			_ = c.player.Glance(ctx)
		}
	}
	c.keepFrame(result, label)
}

func (c *cycle) keepFrame(result *event.Result, label string) {
	if frame := c.player.Frame(); frame != nil {
		result.Pictures = append(result.Pictures, c.Evidence.Picture(c.n, c.Suite.Secrets.Mask(result.Case+"-"+label), evidence.Trouble, frame))
	}
}
