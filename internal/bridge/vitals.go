package bridge

import (
	"context"
	"time"

	"midwatch/internal/device/process"
	"midwatch/internal/event"
)

// Vitals implements device.Meter, with the game's memory and the free storage.
func (d *Device) Vitals(ctx context.Context) event.Vitals { return process.Vitals(ctx, d.spec, d.game) }

// CPUTime implements [device.CPUTimer].
func (d *Device) CPUTime(ctx context.Context) (time.Duration, error) {
	return process.CPUTime(ctx, d.game)
}
