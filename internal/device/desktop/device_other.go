//go:build !linux && !windows

package desktop

import (
	"context"
	"fmt"
	"runtime"

	"midwatch/internal/device"
)

// A Device cannot be opened on this system.
type Device struct {
	device.Device
	device.Hoverer
}

// Open fails on this system, and says what works instead.
func Open(context.Context, Config) (*Device, error) {
	return nil, fmt.Errorf("the desktop back end runs on Linux and Windows, not on %s: give the platform a `bridge: {command: [...]}` instead", runtime.GOOS)
}

// SharedDisplay returns nothing on this system.
func (Config) SharedDisplay() string { return "" }

// Sweep has nothing to do on this system.
func Sweep(context.Context, string) {}
