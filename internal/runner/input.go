package runner

import (
	"context"
	"errors"
	"image"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// A gesture is a step made concrete.
type gesture struct {
	input   device.Input
	guessed *verdict.Finding // why it goes to a point and not to the target's image, if it does
}

// input finds what a step acts on, opens its window, and sends it.
func (t *turn) input(ctx context.Context, step suite.Step) error {
	g, err := t.gesture(ctx, step)
	if err != nil {
		return err
	}
	if err := t.player.Aim(ctx, g.input); err != nil {
		return t.undelivered(ctx, err)
	}
	t.remark(step.Verb + " at " + step.Position.String())
	mark, err := t.feed.Mark(ctx)
	if err != nil || ctx.Err() != nil { // reading the logs may have raised an alarm
		return context.Cause(ctx)
	}
	t.witness.tell(func(l *verdict.Ledger) {
		l.Input(mark, time.Now(), step, g.guessed)
		t.claims = l.Arm(t.rest)
	})
	t.unseen = true
	if t.game.acted, err = t.player.Send(ctx, g.input); errors.Is(err, device.ErrRefused) {
		t.witness.tell((*verdict.Ledger).Unsent)
		return t.undelivered(ctx, err)
	}
	if _, tap := step.Action.(suite.Tap); tap {
		t.result.Taps++
	}
	if g.guessed != nil {
		t.result.Fallbacks++
	}
	if err != nil {
		err = t.undelivered(ctx, err)
	}
	if f := blame(ctx, err, event.InputRefused); f == nil || f.Reason == event.ForbiddenLine {
		t.current = nil
	}
	return err
}

// undelivered explains an input that failed. A game that quits at the press
// is gone by the release, and the ledger judges that exit.
func (t *turn) undelivered(ctx context.Context, err error) error {
	if errors.Is(err, device.ErrNoGame) {
		waiting, done := t.whileRunning(ctx)
		defer done()
		if errors.Is(player.Pause(waiting, time.Now().Add(t.Suite.Limits.React)), errEnded) && t.unseen {
			return nil
		}
	}
	return blame(ctx, err, event.InputRefused)
}

func (t *turn) gesture(ctx context.Context, step suite.Step) (g gesture, err error) {
	locate := func(target *suite.Target) (at image.Point) {
		if err != nil {
			return at
		}
		var seen player.Sighting
		if seen, err = t.player.Locate(ctx, target, t.Suite.Limits.Find); seen.Missed != nil {
			g.guessed = seen.Missed
		}
		t.product(seen.Came)
		return seen.At
	}
	switch a := step.Action.(type) {
	case suite.Tap:
		at := locate(a.Target)
		g.input = device.Stroke{From: at, To: at, For: a.For}
	case suite.Swipe:
		swipe := device.Stroke{From: locate(a.From), For: a.For}
		if a.To != nil {
			swipe.To = locate(a.To)
		} else {
			swipe.To = t.player.Shift(swipe.From, a.By)
		}
		g.input = swipe
	case suite.Scroll:
		g.input = device.Scroll{At: locate(a.Target), By: a.By}
	case suite.Key:
		g.input = a.Keystroke
	case suite.Type:
		g.input = device.Text(a.Text)
	}
	return g, err
}
