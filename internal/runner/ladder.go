package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/pause"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// mostBacks closes a dialog over a panel over a menu. More would walk out of the game.
const mostBacks = 3

// errOffline ends a run whose device could not be repaired.
var errOffline = errors.New("the device was lost and could not be repaired")

// dismiss is the first rung: it wakes the device, brings the game to the front
// and closes known popups. It reports whether it closed any.
func (s *steward) dismiss(ctx context.Context) (bool, error) {
	if !s.climb(event.Dismiss) {
		return false, nil
	}
	if waker, ok := s.Rig.Device.(device.Waker); ok {
		bounded, cancel := context.WithTimeout(ctx, s.Suite.Limits.Find)
		defer cancel()
		if err := waker.Wake(bounded); errors.Is(err, device.ErrLost) {
			return false, err
		}
	}
	if err := s.player.Glance(ctx); err != nil {
		return false, grave(ctx, err)
	}
	s.spared, s.closings, s.searched = nil, 0, time.Time{}
	return s.closePopups(ctx, false)
}

// back is the second rung: it presses Back until found says so, and reports
// whether it did. Under an open forbid, Back could bring about what is forbidden.
func (c *cycle) back(ctx context.Context, found func(context.Context) (bool, error)) (bool, error) {
	if !c.running() || ask(c.witness, (*verdict.Ledger).Forbids) || !c.climb(event.Back) {
		return false, nil
	}
	ctx, done := c.whileRunning(ctx)
	defer done()
	press := device.Keystroke{Keys: []device.Key{device.Back}}
	c.player.Untrace()
	for range mostBacks {
		if err := c.player.Aim(ctx, press); err != nil {
			return false, grave(ctx, err)
		}
		c.sync(ctx)
		c.witness.tell((*verdict.Ledger).Meddle)
		c.remark("back")
		pressed, err := c.player.Send(ctx, press)
		if err != nil {
			return false, grave(ctx, err)
		}
		ok, err := found(ctx)
		if ok { // its lines may come after its picture, and must not fall in the next window
			if ok, err = false, pause.Until(ctx, pressed.Add(c.Suite.Limits.React)); err == nil {
				c.sync(ctx)
				ok, err = found(ctx)
			}
		}
		if ok || grave(ctx, err) != nil {
			return ok, grave(ctx, err)
		}
		if c.player.Stillness().Since.Before(pressed) {
			break // Back does nothing here
		}
	}
	return false, nil
}

// grave returns an error that no rung can get past, and else nil.
func grave(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		if err = context.Cause(ctx); !errors.Is(err, errEnded) {
			return err
		}
	}
	if f, ok := errors.AsType[*verdict.Finding](err); errors.Is(err, device.ErrLost) || ok && f.Reason == event.DeviceLost {
		return err
	}
	return nil
}

// giveUp is the third rung. The next case that needs the game starts it.
func (c *cycle) giveUp(ctx context.Context) {
	if c.climb(event.Relaunch) {
		c.lost = fmt.Sprintf("the game was relaunched (%s)", c.incident.Cause)
	}
	c.stop(ctx)
}

// mend does what a fault calls for, once its verdict has been given.
func (c *cycle) mend(ctx context.Context, fault event.Reason) {
	switch {
	case ctx.Err() != nil:
	case fault == event.DeviceLost:
		c.repair(ctx)
	case fault == event.Stalled && c.player.Life() != player.Frozen && c.unstick(ctx):
		c.lost = "it was ended by pressing Back"
	case fault == event.Stalled || fault == event.Crashed || fault == event.LaunchFailed:
		c.giveUp(ctx)
	case fault.Rig() && c.deviceLost(ctx) != nil:
		c.repair(ctx)
	case fault.Rig():
		c.incident.suspect = true
	}
}

// unstick reports whether Back got a still screen to change.
func (c *cycle) unstick(ctx context.Context) bool {
	still := c.player.Stillness().Since
	ok, _ := c.back(ctx, func(ctx context.Context) (bool, error) { // what went wrong will show at the relaunch
		if c.player.Stillness().Since.After(still) {
			return true, nil
		}
		return c.player.Stirs(ctx)
	})
	return ok
}

// repair gets a lost device back, in time that no other deadline counts. A tap
// that timed out can still land, so the game is launched anew.
func (c *cycle) repair(ctx context.Context) {
	c.witness.tell((*verdict.Ledger).Stopping) // a game that died with its device did no wrong
	if !c.climb(event.Repair) {
		c.stop(ctx)
		return
	}
	start, limit := time.Now(), c.Suite.Limits.Offline
	bounded, cancel := context.WithTimeout(c.night, limit)
	defer cancel()
	if err := c.Rig.Repair(bounded); err != nil {
		c.abandon(c.incident.Case, event.DeviceLost)
		c.halt(fmt.Errorf("%w in %v: %w", errOffline, limit, err))
		return
	}
	c.deadline = c.deadline.Add(time.Since(start))
	c.giveUp(ctx)
}

// regain repairs a device that was lost while no game ran, which need cost no case.
func (c *cycle) regain(ctx context.Context, cs *suite.Case) *verdict.Finding {
	lost := c.deviceLost(ctx)
	if lost == nil {
		return nil
	}
	c.trouble(cs.ID, lost, time.Now())
	if c.repair(ctx); c.abandoned != "" {
		return lost
	}
	c.lost = ""
	return nil
}
