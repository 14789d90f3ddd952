package demo_test

import (
	"bytes"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"midwatch/internal/demo/game"
	"midwatch/internal/engine"
	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/vision"
)

// A rehearsal plays a suite's steps on simulated time, with the real finder.
// It is stricter than a run: it looks once, and twins are a failure.
type rehearsal struct {
	t      *testing.T
	suite  *suite.Suite
	game   *game.Game
	here   *suite.Screen
	now    time.Duration
	log    bytes.Buffer
	window int // where in the log the last input fell
	frame  *image.RGBA
	drawn  bool
	finder vision.Finder

	onInput  func()             // called before each input; may be nil
	onExpect func(suite.Expect) // may be nil
}

func launch(t *testing.T, s *suite.Suite, size image.Point) *rehearsal {
	r := &rehearsal{t: t, suite: s, here: s.Screens[0], frame: image.NewRGBA(image.Rectangle{Max: size})}
	r.game = game.New(game.Options{Size: size, Log: &r.log})
	r.input(0, nil)
	return r
}

func (r *rehearsal) root() *suite.Screen { return r.suite.Screens[0] }

// input gives some inputs, and after a while some more, and lets the game settle.
func (r *rehearsal) input(held time.Duration, first []engine.Input, last ...engine.Input) {
	if r.onInput != nil {
		r.onInput()
	}
	r.window, r.drawn = r.log.Len(), false
	r.game.Update(r.now, first)
	r.now += held
	r.game.Update(r.now, last)
	for range 2 {
		r.now += 150 * time.Millisecond
		r.game.Update(r.now, nil)
	}
}

func (r *rehearsal) find(target *suite.Target) vision.Match {
	if !r.drawn {
		r.game.Draw(r.frame)
		r.finder.Look(r.frame)
		r.drawn = true
	}
	return r.finder.Find(vision.Query{Template: target.Images[0].Template, Screen: r.suite.Screen, Region: target.Region})
}

func (r *rehearsal) scale(p image.Point) image.Point {
	return vision.Scale(p, r.suite.Screen, r.game.Size())
}

func (r *rehearsal) aim(target *suite.Target) image.Point {
	if !target.Visible() {
		return r.scale(*target.Point)
	}
	m := r.find(target)
	if !m.Found || len(m.Twins) > 0 {
		r.t.Fatalf("%s: %+v\n%s", target.Name, m, &r.log)
	}
	return m.Box.Min.Add(m.Box.Size().Div(2))
}

func (r *rehearsal) logged(a suite.Anchor, from int) bool {
	for text := range strings.Lines(r.log.String()[from:]) {
		line := event.Line{Text: text}
		if m := r.suite.Log.RPC.FindStringSubmatch(text); m != nil {
			line.RPC = m[1]
		}
		if m := r.suite.Log.State.FindStringSubmatch(text); m != nil {
			line.State = m[1]
		}
		if a.Matches(line) {
			return true
		}
	}
	return false
}

func (r *rehearsal) stroke(from, to image.Point, held time.Duration) {
	r.input(held, []engine.Input{{Action: engine.Press, At: from}}, engine.Input{Action: engine.Release, At: to})
}

// run returns the number of anchors that matched.
func (r *rehearsal) run(steps []suite.Step) (anchors int) {
	for _, step := range suite.Unroll(steps) {
		ok := true
		switch a := step.Action.(type) {
		case suite.Tap:
			at := r.aim(a.Target)
			r.stroke(at, at, a.For)
		case suite.Swipe:
			at := r.aim(a.From)
			r.stroke(at, at.Add(r.scale(a.By)), a.For)
		case suite.Scroll:
			r.input(0, nil, engine.Input{Action: engine.Wheel, At: r.aim(a.Target), By: a.By})
		case suite.Key:
			r.input(0, nil, engine.Input{Action: engine.KeyDown, Key: a.Keys[0]})
		case suite.Type:
			r.input(0, nil, engine.Input{Action: engine.Typed, Text: a.Text})
		case suite.See:
			ok = r.find(a.Target).Found != a.Gone
		case suite.If:
			if r.find(a.See).Found {
				r.run(a.Steps)
			}
		case suite.Expect:
			ok = r.logged(a.Anchor, r.window) || a.Since == suite.SinceLaunch && r.logged(a.Anchor, 0)
			anchors++
			if r.onExpect != nil {
				r.onExpect(a)
			}
		case suite.Forbid:
			ok = !r.logged(a.Anchor, r.window)
		case suite.Snapshot:
		default:
			ok = false // the demo has no fixed waits and no restarts
		}
		if !ok {
			r.t.Fatalf("%s: %s failed\n%s", step.Position, step.Verb, &r.log)
		}
	}
	return anchors
}

// screen returns the one known screen that shows.
func (r *rehearsal) screen() *suite.Screen {
	shown := slices.DeleteFunc(slices.Clone(r.suite.Screens), func(s *suite.Screen) bool { return !r.find(s.See).Found })
	if len(shown) != 1 {
		r.t.Fatalf("%d known screens show, want 1\n%s", len(shown), &r.log)
	}
	return shown[0]
}

func (r *rehearsal) route(from, to *suite.Screen) {
	within := false
	for s := to; s != nil; s = s.From {
		within = within || s == from
	}
	switch {
	case from == to:
	case within:
		r.route(from, to.From)
		r.run(to.Steps)
	default:
		r.run(from.Leave)
		r.route(from.From, to)
	}
}

func (r *rehearsal) play(cases []*suite.Case) {
	for _, c := range cases {
		if c.At != nil {
			r.route(r.here, c.At)
		}
		if r.run(c.Steps) == 0 {
			r.t.Errorf("%s has no anchor of its own", c.ID)
		}
		r.here = r.screen()
	}
}
