package runner

import (
	"context"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/player"
	"midwatch/internal/prose"
	"midwatch/internal/verdict"
)

// examine looks behind what stopped a step: a wait also runs out when the
// device has gone, the game has frozen or the picture is dead.
func (t *turn) examine(f *verdict.Finding) *verdict.Finding {
	if f == nil || f == t.examined || t.night.Err() != nil {
		return f
	}
	ctx, cancel := context.WithTimeout(t.night, choreTime+t.Suite.Limits.React)
	defer cancel()
	switch f.Reason {
	case event.AnchorMissing, event.TargetNotFound, event.TargetHidden, event.TargetRemained, event.BridgeLost,
		event.CaptureFailed, event.InputRefused, event.Cutoff, event.Stalled, event.Crashed, event.LogLost:
	default:
		return f
	}
	if lost := t.deviceLost(ctx); lost != nil {
		return lost
	}
	if blames := f.Reason.Verdict() == event.Fail; blames && t.running() && (t.noticeCover(ctx) || t.cover != nil) {
		return t.cover
	}
	if f.Reason == event.Stalled || f.Reason == event.LogLost || !t.running() {
		return f
	}
	defer t.recovering(time.Now())
	ctx, done := t.witness.until(ctx, alarm)
	defer done()
	still, life := t.player.Stillness(), t.player.Probe(ctx)
	unseen := f.Reason == event.TargetNotFound || f.Reason == event.TargetRemained
	long := time.Since(still.Since) >= t.Suite.Limits.React
	switch {
	case life == player.Frozen && !t.moves(ctx):
		return t.stalled(life, still.Since)
	case unseen && still.Dead:
		return deadPicture()
	case unseen && long && still.Answered > 0 && (still.Lively || still.Answered > 1 && t.answered && f.Reason == event.TargetNotFound):
		return verdict.Findingf(event.CaptureFailed, "The picture has not changed for %v, although the game answered input in its log, so the capture may be stale. %s",
			prose.Brief(time.Since(still.Since)), f.Detail)
	case f.Reason == event.AnchorMissing && life == player.Untold && long && still.Lively && !still.Dead &&
		time.Since(ask(t.witness, (*verdict.Ledger).Logged)) >= t.Suite.Limits.React:
		return t.stalled(life, still.Since)
	case f.Reason == event.AnchorMissing && life == player.Untold && !t.stirred() && ask(t.witness, (*verdict.Ledger).Logged).Before(t.game.opened):
		// A dead button on a still screen looks like this once. A frozen game does so every time.
		if t.lifeless = true; t.deaf > 0 {
			return t.stalled(life, still.Since)
		}
	}
	return f
}

// moves reports whether a game that does not answer still draws.
func (r *runner) moves(ctx context.Context) bool {
	before := r.player.Stillness().Since
	if time.Since(before) > 2*r.Suite.Limits.React {
		return false
	}
	r.player.Peek(ctx) // what it drew before it froze does not count
	moved, _ := r.player.Stirs(ctx)
	return moved
}

// deviceLost checks the device. A game that died with it did no wrong.
func (r *runner) deviceLost(ctx context.Context) *verdict.Finding {
	f := blame(ctx, r.Rig.Check(ctx), event.DeviceLost)
	if f == nil || f.Reason != event.DeviceLost {
		return nil
	}
	r.witness.tell((*verdict.Ledger).Stopping)
	return f
}

// stalled explains a screen that has been still since the given time.
func (r *runner) stalled(life player.Life, since time.Time) *verdict.Finding {
	still := prose.Brief(time.Since(since))
	words := ask(r.witness, (*verdict.Ledger).LastWords)
	switch blind := r.player.Blind(); {
	case life == player.Frozen:
		return verdict.Findingf(event.Stalled, "The game froze: it does not respond, and its screen has not changed for %v%s. "+
			"Report the freeze with this cycle's game.log and the last frames.", still, words)
	case blind != nil:
		return blind
	case r.player.Stillness().Dead:
		return deadPicture()
	}
	return verdict.Findingf(event.Stalled, "The screen has not changed for %v, and the game cannot be asked whether it runs%s. "+
		"Report the freeze or, if it is right to be still that long, raise `stall`.", still, words)
}

func deadPicture() *verdict.Finding {
	return verdict.Findingf(event.CaptureFailed, "The picture is blank, so nothing can be found in it. Check that the game draws, and that the device's screen is on.")
}
