package rig

import (
	"context"
	"errors"
	"fmt"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/pause"
	"midwatch/internal/suite"
)

// The pause between attempts at repair doubles from firstPause, which a server
// needs to restart, to longestPause, which is little of a night to lose.
const (
	firstPause   = 250 * time.Millisecond
	longestPause = 10 * time.Second
	// The repair hook runs once the link has had hookAfter to come back by itself,
	// and again after each time that a phone could have started in.
	hookAfter = time.Second
	hookAgain = 2 * time.Minute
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
	var why, hookFailed error
	hookDue := time.Now().Add(hookAfter)
	for wait := firstPause; ; wait = min(2*wait, longestPause) {
		err := dev.Repair(ctx)
		if err == nil {
			return nil
		}
		if why == nil || ctx.Err() == nil { // an attempt that was cut short says less
			why = err
		}
		if time.Now().After(hookDue) && ctx.Err() == nil {
			bounded, cancel := context.WithTimeout(ctx, r.suite.Limits.Launch)
			hookFailed, hookDue = r.Hook(bounded, suite.Repair), time.Now().Add(hookAgain)
			cancel()
		}
		if pause.For(ctx, wait) != nil {
			return fmt.Errorf("%w (the repair was given up: %w)", errors.Join(why, hookFailed), ctx.Err())
		}
	}
}
