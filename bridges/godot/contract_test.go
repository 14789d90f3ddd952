//go:build linux

package godot_test

import (
	"path"
	"testing"

	"midwatch/internal/bridge"
	"midwatch/internal/device"
	"midwatch/internal/device/devicetest"
	"midwatch/internal/device/process"
)

func TestContract(t *testing.T) {
	t.Parallel()
	devicetest.Run(t, project(t, "echo.gd", "331x203", ""), func(t *testing.T, game process.Spec) device.Device {
		if part := path.Base(t.Name()); part == "Stop" {
			t.Skip("GDScript cannot lock a file or ignore a signal")
		}
		dev, err := bridge.Open(onDisplay(t, game), "")
		must(t, err)
		return dev
	})
}
