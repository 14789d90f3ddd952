// Package game is Skyforge, the small game that the demo tests.
//
// Every input goes through [Game.handle], every reply from the make-believe
// server through [Game.deliver], and every log line through [Game.logf]. The
// rules know nothing of the layout, and the layout nothing of the painting.
package game

import (
	"cmp"
	"image"
	"io"
	"time"

	"midwatch/internal/engine"
)

// The size in whose units the game is laid out, and its default size in pixels.
const (
	width  = 1280
	height = 720
)

// Options set up a game.
type Options struct {
	Size image.Point // of the picture; zero means 1280x720
	Log  io.Writer   // takes one write for each line; nil discards them
}

// A Game is one run of Skyforge, from its launch. It is an [engine.Game].
type Game struct {
	state
	now   time.Duration
	log   io.Writer
	net   network
	touch touch
	view  *view
}

// New returns a game that logs in at its first update.
func New(o Options) *Game {
	return &Game{
		state: newState(),
		log:   cmp.Or(o.Log, io.Discard),
		net:   newNetwork(),
		view:  newView(cmp.Or(o.Size, image.Pt(width, height))),
	}
}

// Size is the size of the game's picture.
func (g *Game) Size() image.Point { return g.view.size }

// Update advances the game to now and takes the inputs. Skyforge never quits by itself.
func (g *Game) Update(now time.Duration, inputs []engine.Input) bool {
	g.now = now
	if g.place == nowhere {
		g.start()
	}
	g.poll()
	for _, in := range inputs {
		g.handle(in)
	}
	return true
}
