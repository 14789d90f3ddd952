package runner

import (
	"context"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

const (
	// mostRepeats bounds how often one tap is given again.
	mostRepeats = 2
	// mostClosings bounds the popups of one step, since one may never go.
	mostClosings = 8
	// popupPace spaces the searches for popups during a wait.
	popupPace = 100 * time.Millisecond
)

// A steward looks after one step, between its looks at the screen: it closes
// popups, repeats a dropped tap, and watches for stillness.
type steward struct {
	*turn
	step  context.Context // outlasts the wait, so that an anchor does not cut a popup's steps short
	began time.Time
	stall time.Duration // zero while the step does not wait on the game

	spared   map[*suite.Target]bool // popups that the case deals with itself
	closings int
	searched time.Time // when popups were last looked for
	lively   time.Time // when the game last answered a probe
}

// attend sets a steward over a step, until the returned function is called.
func (t *turn) attend(ctx context.Context, stall time.Duration) func() {
	t.steward = &steward{turn: t, step: ctx, began: time.Now(), stall: stall, spared: t.watched}
	tend := t.steward.tend
	if t.aside {
		tend = nil
	}
	before := t.player.Attend(tend)
	return func() { t.player.Attend(before) }
}

func (s *steward) tend(wait context.Context) (bool, error) {
	if time.Since(s.searched) >= popupPace {
		if acted, err := s.closePopups(s.step); acted || err != nil {
			return acted, err
		}
	}
	if s.stall == 0 {
		return false, nil
	}
	if acted, err := s.repeatTap(wait); acted || err != nil {
		return acted, err
	}
	return false, s.watchStillness(wait)
}

// closePopups closes those that the latest frame shows, and any behind them.
func (s *steward) closePopups(ctx context.Context) (closed bool, err error) {
	if s.aside || s.NoRecovery || s.player.Frame() == nil || s.player.Stillness().Since.Before(s.searched) {
		return false, nil
	}
	for s.closings < mostClosings {
		s.searched = time.Now()
		popup := s.popup()
		if popup == nil {
			break
		}
		closed = true
		if err = s.close(ctx, popup); err != nil {
			s.remark("the popup stayed: " + err.Error())
			if s.closings += mostClosings / 4; grave(ctx, err) != nil {
				return true, err
			}
		}
	}
	return closed, nil
}

func (s *steward) popup() *suite.Popup {
	for _, p := range s.Suite.Popups {
		if !s.spared[p.See] && s.player.Shows(p.See) {
			return p
		}
	}
	return nil
}

func (s *steward) close(ctx context.Context, p *suite.Popup) error {
	defer s.recovering(time.Now())
	defer s.player.Retrace()
	s.remark("popup " + p.See.Name)
	s.closings++
	s.popups++
	gone := suite.Step{Position: p.Position, Verb: "gone", Action: suite.See{Target: p.See, Gone: true, Within: s.Suite.Limits.React}}
	aside := &turn{cycle: s.cycle, owner: s.owner, aside: true, rest: append(suite.Unroll(p.Steps), gone)}
	aside.arm()
	return aside.steps(ctx)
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
	// The target must still be there once the pointer is, and the log still quiet.
	seen, err := s.player.Locate(s.step, tap.target, s.Suite.Limits.React)
	press := device.Stroke{From: seen.At, To: seen.At, For: tap.hold}
	if err == nil {
		err = s.player.Aim(s.step, press)
	}
	if err != nil || !unmoved() {
		s.player.Withdraw()
		return false, grave(s.step, err)
	}
	s.remark("the tap changed nothing, and is repeated")
	s.witness.tell((*verdict.Ledger).Repeated)
	tap.repeats++
	s.result.Retaps++
	s.player.Trace(tap.target, seen.Box)
	dropped := s.game.acted
	s.game.acted, err = s.player.Send(s.step, press)
	s.recovering(dropped)
	return true, grave(s.step, err)
}

// watchStillness ends a wait whose screen has not changed for too long, unless
// the game answers a probe or dismissing gets it going.
func (s *steward) watchStillness(wait context.Context) error {
	since := event.Later(s.player.Stillness().Since, event.Later(s.began, s.lively))
	if time.Since(since) < s.stall {
		return nil
	}
	life := s.player.Probe(wait)
	if life == player.Responding || wait.Err() != nil {
		s.lively = time.Now()
		return nil
	}
	defer s.recovering(time.Now())
	f := s.examine(s.stalled(life, since))
	if s.examined = f; f.Reason == event.DeviceLost {
		return f
	}
	s.trouble(s.owner.Case, f, since)
	if _, err := s.dismiss(s.step); err != nil {
		return err
	}
	if life != player.Frozen {
		if _, err := s.player.Stirs(wait); grave(wait, err) != nil {
			return err
		}
	}
	if s.player.Stillness().Since.After(since) {
		s.recovered(s.step)
		return nil
	}
	return f
}

// recovering books the time since from to recovery.
func (t *turn) recovering(from time.Time) { t.sheet.Book(verdict.Recovery, from, time.Now()) }
