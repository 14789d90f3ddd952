package runner

import (
	"context"
	"errors"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/pause"
	"midwatch/internal/player"
	"midwatch/internal/verdict"
)

// afterglow is how long a game is watched before it is ended, so that a crash
// which the last input set off is not hidden by our ending it.
const afterglow = 300 * time.Millisecond

// game is what the runner knows of the current launch.
type game struct {
	ended  <-chan struct{} // closed once the ledger knows of the exit; nil if nothing was launched
	acted  time.Time       // when the game's time began to count for the last input; zero before one
	opened time.Time       // when that input's window did
	tap    tap
	exit   <-chan event.Exit
	left   chan struct{} // closed to stop waiting for the exit
}

// running reports whether there is a game to play.
func (r *runner) running() bool { return ask(r.witness, (*verdict.Ledger).Running) }

// launch ends any game and starts it anew.
func (c *cycle) launch(ctx context.Context) *verdict.Finding {
	c.stop(ctx)
	c.listFiles(ctx, nil)
	limit := c.Suite.Limits.Launch
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	mark, err := c.feed.Launching(bounded)
	if err != nil {
		return blame(ctx, err, event.LogLost)
	}
	c.remark("launch")
	c.launched = true
	c.witness.tell(func(l *verdict.Ledger) { l.Launch(mark, time.Now()) })
	c.player.Launched()
	c.atlas.launched(time.Now().Add(limit))

	bounded, done := c.witness.until(bounded, alarm)
	defer done()
	exit, err := c.Rig.Launch(bounded)
	if err != nil {
		c.falseStarts++
		return c.failedLaunch(ctx, err)
	}
	ended, left := make(chan struct{}), make(chan struct{})
	c.game = game{ended: ended, exit: exit, left: left}
	go func() {
		defer close(ended)
		select {
		case how := <-exit:
			c.hearExit(ctx, how)
		case <-left:
		}
	}()
	c.player.Greet(bounded)
	return nil
}

func (r *runner) hearExit(ctx context.Context, how event.Exit) {
	at := time.Now()
	ctx, cancel := chore(ctx)
	defer cancel()
	_ = r.feed.Flush(ctx) // the exit is told with or without the last lines
	r.remark("the game " + how.String())
	r.witness.tell(func(l *verdict.Ledger) { l.Exit(how, at) })
}

// failedLaunch explains why the game did not come up. One that was killed by
// a signal or logged a fatal line has also crashed, which stays in the ledger.
func (c *cycle) failedLaunch(ctx context.Context, err error) *verdict.Finding {
	if early, ok := errors.AsType[*device.ExitError](err); ok && early.Exit.Code < 0 {
		c.hearExit(ctx, early.Exit)
	} else {
		flush, cancel := chore(ctx)
		defer cancel()
		_ = c.feed.Flush(flush) // only for the last words
	}
	var words string
	c.witness.tell(func(l *verdict.Ledger) {
		if words = l.LastWords(); l.Crash() == nil {
			l.Stopping()
		} else if errors.Is(err, context.Canceled) {
			err = errors.New("it logged a fatal error")
		}
	})
	if ctx.Err() != nil || errors.Is(err, device.ErrLost) {
		return blame(ctx, err, event.LaunchFailed)
	}
	return verdict.Findingf(event.LaunchFailed, "The launch failed: %v%s. Start the platform's command by hand to see why.", err, words)
}

// linger waits out the afterglow. The ledger tells what came of it.
func (r *runner) linger(ctx context.Context) {
	if r.running() {
		ctx, done := r.witness.until(ctx, alarm)
		defer done()
		_ = pause.For(ctx, min(afterglow, r.Suite.Limits.React))
	}
}

// awaitThaw waits while the game is frozen, as it may be to load a level. It
// reports whether it was, and explains a freeze that outlasts stall.
func (r *runner) awaitThaw(ctx context.Context) (froze bool, lasting *verdict.Finding) {
	ctx, done := r.whileRunning(ctx)
	defer done()
	for began := time.Now(); r.running() && r.player.Probe(ctx) == player.Frozen; froze = true {
		if r.moves(ctx) || ctx.Err() != nil {
			break
		}
		if time.Since(began) >= r.Suite.Limits.Stall {
			return true, r.stalled(player.Frozen, event.Earlier(began, r.player.Stillness().Since))
		}
		_ = pause.For(ctx, afterglow) // a suspended game is told at once
	}
	return froze, nil
}

// thaws reports whether a freeze that a deadline ran into ends within stall.
func (r *runner) thaws(ctx context.Context) bool {
	if r.player.Life() != player.Frozen {
		return false
	}
	bounded, cancel := context.WithDeadline(ctx, r.player.Stillness().Since.Add(r.Suite.Limits.Stall))
	defer cancel()
	_, lasting := r.awaitThaw(bounded)
	return lasting == nil && bounded.Err() == nil && r.running()
}

// noticeFreeze records a freeze that no case has answered for, and ends the
// game. It reports whether the game had frozen, for good or for a while.
func (c *cycle) noticeFreeze(ctx context.Context) bool {
	began := time.Now()
	froze, lasting := c.awaitThaw(ctx)
	if lasting != nil {
		c.casualty(ctx, lasting, began)
		c.stop(ctx)
	}
	return froze
}

// casualty records a crash or a freeze outside any case, unless the device is to blame.
func (c *cycle) casualty(ctx context.Context, f *verdict.Finding, began time.Time) {
	ctx, cancel := chore(ctx)
	defer cancel()
	if lost := c.deviceLost(ctx); lost != nil {
		c.trouble("", lost, began)
		c.repair(ctx)
		return
	}
	c.emit(ctx, event.Crash{Cycle: c.n, Froze: f.Reason == event.Stalled, Detail: f.Detail})
	c.marred = true
	c.trouble("", f, began)
	c.climb(event.Relaunch)
}

// leave is the run's last stop, which spares a game that has an heir.
func (c *cycle) leave(ctx context.Context) {
	if c.Heir != nil && c.running() {
		close(c.game.left)
		if <-c.game.ended; c.running() {
			c.Heir(c.game.exit)
			c.game.ended = nil
		}
	}
	c.stop(ctx)
}

// stop ends the game, and records a crash that no case has answered for.
func (c *cycle) stop(ctx context.Context) {
	c.saveFrames(ctx)
	c.sync(ctx)
	defer c.amend(ctx)
	var crash *verdict.Finding
	c.witness.tell(func(l *verdict.Ledger) {
		crash = l.Crash()
		l.Stopping()
	})
	if crash != nil && crash != c.reported && crash.Reason != event.Disturbed {
		c.casualty(ctx, crash, time.Now())
	}
	if c.game.ended == nil {
		return
	}
	c.remark("stop")
	ctx, cancel := chore(ctx)
	defer cancel()
	if err := c.Rig.Device.Stop(ctx); err != nil {
		c.remark("the game could not be stopped: " + err.Error())
	}
	select {
	case <-c.game.ended:
	case <-ctx.Done():
	}
	c.game = game{}
}
