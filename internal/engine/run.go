package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"time"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
)

const defaultFPS = 60

// Options say how a game is run.
type Options struct {
	Title string // of the window
	// FPS is the frame rate, by default 60. Below that, the game is slow behind
	// a bridge too: it looks for requests only once a frame.
	FPS int
	// NoPings makes the window one that cannot be probed, as many toolkits' are.
	NoPings bool
}

// Run plays a game: behind a bridge if midwatch launched it as one, else in a
// window. It returns nil when the game quits, its window is closed or the
// context ends.
func Run(ctx context.Context, game Game, opts Options) error {
	fps := cmp.Or(opts.FPS, defaultFPS)
	if fps < 0 {
		return fmt.Errorf("a game cannot run at %d frames a second", fps)
	}
	ticker := time.NewTicker(time.Second / time.Duration(fps))
	defer ticker.Stop()
	l := &loop{game: game, start: time.Now(), ticks: ticker.C}
	if folder := os.Getenv(wire.EnvFolder); folder != "" && os.Getenv(wire.EnvBeside) == "" {
		return serve(ctx, l, wire.Folder(folder), fps >= defaultFPS)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var err error
	if l.beside, err = companion(ctx, l); err != nil {
		return err
	}
	return errors.Join(show(ctx, l, opts), l.broken)
}

// A loop is a running game and its clock.
type loop struct {
	game   Game
	start  time.Time
	ticks  <-chan time.Time
	frames int64
	quit   bool
	away   bool // it has lost the focus

	beside func() error // serves a bridge beside the window, or is nil
	broken error        // why that has ended the game
}

// step runs one frame, in which the game sees the events.
func (l *loop) step(events []wire.Event) {
	var inputs []Input
	for _, e := range events {
		action, _ := actionOf(e.Kind)
		if action == FocusLost || action == FocusGained {
			if l.away == (action == FocusLost) {
				continue // a game starts with the focus, and hears only of changes
			}
			l.away = !l.away
		}
		if e.Key == "escape" {
			e.Key = device.Back
		}
		inputs = append(inputs, Input{
			Action: action, At: image.Pt(e.X, e.Y), By: image.Pt(e.DX, e.DY), Key: e.Key, Text: e.Text,
		})
	}
	l.frames++
	l.quit = !l.game.Update(time.Since(l.start), inputs)
	if l.beside != nil && !l.quit {
		l.broken = l.beside()
		l.quit = l.broken != nil
	}
}

func actionOf(kind wire.Kind) (action Action, known bool) {
	switch kind {
	case wire.Move:
		return Move, true
	case wire.Press:
		return Press, true
	case wire.Release:
		return Release, true
	case wire.Wheel:
		return Wheel, true
	case wire.KeyDown:
		return KeyDown, true
	case wire.KeyUp:
		return KeyUp, true
	case wire.Text:
		return Typed, true
	case wire.Blur:
		return FocusLost, true
	case wire.Focus:
		return FocusGained, true
	}
	return 0, false
}
