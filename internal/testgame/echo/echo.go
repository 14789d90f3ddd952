// Package echo is the game that package devicetest drives and describes. It
// lives in the test binary, which runs itself again to play it.
package echo

import (
	"context"
	"fmt"
	"image"
	"os"
	"strconv"
	"testing"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/device/devicetest"
	"midwatch/internal/device/process"
	"midwatch/internal/engine"
)

// Title is the title of the game's window.
const Title = "Echo"

// The arguments that make a test binary into the game, or into its child.
const (
	asGame  = "echo-game"
	asChild = "echo-child"
)

// Spec tells how to start the game.
func Spec(tb testing.TB) process.Spec {
	tb.Helper()
	self, err := os.Executable()
	if err != nil {
		tb.Fatal(err)
	}
	return process.Spec{Command: []string{self, asGame}}
}

// Main plays the game and exits, if this process was started from [Spec].
// Otherwise it returns. Call it first in TestMain.
func Main() {
	if len(os.Args) != 2 {
		return
	}
	switch os.Args[1] {
	case asGame:
		fmt.Println("start", os.Getenv(devicetest.EnvNote))
		play(devicetest.EnvOnStart)
		fps, _ := strconv.Atoi(os.Getenv(devicetest.EnvFPS)) // unset is the default
		check(engine.Run(context.Background(), &game{keys: map[device.Key]bool{}}, engine.Options{Title: Title, FPS: fps}))
		os.Exit(0)
	case asChild:
		beChild()
		os.Exit(0)
	}
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

type game struct {
	presses int
	button  bool
	keys    map[device.Key]bool
	held    bool // as of the last frame

	picture *image.RGBA // kept, since painting each frame would take a core under the race detector
	painted int         // the presses that it shows
}

func (g *game) Size() image.Point { return devicetest.Size() }

func (g *game) Draw(frame *image.RGBA) {
	if g.picture == nil || g.painted != g.presses {
		g.picture, g.painted = image.NewRGBA(frame.Rect), g.presses
		devicetest.Paint(g.picture, g.presses)
	}
	copy(frame.Pix, g.picture.Pix)
}

func (g *game) Update(_ time.Duration, inputs []engine.Input) bool {
	for _, in := range inputs {
		g.take(in)
	}
	if held := g.button || len(g.keys) > 0; held != g.held {
		g.held = held
		if held {
			fmt.Println("held")
		} else {
			fmt.Println("free")
		}
	}
	return true
}

func (g *game) take(in engine.Input) {
	at := fmt.Sprintf("%d,%d", in.At.X, in.At.Y)
	switch in.Action {
	case engine.Move:
		fmt.Println("move", at)
	case engine.Press:
		fmt.Println("press", at)
		g.button = true
		g.presses++
		play(devicetest.EnvOnPress)
	case engine.Release:
		fmt.Println("release", at)
		g.button = false
	case engine.Wheel:
		fmt.Printf("wheel %s %d,%d\n", at, in.By.X, in.By.Y)
	case engine.KeyDown:
		fmt.Println("keydown", in.Key)
		g.keys[in.Key] = true
	case engine.KeyUp:
		fmt.Println("keyup", in.Key)
		delete(g.keys, in.Key)
	case engine.FocusLost:
		fmt.Println("blur")
	case engine.FocusGained:
		fmt.Println("focus")
	case engine.Typed:
		fmt.Printf("typed %q\n", in.Text)
	}
}
