package runner

import (
	"context"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

const (
	// mostClosings bounds the popups of one step, since one may never go.
	mostClosings = 8
	// popupPace spaces the searches for popups during a wait.
	popupPace = 100 * time.Millisecond
)

// A steward looks after one step, between its looks at the screen: it closes
// popups, repeats a dropped tap, and watches for stillness.
type steward struct {
	*turn
	step     context.Context // outlasts the wait, so that an anchor does not cut a popup's steps short
	began    time.Time
	stall    time.Duration // zero while stillness is no fault
	confirms bool          // the step waits on the game, so the last tap may be repeated
	heedless bool          // the step is seen out even if a loop's condition holds

	spared   map[*suite.Target]bool // popups that the case deals with itself
	closings int
	searched time.Time // when popups were last looked for
	unasked  bool      // that search left out popups that only the bridge can tell of
	misled   time.Time // when the bridge last denied a popup that the picture showed
	inFront  time.Time // when the game was last known to be
	lively   time.Time // when the game last answered a probe
}

// attend sets a steward over a step, until the returned function is called.
func (t *turn) attend(ctx context.Context, stall time.Duration) func() {
	t.steward = &steward{turn: t, step: ctx, began: time.Now(), stall: stall, confirms: stall > 0, spared: t.watched}
	tend := t.steward.tend
	if t.aside {
		tend = nil
	}
	before := t.player.Attend(tend)
	return func() { t.player.Attend(before) }
}

// standBy leaves the steward only the popups.
func (s *steward) standBy() { s.stall, s.confirms = 0, false }

func (s *steward) tend(wait context.Context) (bool, error) {
	if !s.heedless && s.roundOver(wait) {
		return false, errRoundOver
	}
	if time.Since(s.searched) >= popupPace {
		if acted, err := s.closePopups(s.step, true); acted || err != nil {
			return acted, err
		}
	}
	if !s.confirms {
		return false, nil
	}
	if acted, err := s.watchCover(wait); acted || err != nil {
		return acted, err
	}
	if acted, err := s.repeatTap(wait); acted || err != nil || s.stall == 0 {
		return acted, err
	}
	return false, s.watchStillness(wait)
}

// closePopups closes those that the latest frame shows, and any behind them.
func (s *steward) closePopups(ctx context.Context, waiting bool) (closed bool, err error) {
	if s.aside || s.NoRecovery || s.player.Gripping() || s.player.Frame() == nil {
		return false, nil
	}
	asks := !waiting || s.unasked && s.mayAsk()
	again := !s.misled.IsZero() && s.trustsPicture()
	if s.player.Stillness().Since.Before(s.searched) && (!s.unasked || !asks) && !again {
		return false, nil
	}
	for s.closings < mostClosings {
		s.searched = time.Now()
		popup := s.popup(ctx, asks || closed)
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

// mayAsk reports whether a wait may ask the bridge for popups that no picture tells of.
// A dump holds up the game, so none is made while only the log is waited on.
func (s *steward) mayAsk() bool {
	return (!s.Rig.Dumps() || !s.player.Idling()) && s.player.Outdated(s.began)
}

// trustsPicture keeps a popup's lookalike from costing a question at every look.
func (s *steward) trustsPicture() bool { return time.Since(s.misled) >= s.Suite.Limits.React }

func (s *steward) popup(ctx context.Context, asks bool) *suite.Popup {
	if s.unasked = false; s.trustsPicture() {
		s.misled = time.Time{}
	}
	for _, p := range s.Suite.Popups {
		if s.spared[p.See] || slices.Contains(s.except, p) {
			continue
		}
		costly := !asks && !s.player.Free(p.See)
		switch {
		case costly && (!s.misled.IsZero() || !s.player.Resembles(ctx, p.See)):
			s.unasked = true
		case s.player.Shows(ctx, p.See):
			return p
		case costly:
			s.misled = time.Now()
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
