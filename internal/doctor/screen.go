package doctor

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/pause"
	"midwatch/internal/player"
	"midwatch/internal/prose"
	"midwatch/internal/suite"
	"midwatch/internal/vision"
)

const (
	// idleTime is how long the first screen is watched.
	idleTime = 3 * time.Second
	// slowestRate is in frames a second. A slower game can miss a whole press.
	slowestRate = 10
)

// watch makes the checks of a running game. Its context ends with the game,
// and a check that this cuts short says nothing.
func (t *trial) watch(ctx context.Context, launched time.Time) {
	t.player.Greet(ctx)
	checks := []func(context.Context){func(ctx context.Context) { t.firstScreen(ctx, launched) }, t.idle, t.capture, t.bridge, t.frameRate}
	if t.pairs > 0 {
		checks = append(checks, t.compare)
	}
	for _, check := range checks {
		n := len(t.Findings)
		if check(ctx); ctx.Err() != nil {
			t.Findings = t.Findings[:n]
			t.add("picture", device.Unchecked, "the game did not stay up", "")
			return
		}
	}
}

// firstTarget is what the suite looks for first after a launch, or nil.
func firstTarget(s *suite.Suite) *suite.Target {
	// A case that only reads the log, as the one from init does, leaves the screen to the next.
	acts := func(step suite.Step) bool { _, reads := step.Action.(suite.Expect); return !reads }
	i := slices.IndexFunc(s.Cases, func(c *suite.Case) bool {
		return c.Skip == "" && c.NA == "" && len(c.Steps) > 0 && (c.At != nil || slices.ContainsFunc(c.Steps, acts))
	})
	if i < 0 {
		return nil
	}
	steps := s.Cases[i].Steps
	if at := s.Cases[i].At; at != nil {
		for at.From != nil {
			at = at.From
		}
		steps = append(slices.Clip(at.Steps), suite.Step{Action: suite.See{Target: at.See}})
	}
	for _, step := range steps {
		switch a := step.Action.(type) {
		case suite.Expect:
			continue
		case suite.Tap:
			return a.Target
		case suite.See:
			if !a.Gone {
				return a.Target
			}
		}
		break // what follows may need this step's input
	}
	return nil
}

var errPopup = errors.New("a popup shows")

func (t *trial) firstScreen(ctx context.Context, launched time.Time) {
	const name = "first screen"
	target := firstTarget(t.Suite)
	if target == nil || !target.VisibleWith(t.Platform.Locates()) {
		t.add(name, device.Unchecked, "the suite looks for no image ahead of its first input", "Name the screen that a launch lands on under `screens`, and give the first case an `at`.")
		var tiles vision.Tiles
		_ = t.player.Await(ctx, func() bool { tiles.Measure(t.player.Frame()); return !tiles.Blank() }) // the picture's own check tells
		return
	}
	var popup *suite.Popup
	t.player.Attend(func(context.Context) (bool, error) {
		for _, popup = range t.Suite.Popups {
			if t.player.Frame() != nil && t.player.Shows(ctx, popup.See) {
				return false, errPopup
			}
		}
		return false, nil
	})
	defer t.player.Attend(nil)
	seen, err := t.player.See(ctx, target, time.Until(launched.Add(t.startLimit())).Round(100*time.Millisecond)+100*time.Millisecond)
	switch {
	case errors.Is(err, errPopup):
		t.add(name, device.Unchecked, fmt.Sprintf("the popup %s shows, which a run would close", popup.See.Name), "")
	case err != nil:
		t.add(name, device.Fault, err.Error(), "`midwatch run --case ID` keeps a picture of the screen, to try with `midwatch find`."+t.impatience(launched))
	default:
		t.ok(name, "%s was found at %v, %v after the launch", target.Name, seen.Box.Min, prose.Brief(time.Since(launched)))
	}
}

// idle tells whether a run could tell this game at rest from a frozen one.
func (t *trial) idle(ctx context.Context) {
	const name = "idle motion"
	stall, start := t.Suite.Limits.Stall, time.Now()
	span := min(idleTime, max(2*stall, time.Second))
	var rest time.Duration // the longest
	for time.Since(start) < span {
		if t.player.Glance(ctx) != nil {
			t.add(name, device.Unchecked, "there was no picture", "")
			return
		}
		rest = max(rest, time.Since(event.Later(start, t.player.Stillness().Since)))
		_ = pause.For(ctx, 100*time.Millisecond) // the next glance tells
	}
	// One that came to rest early on was only arriving.
	moves := rest < stall && t.player.Stillness().Since.After(start.Add(span/3))
	seen := fmt.Sprintf("the screen kept still for %v", rest.Round(100*time.Millisecond))
	if moves {
		seen = "the screen moves by itself"
	}
	switch life := t.player.Probe(ctx); {
	case life == player.Responding:
		t.ok(name, "%s, and the game answers probes", seen)
	case life == player.Frozen && !moves:
		t.add(name, device.Fault, seen+", and the game has stopped answering probes", "It has frozen, or is loading: start it by hand to see which.")
	case moves:
		t.ok(name, "%s; the game answers no probes, so a freeze is told by %v of stillness", seen, stall)
	default:
		t.add(name, device.Warning, fmt.Sprintf("%s, and the game answers no probes, so %v of stillness during a wait counts as a freeze", seen, stall),
			"Keep limits.stall above the longest time for which the game is rightly still.")
	}
}

func (t *trial) capture(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, choreTime)
	defer cancel()
	var frame image.RGBA
	var times []time.Duration
	for start := time.Now(); len(times) < 5 && time.Since(start) < idleTime; {
		asked := time.Now()
		if err := t.Rig.Device.Capture(ctx, &frame); err != nil {
			t.add("capture", device.Fault, err.Error(), "Check that the game is showing on the device.")
			return
		}
		times = append(times, time.Since(asked))
	}
	took := median(times)
	seen := fmt.Sprintf("%v a picture", took.Round(100*time.Microsecond))
	if dev, ok := t.Rig.Device.(device.Examiner); ok {
		seen += ", by " + dev.CaptureMethod()
	}
	if react := t.Suite.Limits.React; took > react/2 {
		t.add("capture", device.Warning, fmt.Sprintf("%s, and a look may be given up after %v", seen, react),
			"Raise limits.react, or use a faster link or a smaller screen.")
	} else {
		t.ok("capture", "%s", seen)
	}
	t.picture(&frame, t.Suite.Screen)
}

// picture compares a frame with the size at which the suite's images were taken.
func (fs *Findings) picture(frame *image.RGBA, screen image.Point) {
	const name = "picture"
	var tiles vision.Tiles
	tiles.Measure(frame)
	size := frame.Rect.Size()
	seen := fmt.Sprintf("%dx%d", size.X, size.Y)
	both := fmt.Sprintf("%s, and the suite's `screen` is %dx%d", seen, screen.X, screen.Y)
	switch stretch := float64(size.X*screen.Y) / float64(size.Y*screen.X); {
	case tiles.Blank():
		fs.add(name, device.Fault, seen+", and all one colour", "Check that the game draws, that the screen is on, and that the build does not forbid screenshots.")
	case screen == image.Point{} || screen == size:
		fs.ok(name, "%s", seen)
	case (size.X-size.Y)*(screen.X-screen.Y) < 0:
		fs.add(name, device.Fault, both+", which is the other way up", "Turn the device and lock its rotation, or mend `screen`.")
	case math.Abs(stretch-1) > 0.02:
		fs.add(name, device.Warning, both+", which is another shape", "Points and regions may miss: give the game a screen of that shape, or use images alone.")
	default:
		fs.ok(name, "%s, so images and points are scaled", both)
	}
}

func (t *trial) frameRate(ctx context.Context) {
	const name = "frame rate"
	dev, ok := t.Rig.FrameTimer()
	if !ok {
		t.add(name, device.Unchecked, "this device does not tell it", "")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, choreTime)
	defer cancel()
	times, _, err := dev.FrameTimes(ctx, 0)
	if err == nil && len(times) == 0 {
		err = errors.New("the game told of no frame")
	}
	if err != nil {
		t.add(name, device.Unchecked, err.Error(), "")
		return
	}
	rate := 1 / median(times).Seconds()
	if seen := fmt.Sprintf("%.0f frames a second", rate); rate < slowestRate {
		t.add(name, device.Warning, seen+", at which the game may miss a press", "Lower the game's graphics settings, or use a faster device.")
	} else {
		t.ok(name, "%s", seen)
	}
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
