package phone

import (
	"context"

	"midwatch/internal/device"
)

const (
	homeKey  = 3
	launcher = "com.android.launcher3/.Launcher"
)

// goHome puts the launcher in front, and tells the game.
func (a *app) goHome(c Call) {
	a.Cover(launcher)
	if dev, ok := a.dev.(device.Backgrounder); ok {
		a.playing(c, func(ctx context.Context) { _ = dev.Leave(ctx) }) // Android keeps the outcome to itself
	}
}

// KillGame ends the game, as Android does to one in the background.
func (a *app) KillGame() { a.forceStop(Call{}) }

// closeDialogs takes any cover away but the launcher.
func (a *app) closeDialogs() {
	a.locked(func() {
		if a.cover != launcher {
			a.cover = ""
		}
	})
}

// comeBack takes any cover away, and tells a game that had been left.
func (a *app) comeBack(c Call) {
	var left bool
	a.locked(func() { left, a.cover = a.cover == launcher, "" })
	if dev, ok := a.dev.(device.Backgrounder); ok && left {
		a.playing(c, func(ctx context.Context) { _ = dev.Return(ctx) }) // likewise
	}
}
