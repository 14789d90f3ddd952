package runner

import (
	"context"
	"errors"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// read keeps a widget's text, once it has come to rest.
func (t *turn) read(ctx context.Context, a suite.Read) error {
	ctx, done := t.whileRunning(ctx)
	defer done()
	var (
		steadiness verdict.Steadiness
		all        []device.Widget
		text       string
	)
	start, limit := time.Now(), t.Suite.Limits.Find
	err := t.player.Follow(ctx, a.Widget, start.Add(limit), func(r verdict.Reading) bool {
		all = r.Found[a.Widget]
		if drawn := verdict.Drawn(all); steadiness.Steady(drawn, r.At) {
			text = drawn[0].Text
		}
		return text != ""
	})
	switch {
	case errors.Is(err, errEnded):
		return verdict.Findingf(event.TargetNotFound, "Widget %s cannot be read, since the game has exited. Add `restart: true` before this step.", a.Widget)
	case err != nil:
		return err
	case text == "":
		return ask(t.witness, func(l *verdict.Ledger) *verdict.Finding { return l.Unread(a, all, limit) })
	}
	t.witness.tell(func(l *verdict.Ledger) { l.Keep(a.As, text) })
	return nil
}
