package player

import (
	"context"
	"fmt"
	"time"

	"midwatch/internal/device"
)

func (p *Player) deliver(ctx context.Context, in device.Input) error {
	grip, ok := in.(device.Grip)
	if !ok {
		return p.dev.Send(ctx, in)
	}
	dev, ok := p.dev.(device.Gripper)
	if !ok {
		return fmt.Errorf("%w: this device cannot hold during other steps", device.ErrRefused)
	}
	p.hand.gripping = true
	return dev.Grip(ctx, grip.At)
}

// Gripping reports whether the pointer is held down, so that nothing else may use it.
func (p *Player) Gripping() bool { return p.hand.gripping }

// LetGo releases the pointer if it is held down, even after the context has ended.
func (p *Player) LetGo(ctx context.Context) error {
	dev, ok := p.dev.(device.Gripper)
	if !ok || !p.hand.gripping {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), slowFrame+p.limits.React)
	defer cancel()
	err := dev.LetGo(ctx)
	p.hand.gripping, p.hand.released, p.hand.free = false, time.Now(), time.Now().Add(slowFrame)
	return err
}
