package studio

import (
	"bytes"
	"cmp"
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
	livePace   = 25 * time.Millisecond // between captures, while a page watches
	samplePace = 150 * time.Millisecond
	samples    = 4 // frames that a crop is tested on
	// unsettled is how long after an input the pointer may still be on its control.
	unsettled = 250 * time.Millisecond
	stopTime  = 15 * time.Second
	// longestStall is how long a frozen game may hold up an input, and so a restart.
	longestStall = 5 * time.Second
)

var errNoGame = errors.New("the game is not running: relaunch it")

// game is the current launch.
type game struct {
	player  *player.Player // nil if no game runs
	feed    *gamelog.Feed
	exit    <-chan event.Exit
	recent  []*image.RGBA   // since the last input, oldest first; they are never changed
	seen    []*suite.Screen // the one that showed as the game settled after an input, if any
	given   time.Time       // when the last input ended
	sampled time.Time       // the next frame is kept samplePace after it
}

// drive owns the rig until the context ends.
func (s *session) drive(ctx context.Context) {
	defer s.stopGame(ctx)
	s.launch(ctx)
	next := time.NewTimer(0)
	defer next.Stop()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case job := <-s.jobs:
			job(ctx)
			next.Reset(0)
		case how := <-s.game.exit:
			s.game.exit = nil
			s.noteExit(how)
			s.stopGame(ctx)
			s.report(Ended, "The game "+how.String()+". Relaunch it to go on.")
		case <-next.C:
			if s.screen.Watched() {
				next.Reset(livePace)
			} else {
				next.Reset(samplePace)
			}
			if s.game.player != nil {
				s.watch(ctx)
			}
		}
	}
}

func (s *session) report(status Status, detail string) {
	s.change(func() { s.state.Game = Game{status, s.folder.Suite.Secrets.Mask(detail)} })
}

// launch ends any game and starts it as a cycle would.
func (s *session) launch(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	s.report(Launching, "")
	s.stopGame(ctx)
	ctx, cancel := context.WithTimeout(ctx, s.suite().Limits.Launch)
	defer cancel()
	s.Rig.Enter("studio", 1)
	err := s.Rig.Reset()
	if err == nil {
		err = s.Rig.Hook(ctx, suite.BeforeCycle)
	}
	err = cmp.Or(err, s.listen(ctx, (*gamelog.Feed).Launching))
	var exit <-chan event.Exit
	if err == nil {
		exit, err = s.Rig.Launch(ctx)
	}
	if err != nil {
		s.stopGame(ctx)
		s.report(Ended, fmt.Sprintf("The launch failed: %v. See the log, or start the platform's command by hand; then relaunch.", err))
		return
	}
	s.later(func() { s.change(s.launched) })
	s.attach(ctx, exit)
}

// listen begins to follow the logs, with a first mark that is no input's.
func (s *session) listen(ctx context.Context, first func(*gamelog.Feed, context.Context) (event.Mark, error)) error {
	st := s.suite()
	s.ear.base = s.ear.last
	s.game.feed = gamelog.Follow(st.LogOn(s.Platform.Name), st.Secrets.Mask, &s.ear, s.Rig.Logs...)
	mark, err := first(s.game.feed, ctx)
	if err == nil {
		s.ear.Launch(s.ear.own(mark), time.Now())
	}
	return err
}

// attach begins to show a game that runs, and to take input for it.
func (s *session) attach(ctx context.Context, exit <-chan event.Exit) {
	st, g := new(*s.suite()), &s.game
	st.Limits.Stall = min(st.Limits.Stall, longestStall)
	g.exit, g.player = exit, player.New(s.Rig.Device, st, func(_ time.Time, frame *image.RGBA) { s.screen.Show(frame) })
	g.player.Use(s.Rig.Locator, st)
	g.player.ProbeWith(s.Rig.Prober())
	g.player.Launched()
	g.player.Greet(ctx)
	s.report(Running, "")
}

// stopGame ends the game and stops following its logs, even after the context has ended.
func (s *session) stopGame(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTime)
	defer cancel()
	err := s.Rig.Device.Stop(ctx)
	if feed := s.game.feed; feed != nil {
		_ = feed.Flush(ctx) // only for the last words
		feed.Close()
		err = errors.Join(err, s.Rig.Hook(ctx, suite.AfterCycle))
	}
	if s.game = (game{}); err != nil {
		s.change(func() { s.state.Error = prose.Sentence(s.folder.Suite.Secrets.Mask(err.Error())) })
	}
}

// watch shows a frame, and keeps one now and then.
func (s *session) watch(ctx context.Context) {
	g, detail := &s.game, ""
	if err := g.player.Glance(ctx); err != nil {
		detail = prose.Sentence(err.Error()) + " If it has frozen, restart it."
	} else if time.Since(g.sampled) >= samplePace {
		filling := len(g.recent) == samples-1
		if g.sample(); filling {
			st := s.suite()
			looking, cancel := context.WithTimeout(ctx, st.Limits.React)
			g.seen = s.showing(looking, st.Screens)
			cancel()
		}
	}
	s.mu.Lock()
	shown := s.state.Game
	s.mu.Unlock()
	if shown.Status == Running && shown.Detail != detail {
		s.report(Running, detail)
	}
}

func (g *game) sample() {
	frame, kept := g.player.Frame(), g.recent
	g.sampled = time.Now()
	if len(kept) > 0 && kept[0].Rect != frame.Rect {
		kept = nil
	}
	if n := len(kept); n > 0 && bytes.Equal(kept[n-1].Pix, frame.Pix) {
		frame = kept[n-1]
	} else {
		frame = &image.RGBA{Pix: slices.Clone(frame.Pix), Stride: frame.Stride, Rect: frame.Rect}
	}
	g.recent = append(slices.Clone(kept[max(0, len(kept)-samples+1):]), frame)
}

// A scene is the game as it stood at one moment.
type scene struct {
	frames   []*image.RGBA // oldest first; at least one
	layout   device.Layout // empty without a bridge
	viewport image.Rectangle
	screen   string // the suite's screen that shows, if one is known to
}

func (sc scene) frame() *image.RGBA { return sc.frames[len(sc.frames)-1] }

// survey describes the game as it is now. It runs on the rig's goroutine.
func (s *session) survey(ctx context.Context) (scene, error) {
	g := &s.game
	if g.player == nil {
		return scene{}, errNoGame
	}
	if len(g.recent) == 0 || g.player.Frame() == nil {
		if err := g.player.Glance(ctx); err != nil {
			return scene{}, err
		}
	}
	g.sample()
	sc := scene{frames: slices.Compact(slices.Clone(g.recent))}
	s.mu.Lock()
	st, placing := s.folder.Suite, len(s.book.takes) == 0
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, st.Limits.Find)
	defer cancel()
	if sc.viewport = sc.frame().Rect; s.Rig.Locator != nil {
		sc.layout, _ = s.Rig.Locator.Tree(ctx) // without it, a target has its picture alone
		if inset, ok := s.Rig.Device.(device.Inset); ok {
			if viewport, err := inset.Viewport(ctx); err == nil {
				sc.viewport = viewport
			}
		}
	}
	// A search for every screen would delay the input, so only a case's first one waits for that.
	candidates := g.seen
	if placing {
		candidates = st.Screens
	}
	if shown := s.showing(ctx, candidates); shown != nil {
		sc.screen = shown[0].Name
	}
	return sc, nil
}

// showing returns one of the screens that the latest frame shows, or none. A
// screen may show through those that lie beyond it, which are written later.
func (s *session) showing(ctx context.Context, screens []*suite.Screen) []*suite.Screen {
	for i, screen := range slices.Backward(screens) {
		if screen.See.VisibleWith(s.Rig.Locator != nil) && s.game.player.Shows(ctx, screen.See) {
			return screens[i : i+1]
		}
	}
	return nil
}

// give sends an input in a window of its own, as a run does.
func (s *session) give(ctx context.Context, in device.Input) (event.Mark, error) {
	g := &s.game
	if g.player == nil {
		return 0, errNoGame
	}
	if err := g.player.Aim(ctx, in); err != nil {
		return 0, err
	}
	marking, cancel := context.WithTimeout(ctx, stopTime)
	defer cancel()
	mark, err := g.feed.Mark(marking)
	if err != nil {
		g.player.Withdraw()
		return 0, err
	}
	mark = s.ear.own(mark)
	s.ear.Input(mark, time.Now())
	_, err = g.player.Send(ctx, in)
	g.given = time.Now()
	g.recent, g.sampled = nil, time.Now().Add(unsettled-samplePace)
	return mark, err
}

func (s *session) relaunch(ctx context.Context, _ struct{}) error { return s.hand(ctx, s.launch) }
