package doctor

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/player"
	"midwatch/internal/prose"
	"midwatch/internal/suite"
)

const (
	// longestStart bounds the way from a launch to the first screen, and each
	// hook, whatever the suite allows: a person is waiting.
	longestStart = 45 * time.Second
	// choreTime bounds what takes a second or two, such as ending the game.
	choreTime = 10 * time.Second
)

// A trial is one launch of the game.
type trial struct {
	Exam
	Findings
	player *player.Player
	heard  *listener
	feed   *gamelog.Feed

	pairs    int // of periods, in which to measure overhead
	overhead *Overhead
}

// Game launches the game between its hooks, as a cycle would, watches it and
// ends it. It presses nothing. What the device's own checks found tells
// whether a launch is worth waiting for. Given pairs of periods, it measures
// the overhead too, which is nil if the game did not last that long.
func (e Exam) Game(ctx context.Context, before Findings, pairs int) (Findings, *Overhead) {
	t := &trial{Exam: e, pairs: pairs, player: player.New(e.Rig.Device, e.Suite, func(time.Time, *image.RGBA) {})}
	t.player.ProbeWith(e.Rig.Prober())
	t.player.Use(e.Rig.Locator, e.Suite)
	if slices.ContainsFunc(before.Graded(device.Fault), func(f device.Finding) bool { return f.Name == device.LockScreen }) {
		return NoGame("the screen is locked"), nil
	}
	e.Rig.Enter("doctor", 1)
	if err := e.Rig.Reset(); err != nil {
		t.add("home folder", device.Fault, err.Error(), "Check the folder under `home`.")
		return append(t.Findings, NoGame("it has no home folder")...), nil
	}
	if t.hook(ctx, suite.BeforeCycle) {
		t.play(ctx)
	} else {
		t.Findings = append(t.Findings, NoGame("its hook failed")...)
	}
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = chore(ctx)
		defer cancel()
	}
	t.hook(ctx, suite.AfterCycle)
	return t.Findings, t.overhead
}

// NoGame stands for the checks of a game that was not launched, for a reason.
func NoGame(why string) (found Findings) {
	found.add("game", device.Unchecked, "it was not launched, since "+why, "")
	return found
}

// chore gives a context that an interrupt does not end.
func chore(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), choreTime)
}

func (t *trial) startLimit() time.Duration { return min(t.Suite.Limits.Launch, longestStart) }

// impatience owns up to a wait that ran out sooner than a run's would have.
func (t *trial) impatience(since time.Time) string {
	if limit := t.Suite.Limits.Launch; limit > longestStart && time.Since(since) >= longestStart {
		return fmt.Sprintf(" A run would wait %v, by limits.launch, and doctor only %v.", limit, longestStart)
	}
	return ""
}

// hook reports whether the hook, if there is one, ran well.
func (t *trial) hook(ctx context.Context, hook suite.Hook) bool {
	if len(t.Platform.Hooks[hook]) == 0 {
		return true
	}
	start := time.Now()
	ctx, cancel := context.WithTimeoutCause(ctx, t.startLimit(), fmt.Errorf("it has %v", t.startLimit()))
	defer cancel()
	if err := t.Rig.Hook(ctx, hook); err != nil {
		t.add(string(hook), device.Fault, err.Error(), "Run the hook by hand, in the suite's folder."+t.impatience(start))
		return false
	}
	t.ok(string(hook), "ran in %v", prose.Brief(time.Since(start)))
	return true
}

func (t *trial) play(ctx context.Context) {
	alive, end := context.WithCancelCause(ctx)
	defer end(nil)
	t.heard = newListener(func(l event.Line) { end(fmt.Errorf("the game logged the fatal line %.200q", l.Shown)) })
	t.feed = gamelog.Follow(t.Suite.LogOn(t.Platform.Name), t.Suite.Secrets.Mask, t.heard, t.Rig.Logs...)
	defer t.feed.Close()

	start := time.Now()
	exit, err := t.launch(alive)
	ctx, cancel := chore(ctx)
	defer cancel()
	if err != nil {
		_ = t.feed.Flush(ctx) // only for the last words
		if errors.Is(err, context.Canceled) {
			err = context.Cause(alive)
		}
		t.add("launch", device.Fault, err.Error()+t.heard.now().lastWords(), "Start the game by hand to see why."+t.impatience(start))
		t.add("picture and logs", device.Unchecked, "the game did not start", "")
		return
	}
	t.ok("launch", "ready for input in %v", prose.Brief(time.Since(start)))
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		end(errors.New("the game " + (<-exit).String()))
	}()
	t.watch(alive, start)
	t.finish(alive, ended)
}

func (t *trial) launch(ctx context.Context) (<-chan event.Exit, error) {
	ctx, cancel := context.WithTimeout(ctx, t.startLimit())
	defer cancel()
	if _, err := t.feed.Launching(ctx); err != nil {
		return nil, err
	}
	t.player.Launched()
	return t.Rig.Launch(ctx)
}

// finish ends the game, and compares its logs before and after.
func (t *trial) finish(alive context.Context, ended <-chan struct{}) {
	ctx, cancel := chore(alive)
	defer cancel()
	_ = t.feed.Sync(ctx) // the listener hears of a log that cannot be read
	live, died := t.heard.now(), context.Cause(alive)
	if died != nil {
		t.add("staying up", device.Fault, "left alone, "+died.Error()+live.lastWords(), "Start the game by hand to see why. Its command must stay in the foreground.")
	}
	if err := t.Rig.Device.Stop(ctx); err != nil {
		t.add("stop", device.Fault, err.Error(), "End the game by hand. A run must be able to end it after each cycle.")
	}
	ctx, cancel = chore(alive)
	defer cancel()
	select {
	case <-ended:
	case <-ctx.Done():
	}
	_ = t.feed.Flush(ctx) // likewise
	if died != nil {
		t.add("logs", device.Unchecked, "the game did not stay up", "")
		return
	}
	t.logs(live, t.heard.now())
}
