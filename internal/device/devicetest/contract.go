// Package devicetest is the contract that every back end must pass. It drives a
// real process, the echo game of package testgame/echo.
package devicetest

import (
	"context"
	"slices"
	"testing"

	"midwatch/internal/device"
	"midwatch/internal/device/process"
)

// An Opener opens the device under test for a game. The contract closes it.
type Opener func(t *testing.T, game process.Spec) device.Device

// A Lack is something that a kind of device does not have.
type Lack int

// What a device may lack.
const (
	Wheel     Lack = iota // it scrolls by dragging
	Unicode               // it types ASCII, and refuses other text whole
	Order                 // its system may report a move of the pointer again, after later ones
	OwnScreen             // all such devices share one screen and pointer
)

// Run holds a back end to the contract. The game is echo.Spec(t), and the test
// binary's TestMain must start with echo.Main().
// The parts run side by side, unless the device lacks [OwnScreen].
func Run(t *testing.T, game process.Spec, open Opener, lacks ...Lack) {
	for _, part := range []struct {
		name string
		run  func(*trial)
	}{
		{"Picture", picture},
		{"Tap", taps},
		{"SlowGame", slowGame},
		{"Hold", hold},
		{"Swipe", swipe},
		{"Scroll", scroll},
		{"Hover", hover},
		{"Keys", keys},
		{"Text", text},
		{"CancelledSend", cancelledSend},
		{"FrozenGame", frozenGame},
		{"SuspendedGame", suspendedGame},
		{"StaleInput", staleInput},
		{"Wake", wake},
		{"Background", background},
		{"Grip", grip},
		{"Repair", repair},
		{"Relaunch", relaunch},
		{"ExitStatus", exitStatus},
		{"ExitSignal", exitSignal},
		{"ExitBeforeReady", exitBeforeReady},
		{"NeverReady", neverReady},
		{"MissingProgram", missingProgram},
		{"Stop", stop},
		{"Close", closeDevice},
	} {
		t.Run(part.name, func(t *testing.T) {
			if !slices.Contains(lacks, OwnScreen) {
				t.Parallel()
			}
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			trial := &trial{T: t, ctx: ctx, game: game, open: open, lacks: lacks}
			trial.use(game)
			part.run(trial)
		})
	}
}
