package puppet

import (
	"context"
	"image"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"midwatch/internal/engine"
	"midwatch/internal/suite"
)

// Arg makes a test binary into the game: BINARY puppet SCRIPT-FILE WxH, and then
// any of the engine's arguments.
const Arg = "puppet"

// Main plays the game and exits, if this process was started as it. Otherwise
// it returns. Call it first in TestMain.
func Main() {
	if len(os.Args) < 4 || os.Args[1] != Arg {
		return
	}
	text, err := os.ReadFile(os.Args[2])
	must(err)
	g := &game{script: parse(string(text)), shown: map[string]time.Duration{}, trims: map[string]trim{}, term: make(chan os.Signal, 1)}
	g.size, _ = suite.ParseSize(os.Args[3])
	if g.script["term"] != nil {
		signal.Notify(g.term, syscall.SIGTERM)
	}
	for trigger, effects := range g.script {
		if period, ok := strings.CutPrefix(trigger, "every "); ok {
			g.threads = append(g.threads, thread{effects: slices.Concat([]string{"after " + period}, effects, []string{"again " + trigger})})
		}
	}
	g.fire("start")
	g.Update(0, nil)
	var played engine.Game = furnished{g}
	if g.script["no widgets"] != nil {
		played = g
	}
	must(engine.Run(context.Background(), played, engine.Options{Title: "Puppet", NoPings: g.script["no pings"] != nil}))
	os.Exit(0)
}

type game struct {
	script  script
	size    image.Point
	now     time.Duration
	threads []thread
	term    chan os.Signal

	shown            map[string]time.Duration // when each button comes to rest
	trims            map[string]trim
	hovered, pressed string
	look             look
	picture          *image.RGBA // while it is stale
}

// A thread is the effects of one trigger that are still to come.
type thread struct {
	due     time.Duration
	effects []string
}

func (g *game) Size() image.Point { return g.size }

func (g *game) fire(trigger string) {
	g.threads = append(g.threads, thread{due: g.now, effects: g.script.effects(trigger)})
}

func (g *game) Update(now time.Duration, inputs []engine.Input) bool {
	g.now = now
	select {
	case <-g.term:
		g.fire("term")
	default:
	}
	for _, in := range inputs {
		g.take(in)
	}
	for i := range g.threads {
		for t := &g.threads[i]; len(t.effects) > 0 && t.due <= now; {
			effect := t.effects[0]
			t.effects = t.effects[1:]
			g.apply(t, effect)
		}
	}
	g.threads = slices.DeleteFunc(g.threads, func(t thread) bool { return len(t.effects) == 0 })
	return true
}

func (g *game) take(in engine.Input) {
	under := g.buttonAt(in.At)
	switch in.Action {
	case engine.Move:
		if under != "" && under != g.hovered && g.script["hover "+under] != nil {
			g.fire("hover " + under)
		}
		g.hovered = under
	case engine.Press:
		g.pressed = under
	case engine.Release:
		if under != "" && under == g.pressed {
			g.fire("tap " + under)
		}
	case engine.FocusLost:
		g.fire("blur")
	case engine.FocusGained:
		g.fire("focus")
	case engine.KeyDown:
		g.fire("key " + string(in.Key))
	default:
	}
}

func (g *game) buttonAt(at image.Point) string {
	for name := range g.shown {
		if at.In(g.box(name)) && !g.veiled(name) && g.trims[name].reach == "" {
			return name
		}
	}
	return ""
}
