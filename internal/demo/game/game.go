// Package game is Skyforge, the small game that the demo tests.
//
// Every input goes through [Game.handle], every call to the make-believe server
// through [Game.send] and [Game.deliver], where faults strike, and every log
// line through [Game.logf]. The rules know nothing of the layout, and the layout
// nothing of the painting.
package game

import (
	"cmp"
	"image"
	"io"
	"time"

	"midwatch/internal/demo/fault"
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
	// Trouble holds the faults to come, and takes the journal; nil means neither.
	Trouble *fault.Trouble
	// Seize crashes or freezes the process, for the faults that call for it.
	Seize func(fault.Kind)
	// Online chooses the online edition; nil means the plain one.
	Online *Online
}

// A Game is one run of Skyforge, from its launch. It is an [engine.Game].
type Game struct {
	state
	ailment
	now   time.Duration
	log   io.Writer
	net   network
	touch touch
	view  *view

	online *visit // nil in the plain edition

	trouble *fault.Trouble
	seize   func(fault.Kind)
}

// New returns a game that logs in at its first update.
func New(o Options) *Game {
	return &Game{
		state: newState(),
		log:   cmp.Or(o.Log, io.Discard),
		net:   newNetwork(),
		view:  newView(cmp.Or(o.Size, image.Pt(width, height))),

		online:  newVisit(o.Online),
		trouble: cmp.Or(o.Trouble, fault.New()),
		seize:   o.Seize,
	}
}

// Size is the size of the game's picture.
func (g *Game) Size() image.Point { return g.view.size }

// Update advances the game to now and takes the inputs. Only a fault makes Skyforge quit.
func (g *Game) Update(now time.Duration, inputs []engine.Input) bool {
	g.now = now
	if g.online != nil {
		g.advance()
	} else if g.place == nowhere {
		g.start()
	}
	g.poll()
	g.retry()
	for _, in := range inputs {
		g.handle(in)
	}
	return !g.quit
}
