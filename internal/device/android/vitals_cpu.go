package android

import (
	"context"
	"fmt"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/device/process"
)

// CPUTime implements [device.CPUTimer], for the game's main process.
func (d *Device) CPUTime(ctx context.Context) (time.Duration, error) {
	pid := d.pid()
	if pid == 0 {
		return 0, device.ErrNoGame
	}
	stat, err := d.reading(ctx, "cat", fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	return process.CPUTimeInStat(stat)
}
