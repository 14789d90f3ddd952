package android

import (
	"context"
	"errors"
	"fmt"

	"midwatch/internal/device"
	"midwatch/internal/pause"
)

// Leave implements [device.Backgrounder] with the Home key.
func (d *Device) Leave(ctx context.Context) error {
	const home, looks = "3", 5
	if _, err := d.front(ctx); err != nil {
		return err
	}
	if err := d.input(ctx, "keyevent", home); err != nil {
		return err
	}
	for range looks {
		if _, err := d.inFront(ctx); errors.Is(err, device.ErrCovered) {
			return nil
		} else if err != nil {
			return err
		}
		_ = pause.For(ctx, transition) // the next look tells
	}
	return fmt.Errorf("%w: the game stayed in front after Home; turn off app pinning and kiosk mode", device.ErrRefused)
}

// Return implements [device.Backgrounder]. Wake sees that the process lives before each try.
func (d *Device) Return(ctx context.Context) error { return d.Wake(ctx) }
