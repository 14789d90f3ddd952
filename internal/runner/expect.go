package runner

import (
	"context"
	"errors"
	"time"

	"midwatch/internal/player"
	"midwatch/internal/verdict"
)

// errNews ends a wait when the ledger has something to rule on.
var errNews = errors.New("the ledger has news")

// expect waits for the next claim to be settled.
func (t *turn) expect(ctx context.Context) error {
	claim := t.claims[0]
	t.claims = t.claims[1:]
	waiting, done := t.witness.until(ctx, func(l *verdict.Ledger) error {
		if claim.Answered() || !l.Running() {
			return errNews
		}
		return nil
	})
	defer done()
	err := t.player.Idle(waiting, claim.Due())
	if err == nil {
		t.sync(ctx)
	} else if !errors.Is(err, errNews) {
		t.product(player.Moment{At: time.Now()})
		return err
	}
	if t.aside {
		return nil // if its line has not come, it is owed
	}
	ruling := ask(t.witness, func(l *verdict.Ledger) verdict.Ruling { return l.Judge(claim, time.Now()) })
	if ruling.Came.IsZero() {
		t.product(player.Moment{At: claim.Due()})
	} else {
		t.product(player.Moment{At: ruling.Came, Within: t.logResolution()})
		t.result.Margin = max(t.result.Margin, claim.Share(ruling.Came))
		t.answered = t.player.Answered(ruling.Came) || t.answered
	}
	if ruling.Stop != nil {
		return ruling.Stop
	}
	return nil
}
