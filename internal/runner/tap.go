package runner

import (
	"context"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// mostRepeats bounds how often one tap is given again.
const mostRepeats = 2

// secondLook is the least time allowed to find a dropped tap's target at rest again. That
// takes two or three frames, which on a slow game or a busy host outlast a short react.
const secondLook = 2 * time.Second

// A tap is the last input, while it may yet be repeated.
type tap struct {
	turn    *turn
	target  *suite.Target
	hold    time.Duration
	first   time.Time // when it was first given
	repeats int
	came    time.Time // when something that a step waited for first came, since the last repeat
}

// repeatTap gives the last tap again if all signs agree that it was dropped.
func (s *steward) repeatTap(wait context.Context) (bool, error) {
	tap := &s.game.tap
	if tap.turn != s.turn || s.player.Effect(wait, ask(s.witness, (*verdict.Ledger).Logged)) != player.Dropped {
		return false, nil
	}
	unmoved := func() bool {
		s.sync(s.step)
		return wait.Err() == nil && ask(s.witness, func(l *verdict.Ledger) bool { return l.Unmoved(time.Now()) })
	}
	if !unmoved() {
		return false, nil
	}
	if tap.repeats == mostRepeats {
		s.unheard = true
		return false, nil
	}
	if !s.player.Stays(wait, tap.target) {
		return false, nil
	}
	// The target must still be there once the pointer is, and the log still quiet.
	seen, err := s.player.Locate(s.step, tap.target, max(s.Suite.Limits.React, secondLook))
	press := device.Stroke{From: seen.At, To: seen.At, For: tap.hold}
	if err == nil {
		err = s.player.Aim(s.step, press)
	}
	if err != nil || !s.catchUp(s.step) || !unmoved() {
		s.player.Withdraw()
		return false, grave(s.step, err)
	}
	s.remark("the tap changed nothing, and is repeated")
	s.witness.tell(func(l *verdict.Ledger) { l.Repeated(time.Now()) })
	tap.repeats++
	tap.came = time.Time{}
	s.result.Retaps++
	s.player.Trace(tap.target, seen.Box)
	dropped := s.game.acted
	if s.game.acted, err = s.player.Send(s.step, press); err == nil {
		s.stroked(s.player.Size())
	}
	s.recovering(dropped)
	return true, grave(s.step, err)
}

// unconfirmed reports whether the turn's last tap may yet turn out to have been dropped.
func (t *turn) unconfirmed() bool {
	return t.game.tap.turn == t && t.game.tap.came.IsZero() && t.player.Tracing() &&
		ask(t.witness, func(l *verdict.Ledger) bool { return l.Unmoved(time.Now()) })
}

// patience is when a tap that has not been judged no longer will be. That takes
// react from the game's first sign of life, and a look or two.
func (t *turn) patience() time.Time {
	return t.game.acted.Add(t.Suite.Limits.React*3/2 + time.Second/2)
}

// closeTap sees the last tap out, ahead of the next input. One that has changed
// not a pixel gets its answer, or the next would be blamed for it.
func (t *turn) closeTap(ctx context.Context) error {
	if t.unconfirmed() {
		err := t.player.Await(ctx, func() bool { return t.stirred() || !t.unconfirmed() || time.Now().After(t.patience()) })
		if grave(ctx, err) != nil {
			return err
		}
	}
	return t.outwait(ctx)
}

// stirred reports whether the screen has changed since the last window opened.
func (c *cycle) stirred() bool { return c.player.Stillness().Since.After(c.game.opened) }

// outwait keeps a repeated tap's window open. If the game was only slow, the
// repeat brings its lines as late as the first tap did, and they are no other step's.
func (t *turn) outwait(ctx context.Context) error {
	last := t.game.tap
	if last.turn != t || last.repeats == 0 || t.unheard || !t.running() {
		return nil
	}
	t.game.tap = tap{}
	if last.came.IsZero() {
		last.came = time.Now()
	}
	defer t.recovering(time.Now())
	defer t.attend(ctx, 0)()
	return t.player.Idle(ctx, t.game.acted.Add(last.came.Sub(last.first)*9/8))
}
