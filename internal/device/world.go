package device

import (
	"context"
	"image"
)

// A Backgrounder is a device on which the game can be left and come back to.
type Backgrounder interface {
	// Leave sends the game to the background, as a player would.
	Leave(ctx context.Context) error
	// Return brings it to the front again. It never starts it: for a game that
	// has ended meanwhile, the error is [ErrNoGame].
	Return(ctx context.Context) error
}

// A Gripper is a device whose pointer can stay pressed while keys are sent.
type Gripper interface {
	// Grip presses, and returns once the game can see that. LetGo must follow, even after an error.
	Grip(ctx context.Context, at image.Point) error
	// LetGo releases, even if the context has ended. With nothing held it does nothing.
	LetGo(ctx context.Context) error
}

// A Grip is the [Input] that stands for [Gripper.Grip]. No device's Send takes it.
type Grip struct{ At image.Point }

func (Grip) input() {}
