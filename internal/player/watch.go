package player

import (
	"cmp"
	"context"
	"errors"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/pause"
	"midwatch/internal/verdict"
)

const (
	// briskLook is one frame at 60 a second: looking oftener shows nothing new.
	briskLook = 17 * time.Millisecond
	// idleLook is the pace of a long wait, which costs a few percent of a core.
	idleLook = 200 * time.Millisecond
	// promptReply is how long a wait on the log goes without looking. Most
	// replies come sooner.
	promptReply = 150 * time.Millisecond
)

// A Steward is called between the looks of every wait, to deal with what the
// wait is not about. Its context ends with the wait. It reports whether it gave
// the game input; an error ends the wait. It is not called from its own waits.
type Steward func(ctx context.Context) (acted bool, err error)

// Attend sets the steward, or with nil takes it away, and returns the one before.
func (p *Player) Attend(s Steward) Steward {
	s, p.steward = p.steward, s
	return s
}

func (p *Player) tend(ctx context.Context) (bool, error) {
	steward := p.Attend(nil)
	defer p.Attend(steward)
	if steward == nil {
		return false, nil
	}
	return steward(ctx)
}

// watch looks until done says so or the time has come, and at least once. It
// reports whether done said so. The error is the context's cause, a lost
// device, the steward's, or a finding if the last look brought no picture.
func (p *Player) watch(ctx context.Context, until time.Time, done func() (ok bool, again time.Duration)) (bool, error) {
	for start := time.Now(); ; {
		began := time.Now()
		// The last look is given time to finish, or every timeout would look
		// like a failed capture; and none may outlast the watch on stillness.
		err := p.look(ctx, event.Later(event.Earlier(until, began.Add(p.limits.Stall)), began.Add(p.limits.React)))
		if ctx.Err() != nil {
			return false, context.Cause(ctx)
		}
		if errors.Is(err, device.ErrLost) {
			return false, err
		}
		// What was slow to come is not about to be quick: the pace eases, and
		// looking never takes more than half of a core.
		pace := min(max(began.Sub(start)/10, briskLook), idleLook)
		if err == nil {
			p.sight.unread, p.chart.failed = nil, nil
			ok, again := done()
			if err := p.sight.unread; err != nil { // what could not be read is neither there nor gone
				return false, cmp.Or(context.Cause(ctx), error(verdict.Findingf(event.CaptureFailed, "The screen's text could not be read: %v.", err)))
			}
			// Nor is what the bridge did not tell. It may yet come back, or the game's exit be heard.
			if p.chart.failed != nil {
				if ok, again = false, 0; errors.Is(p.chart.failed, device.ErrLost) {
					return false, p.chart.failed
				}
			}
			if ok {
				return true, nil
			}
			if !p.chart.asked.Before(began) {
				pace = max(pace, p.breather(began.Sub(start)))
			}
			if pace = max(pace, 2*time.Since(began)); again > 0 {
				pace = again
			}
		}
		if !time.Now().Before(until) {
			if err != nil {
				return false, uncaptured(err)
			}
			if p.chart.failed != nil {
				return false, silent(ctx, p.chart.failed)
			}
			return false, nil
		}
		if acted, err := p.tend(ctx); err != nil {
			return false, err
		} else if acted {
			start = time.Now()
		}
		if err := pause.Until(ctx, event.Earlier(began.Add(pace), until)); err != nil {
			return false, err
		}
	}
}

// Glance takes one fresh picture, for [Player.Frame].
func (p *Player) Glance(ctx context.Context) error {
	_, err := p.watch(ctx, time.Now().Add(p.limits.React), func() (bool, time.Duration) { return true, 0 })
	return err
}

// Await looks until done says so, for as long as a target is looked for.
func (p *Player) Await(ctx context.Context, done func() bool) error {
	return p.AwaitUntil(ctx, time.Now().Add(p.limits.Find), done)
}

// AwaitUntil is [Player.Await] with a deadline of its own.
func (p *Player) AwaitUntil(ctx context.Context, until time.Time, done func() bool) error {
	_, err := p.watch(ctx, until, func() (bool, time.Duration) { return done(), 0 })
	return err
}

// Idling reports whether the wait under way is [Player.Idle], which is for nothing on the screen.
func (p *Player) Idling() bool { return p.idling }

// errDue ends an idle watch on time, even in the middle of a look.
var errDue = errors.New("the time has come")

// Idle waits until the given time, keeping an eye on the screen for the
// steward. A screen that cannot be captured does not end it.
func (p *Player) Idle(ctx context.Context, until time.Time) error {
	ctx, cancel := context.WithDeadlineCause(ctx, until, errDue)
	defer cancel()
	defer func(was bool) { p.idling = was }(p.idling)
	p.idling = true
	prompt := promptReply
	if p.hand.pointer == nil {
		prompt = max(prompt, p.limits.React/6) // on a phone, a picture costs more than the step
	}
	err := pause.For(ctx, prompt)
	if err == nil {
		pace := min(idleLook, p.limits.React/6)
		_, err = p.watch(ctx, until.Add(time.Hour), func() (bool, time.Duration) {
			return false, max(pace, 2*time.Since(p.sight.at))
		})
	}
	if errors.Is(err, errDue) {
		return nil
	}
	return err
}
