package runner

import (
	"context"
	"errors"
	"image"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// A Spectator follows a run as it goes, and may hold it up. Its methods return
// at once, and keep no frame. Line is called from other goroutines than the rest.
type Spectator interface {
	Frame(*image.RGBA)
	Line(event.Line)
	Look(player.Look)
	// Step is told as each step of a case or a route begins.
	Step(verdict.Owner, suite.Step)
	// Hold is asked ahead of a case's input. Unless it returns nil, the input waits until the channel is closed.
	Hold() <-chan struct{}
}

// errResumed ends a hold.
var errResumed = errors.New("the spectator lets the case go on")

// film shows a frame to all who want it.
func (r *runner) film(at time.Time, frame *image.RGBA) {
	r.Evidence.See(at, frame)
	if r.Spectator != nil {
		r.Spectator.Frame(frame)
	}
}

// announce tells the spectator of a step, and waits for as long as it holds that.
// Only ahead of an input is no expect's time running; in a loop or a grip, theirs is.
func (t *turn) announce(ctx context.Context, step suite.Step) error {
	if t.Spectator == nil || t.aside {
		return nil
	}
	if !step.Opens() || t.owner.Route || t.loop != nil || t.player.Gripping() {
		t.Spectator.Step(t.owner, step)
		return nil
	}
	if _, restarts := step.Action.(suite.Restart); !restarts {
		if err := t.closeTap(ctx); err != nil { // a dropped tap is repeated on time
			return err
		}
	}
	t.Spectator.Step(t.owner, step)
	resumed := t.Spectator.Hold()
	if resumed == nil {
		return nil
	}
	defer t.stopClocks()()
	steward := t.steward
	defer func() { t.steward, steward.began = steward, time.Now() }()
	defer t.attend(ctx, 0)()
	held, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-resumed:
			cancel(errResumed)
		case <-held.Done():
		}
	}()
	for t.running() {
		for target := range watchedBy([]suite.Step{step}) {
			t.player.Preview(ctx, target)
		}
		if err := t.wait(held, time.Second); errors.Is(err, errResumed) {
			return nil
		} else if err != nil {
			return err
		}
	}
	<-held.Done() // there is no game to look at
	return context.Cause(ctx)
}

// cutoff bounds a case or a cycle by the limit of that name. The time for which
// a spectator holds it does not count.
func (c *cycle) cutoff(ctx context.Context, name string, limit time.Duration, end time.Time) (context.Context, context.CancelFunc) {
	cause := verdict.Findingf(event.Cutoff,
		"It was cut off at limits.%s (%v). See in the picture and the log what it was waiting for; raise the limit only if the game was making progress.", name, limit)
	if c.Spectator == nil {
		return context.WithDeadlineCause(ctx, end, cause)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(time.Until(end), func() { cancel(cause) })
	c.cutoffs[timer] = end
	return ctx, func() {
		timer.Stop()
		delete(c.cutoffs, timer)
		cancel(nil)
	}
}

// stopClocks puts off the cutoffs until the returned function is called.
func (c *cycle) stopClocks() func() {
	began := time.Now()
	for timer := range c.cutoffs {
		timer.Stop()
	}
	return func() {
		held := time.Since(began)
		c.deadline = c.deadline.Add(held)
		for timer, end := range c.cutoffs {
			c.cutoffs[timer] = end.Add(held)
			timer.Reset(time.Until(end.Add(held)))
		}
	}
}
