package runner

import (
	"context"
	"errors"

	"midwatch/internal/event"
	"midwatch/internal/evidence"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
	"midwatch/internal/vision/drift"
)

func (t *turn) snapshot(ctx context.Context, a suite.Snapshot) error {
	ctx, done := t.whileRunning(ctx)
	defer done()
	if err := t.player.Settle(ctx); err != nil && !errors.Is(err, errEnded) {
		return err
	}
	t.unseen = false
	frame := t.player.Frame()
	if frame == nil {
		return nil
	}
	mask := t.Suite.Secrets.Mask
	s := t.album.Add(event.Snapshot{Cycle: t.n, Case: t.owner.Case, Name: mask(a.Name)}, frame)
	worth := evidence.Routine
	if s.First && (s.Group > 1 || len(s.Flags) > 0) {
		worth = evidence.Trouble
	}
	s.Uncompared, s.Picture = mask(s.Uncompared), t.keep(&t.result, a.Name, worth, frame)
	if len(s.Boxes) > 0 {
		s.Marked = t.keep(&t.result, a.Name+"-marked", worth, drift.Mark(frame, s.Boxes))
	}
	t.emit(ctx, s.Snapshot)
	if !t.aside {
		t.witness.tell(func(l *verdict.Ledger) { l.Snapshot(s.Snapshot) })
	}
	return nil
}
