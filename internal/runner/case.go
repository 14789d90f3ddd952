package runner

import (
	"context"
	"fmt"
	"image"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/evidence"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// play runs a case from its first step, with the game where it begins.
func (c *cycle) play(ctx context.Context, cs *suite.Case) (result event.Result, fault event.Reason) {
	c.remark("case " + cs.ID)
	defer c.limit(cs)()
	c.falseStarts = 0
	t := &turn{cycle: c, owner: verdict.Owner{Cycle: c.n, Case: cs.ID}}
	f := t.run(ctx, cs.Steps)

	result = t.result
	result.Case, result.Reason, result.Detail, result.Clue, result.Proof = cs.ID, f.Reason, f.Detail, f.Clue, f.Proof
	v := result.Verdict()
	if cs.Known != nil {
		t.placeKnown(cs, &result)
	}
	if v != event.Pass && !t.shown && (v != event.Evidence || len(result.Pictures) == 0) {
		c.keepScreen(ctx, &result)
	}
	for i, split := range t.sheet.Split(t.bounds...) {
		result.Steps[i].Time = split
	}
	end := time.Now()
	result.Time, result.Harness = t.sheet.Split(t.start, end)[0], t.sheet.Chores(t.start, end)

	c.atlas.played(cs, t.unseen)
	if c.lost = ""; sendsInput(t.unsent()) {
		c.lost = fmt.Sprintf("case %s ended with inputs unsent (%s)", cs.ID, f.Reason)
	}
	if c.deaf++; !t.unheard && !t.lifeless {
		c.deaf = 0
	}
	if v != event.Fail && v != event.Blocked {
		return result, ""
	}
	c.reported = ask(c.witness, (*verdict.Ledger).Crash)
	c.trouble(cs.ID, &f, t.stepBegan())
	result.Trace = c.trace(result)
	// One button may be dead. Two in a row are a game that takes no input.
	c.incident.suspect = c.deaf > 1 || t.lifeless
	return result, f.Reason
}

// placeKnown keeps a known bug from excusing what went wrong at another step.
func (t *turn) placeKnown(cs *suite.Case, result *event.Result) {
	first, last := cs.Known.Span(cs.Steps)
	reached := len(suite.Unroll(cs.Steps)) - t.unbegun
	result.Astray = result.Verdict() != event.Fail || reached < first || reached > last
	if result.Astray && result.Reason == cs.Known.Reason {
		result.Detail += fmt.Sprintf(" This is step %d, where %s is not known; if it is that bug, write `step: %[1]d` under `known`.", reached, cs.Known.Bug)
	}
}

// keepScreen adds the screen as it is now to a result or, if the game has
// gone, as it was last seen.
func (c *cycle) keepScreen(ctx context.Context, result *event.Result) {
	routine := result.Verdict() == event.Evidence
	if c.running() && c.player.Life() != player.Frozen {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), min(c.Suite.Limits.React, time.Second))
		defer cancel()
		if routine {
			_ = c.player.Settle(ctx) // the last frame will do
		} else {
			_ = c.player.Glance(ctx)
		}
	}
	c.keepFrame(result, string(result.Reason), !routine)
}

func (c *cycle) keepFrame(result *event.Result, label string, trouble bool) {
	worth := evidence.Routine
	if trouble {
		worth = evidence.Trouble
	}
	if frame := c.player.Frame(); frame != nil {
		c.keep(result, label, worth, frame)
	}
}

// keep adds a picture to a result, and returns its path, or "" if there is no room.
func (c *cycle) keep(result *event.Result, label string, worth evidence.Worth, picture *image.RGBA) string {
	path := c.Evidence.Picture(c.n, c.Suite.Secrets.Mask(result.Case+"-"+label), worth, picture)
	if path != "" {
		result.Pictures = append(result.Pictures, path)
	}
	return path
}
