package bridge

import (
	"context"

	"midwatch/internal/device/process"
	"midwatch/internal/event"
)

// Vitals implements device.Meter, with the game's memory and the free storage.
func (d *Device) Vitals(ctx context.Context) event.Vitals { return process.Vitals(ctx, d.spec, d.game) }
