package runner

import (
	"context"
	"errors"
	"image"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/pause"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// A gesture is a step made concrete.
type gesture struct {
	input   device.Input
	box     image.Rectangle  // of the image that it goes to, if it does
	size    image.Point      // of the frame in which its target was found
	guessed *verdict.Finding // why it goes to a point and not to the target's image, if it does
}

// input gives a step's input, after dismissing whatever keeps it from the game.
func (t *turn) input(ctx context.Context, step suite.Step) error {
	if err := t.closeTap(ctx); err != nil {
		return err
	}
	err := t.give(ctx, step)
	if errors.Is(err, device.ErrCovered) && !t.aside && !t.NoRecovery {
		began := time.Now()
		t.trouble(t.owner.Case, blame(ctx, err, event.InputRefused), began)
		_, err = t.steward.dismiss(ctx)
		if t.recovering(began); err == nil {
			if err = t.give(ctx, step); err == nil {
				t.recovered(ctx)
			}
		}
	}
	return err
}

// give finds what a step acts on, opens its window, and sends it.
func (t *turn) give(ctx context.Context, step suite.Step) error {
	g, err := t.unobstructed(ctx, step)
	if err != nil {
		return err
	}
	if t.roundOver(ctx) {
		return errRoundOver
	}
	if err := t.player.Aim(ctx, g.input); err != nil {
		return t.undelivered(ctx, err)
	}
	t.remark(step.Verb + " at " + step.Position.String())
	if err := t.open(ctx, step, g); err != nil {
		return err
	}
	acted, err := t.player.Send(ctx, g.input)
	if t.sent = t.sent || err == nil; t.aside {
		return err
	}
	if t.game.acted = acted; errors.Is(err, device.ErrRefused) {
		t.witness.tell((*verdict.Ledger).Unsent)
		t.player.Untrace()
		return err
	}
	if _, stroke := g.input.(device.Stroke); stroke && err == nil {
		t.stroked(g.size)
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

// stroked tells the ledger of a tap or a swipe that was aimed at a picture of the given size.
func (t *turn) stroked(aimed image.Point) {
	if dev, ok := t.Rig.Device.(device.Resizable); ok {
		t.witness.tell(func(l *verdict.Ledger) { l.Stroked(aimed, dev.StrokeSize()) })
	}
}

// unobstructed makes the gesture, with no known popup in its way.
func (t *turn) unobstructed(ctx context.Context, step suite.Step) (gesture, error) {
	for {
		began := time.Now()
		g, err := t.gesture(ctx, step)
		if err == nil && t.loop != nil && t.loop.See != nil && !t.player.LookedSince(began) {
			t.player.Peek(ctx)
		}
		if err != nil || t.aside || len(t.Suite.Popups) == 0 {
			return g, err
		}
		if !t.player.LookedSince(began) {
			t.player.Peek(ctx)
		}
		if closed, err := t.steward.closePopups(ctx, false); !closed || err != nil {
			return g, err
		}
	}
}

// open opens the step's window, unless the step is a popup's, and arms what follows.
func (t *turn) open(ctx context.Context, step suite.Step, g gesture) error {
	if !t.aside {
		t.listFiles(ctx, t.rest)
	}
	before, err := t.readBefore(ctx)
	if err != nil {
		t.player.Withdraw()
		return err
	}
	mark, err := t.mark(ctx)
	if err != nil || ctx.Err() != nil { // reading the logs may have raised an alarm
		return context.Cause(ctx)
	}
	if t.claimOver() {
		t.player.Withdraw()
		return errRoundOver
	}
	if t.aside {
		if key, ok := g.input.(device.Keystroke); ok && key.Backs() {
			t.witness.tell(func(l *verdict.Ledger) { l.Cede(time.Now().Add(t.Suite.Limits.React)) })
		}
		t.arm()
		return nil
	}
	t.witness.tell(func(l *verdict.Ledger) {
		l.Input(mark, time.Now(), step, g.guessed)
		l.Before(before)
		t.claims = l.Arm(t.rest)
	})
	t.unseen, t.cover, t.game.tap, t.game.opened = true, nil, tap{}, time.Now()
	t.player.Untrace()
	if a, ok := step.Action.(suite.Tap); ok && !a.Once && (t.loop == nil || len(t.claims) > 0) && !g.box.Empty() && !t.NoRecovery {
		t.game.tap = tap{turn: t, target: a.Target, hold: a.For, first: time.Now()}
		t.player.Trace(a.Target, g.box)
	}
	return nil
}

// undelivered explains an input that failed. A game that quits at the press
// is gone by the release, and the ledger judges that exit.
func (t *turn) undelivered(ctx context.Context, err error) error {
	if errors.Is(err, device.ErrNoGame) {
		waiting, done := t.whileRunning(ctx)
		defer done()
		if errors.Is(pause.For(waiting, t.Suite.Limits.React), errEnded) && t.unseen {
			return nil
		}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("the input was not taken within limits.stall: check the device")
	}
	return blame(ctx, err, event.InputRefused)
}

func (t *turn) gesture(ctx context.Context, step suite.Step) (g gesture, err error) {
	locate := func(target *suite.Target) image.Point {
		var (
			seen    player.Sighting
			guessed *verdict.Finding
		)
		if tap, ok := step.Action.(suite.Tap); ok && tap.Optional {
			seen, err = t.locateOptional(ctx, target)
		} else if err == nil {
			seen, guessed, err = t.locate(ctx, target)
		}
		g.size = t.player.Size()
		if g.box = seen.Box; guessed != nil {
			g.guessed = guessed
		}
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
	case suite.Grip:
		g.input = device.Grip{At: locate(a.Target)}
	case suite.Key:
		g.input = a.Keystroke
	case suite.Type:
		g.input = device.Text(a.Text)
	}
	return g, err
}
