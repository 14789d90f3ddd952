package runner

import (
	"context"
	"errors"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/evidence"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
	"midwatch/internal/vision/drift"
)

// Each cycle comes to a snapshot at much the same moment of the game, which
// would hide from a reference that the scenery moves. So one cycle is late.
const (
	tardyCycle = 2
	tardiness  = time.Second
)

func (t *turn) snapshot(ctx context.Context, a suite.Snapshot) error {
	ctx, done := t.whileRunning(ctx)
	defer done()
	mask := t.Suite.Secrets.Mask
	shot := event.Snapshot{Cycle: t.n, Case: t.owner.Case, Name: mask(a.Name)}
	err := t.player.Settle(ctx)
	if err == nil && t.n == tardyCycle && t.album.Unapproved(shot, t.player.Frame()) {
		t.steward.standBy()
		if err = t.player.Idle(ctx, time.Now().Add(tardiness)); err == nil {
			err = t.player.Settle(ctx)
		}
	}
	if err != nil && !errors.Is(err, errEnded) {
		return err
	}
	t.unseen = false
	frame := t.player.Frame()
	if frame == nil {
		return nil
	}
	s := t.album.Add(shot, frame)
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
