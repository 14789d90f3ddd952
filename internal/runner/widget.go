package runner

import (
	"context"
	"errors"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// straightAfter is how soon after an input a first reading still tells the game's speed.
const straightAfter = 100 * time.Millisecond

// locates reports whether the platform can find widgets.
func (r *runner) locates() bool { return r.Rig.Locator != nil }

// readAhead reads the widgets that the steps expect ahead of their next input, if there are any.
func (t *turn) readAhead(ctx context.Context, steps []suite.Step, wanted func(suite.Expect) bool) (verdict.Reading, error) {
	var paths []device.WidgetPath
	for _, next := range steps {
		if next.Opens() {
			break
		}
		for step := range suite.Walk([]suite.Step{next}) {
			if e, ok := step.Action.(suite.Expect); ok && e.Widget != nil && wanted(e) {
				paths = append(paths, e.Widget.Path)
			}
		}
	}
	if len(paths) == 0 {
		return verdict.Reading{}, nil
	}
	return t.player.Ask(ctx, paths...)
}

// readBefore reads what the coming input is expected to change.
func (t *turn) readBefore(ctx context.Context) (verdict.Reading, error) {
	return t.readAhead(ctx, t.rest, func(e suite.Expect) bool { return e.Since == suite.SinceWindow && !t.owner.Route })
}

// catchUp shows the ledger the widgets that are still expected, and reports whether it could.
func (t *turn) catchUp(ctx context.Context) bool {
	reading, err := t.readAhead(ctx, t.unsent(), func(suite.Expect) bool { return true })
	t.witness.tell(func(l *verdict.Ledger) { l.Read(reading) })
	return err == nil
}

// expectWidget reads a widget until the next claim is settled.
func (t *turn) expectWidget(ctx context.Context, path device.WidgetPath) error {
	claim := t.claims[0]
	t.claims = t.claims[1:]
	ctx, done := t.whileRunning(ctx)
	defer done()
	// The state came between two readings. If the first was late, that tells nothing of the game's speed.
	var before, latest time.Time
	if time.Since(t.game.acted) < straightAfter {
		latest = t.game.acted
	}
	err := t.player.Follow(ctx, path, claim.Due(), func(r verdict.Reading) bool {
		if r.At.After(latest) {
			before, latest = latest, r.At
		}
		return ask(t.witness, func(l *verdict.Ledger) bool {
			if l.Read(r); claim.Settling() {
				t.game.tap = tap{} // it has worked, and a repeat would move the value again
			}
			return claim.Answered() || claim.Standing() && !claim.Checks() && time.Since(t.game.acted) >= t.Suite.Limits.React
		})
	})
	if errors.Is(err, errEnded) {
		return verdict.Findingf(event.TargetNotFound, "Widget %s cannot be read, since the game has exited. Add `restart: true` before this step.", path)
	} else if err != nil {
		return err
	}
	ruling := ask(t.witness, func(l *verdict.Ledger) verdict.Ruling { return l.JudgeWidget(claim) })
	switch {
	case ruling.Stop != nil:
		t.product(player.Moment{At: claim.Due()})
		return ruling.Stop
	case ruling.Came.IsZero():
	case before.IsZero():
		t.game.tap = tap{} // it has worked
	default:
		t.product(player.Moment{At: ruling.Came, Within: latest.Sub(before)})
		t.result.Margin = max(t.result.Margin, claim.Share(ruling.Came))
	}
	return nil
}

// recordWidgets emits how the cycle's looks for widgets went.
func (c *cycle) recordWidgets(ctx context.Context) {
	sought, mask := c.player.Sought(), c.Suite.Secrets.Mask
	for i, s := range sought {
		sought[i].Path, sought[i].Barrier = mask(s.Path), mask(s.Barrier)
	}
	if len(sought) > 0 {
		c.emit(ctx, event.WidgetsSought{Widgets: sought})
	}
}
