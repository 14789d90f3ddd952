package bridge

import (
	"context"
	"errors"
	"fmt"
	"time"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
	"midwatch/internal/device/process"
	"midwatch/internal/event"
)

// longestFrame tells a wrong number from a slow frame.
const longestFrame = 24 * time.Hour

// Vitals implements device.Meter, with the game's memory and the free storage.
func (d *Device) Vitals(ctx context.Context) event.Vitals { return process.Vitals(ctx, d.spec, d.game) }

// CPUTime implements [device.CPUTimer].
func (d *Device) CPUTime(ctx context.Context) (time.Duration, error) {
	return process.CPUTime(ctx, d.game)
}

// FramePace implements [device.FrameTimer]. Asking costs no more than a ping.
func (d *Device) FramePace() time.Duration { return 0 }

// FrameTimes implements [device.FrameTimer]. The game forgets what it has told.
func (d *Device) FrameTimes(ctx context.Context, _ device.FrameMark) ([]time.Duration, device.FrameMark, error) {
	reply, _, err := d.call(ctx, wire.Request{Op: wire.Frames})
	if errors.Is(err, device.ErrRefused) {
		return nil, 0, fmt.Errorf("the game's bridge tells no frame times (%w: %s)", errors.ErrUnsupported, wire.Frames)
	} else if err != nil {
		return nil, 0, err
	}
	times := make([]time.Duration, len(reply.FrameMicros))
	for i, micros := range reply.FrameMicros {
		if micros < 0 || micros > longestFrame.Microseconds() {
			return nil, 0, unreadable(wire.Frames, fmt.Errorf("no frame takes %d microseconds", micros))
		}
		times[i] = time.Duration(micros) * time.Microsecond
	}
	return times, 0, nil
}
