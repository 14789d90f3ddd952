package rig

import (
	"context"
	"fmt"
	"time"

	"midwatch/internal/device"
)

// The pause between attempts at repair doubles from firstPause, which a server
// needs to restart, to longestPause, which is little of a night to lose.
const (
	firstPause   = 250 * time.Millisecond
	longestPause = 10 * time.Second
)

// Check returns [device.ErrLost] if the device is gone or silent.
func (r *Rig) Check(ctx context.Context) error {
	if dev, ok := r.Device.(device.Repairer); ok {
		return dev.Check(ctx)
	}
	return nil
}

// Repair tries to get a lost device back until it is, or the context ends. The
// error then tells why the attempts failed. No game runs after it.
func (r *Rig) Repair(ctx context.Context) error {
	dev, ok := r.Device.(device.Repairer)
	if !ok {
		return r.Device.Stop(ctx) // each launch makes all anew
	}
	var why error
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := dev.Repair(ctx)
		if err == nil {
			return nil
		}
		if why == nil || ctx.Err() == nil { // an attempt that was cut short says less
			why = err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return fmt.Errorf("%w (the repair was given up: %w)", why, ctx.Err())
		}
	}
}
