package bridge_test

import (
	"context"
	"testing"

	"midwatch/internal/bridge"
	"midwatch/internal/device"
	"midwatch/internal/device/devicetest"
	"midwatch/internal/device/process"
	"midwatch/internal/needs"
	"midwatch/internal/testgame/echo"
)

func TestMain(m *testing.M) {
	echo.Main()
	needs.Main(m)
}

func open(tb testing.TB, game process.Spec) *bridge.Device {
	tb.Helper()
	dev, err := bridge.Open(game, "")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := dev.Close(context.WithoutCancel(tb.Context())); err != nil {
			tb.Error(err)
		}
	})
	return dev
}

func TestContract(t *testing.T) {
	t.Parallel()
	devicetest.Run(t, echo.Spec(t), func(t *testing.T, game process.Spec) device.Device { return open(t, game) })
}
