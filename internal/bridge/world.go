package bridge

import (
	"context"
	"errors"
	"fmt"
	"image"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
)

// Leave implements [device.Backgrounder].
func (d *Device) Leave(ctx context.Context) error {
	_, err := d.give(ctx, wire.Event{Kind: wire.Blur})
	if errors.Is(err, device.ErrRefused) {
		return fmt.Errorf("%w; `background` needs a bridge that knows the events blur and focus", err)
	}
	return err
}

// Return implements [device.Backgrounder].
func (d *Device) Return(ctx context.Context) error {
	_, err := d.give(ctx, wire.Event{Kind: wire.Focus})
	return err
}

// Grip implements [device.Gripper].
func (d *Device) Grip(ctx context.Context, at image.Point) error {
	if err := d.Hover(ctx, at); err != nil {
		return err
	}
	held, err := d.give(ctx, pointer(wire.Press, at))
	if held {
		d.gripped = &at
	}
	return err
}

// LetGo implements [device.Gripper].
func (d *Device) LetGo(ctx context.Context) error {
	at := d.gripped
	if d.gripped = nil; at == nil || d.link == nil {
		return nil
	}
	return d.release(ctx, nil, pointer(wire.Release, *at))
}
