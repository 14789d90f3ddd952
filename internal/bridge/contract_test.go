package bridge_test

import (
	"os"
	"testing"

	"midwatch/internal/bridge"
	"midwatch/internal/device"
	"midwatch/internal/device/devicetest"
	"midwatch/internal/device/process"
	"midwatch/internal/testgame/echo"
)

func TestMain(m *testing.M) {
	echo.Main()
	os.Exit(m.Run())
}

func TestContract(t *testing.T) {
	t.Parallel()
	devicetest.Run(t, echo.Spec(t), func(t *testing.T, game process.Spec) device.Device {
		dev, err := bridge.Open(t.Context(), game)
		if err != nil {
			t.Fatal(err)
		}
		return dev
	})
}
