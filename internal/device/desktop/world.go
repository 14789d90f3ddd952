//go:build linux || windows

package desktop

import (
	"context"
	"image"
)

// Grip implements [device.Gripper].
func (d *Device) Grip(ctx context.Context, at image.Point) error {
	if _, err := d.approach(ctx, at, at); err != nil {
		return err
	}
	d.conn.press()
	d.gripped = true
	return d.hold(ctx, Press)
}

// LetGo implements [device.Gripper].
func (d *Device) LetGo(ctx context.Context) error {
	held := d.gripped
	if d.gripped = false; !held || d.conn == nil {
		return nil
	}
	d.conn.release()
	err := d.conn.sync(ctx)
	if err != nil {
		d.conn.flush(ctx)
	}
	return err
}

// Leave implements [device.Backgrounder].
func (d *Device) Leave(ctx context.Context) error {
	v, err := d.reach(ctx)
	if err != nil {
		return err
	}
	return d.leave(ctx, v)
}

// Return implements [device.Backgrounder].
func (d *Device) Return(ctx context.Context) error { return d.Wake(ctx) }
