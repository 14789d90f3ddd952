package desktop

import (
	"os"
	"testing"

	"midwatch/internal/device"
	"midwatch/internal/device/devicetest"
	"midwatch/internal/device/process"
	"midwatch/internal/testgame/echo"
)

func TestMain(m *testing.M) {
	echo.Main()
	os.Exit(m.Run())
}

// TestContract runs its parts one by one: there is one pointer.
func TestContract(t *testing.T) {
	devicetest.Run(t, echo.Spec(t), func(t *testing.T, game process.Spec) device.Device {
		d, err := Open(t.Context(), Config{Spec: game})
		if err != nil {
			t.Fatal(err)
		}
		return d
	})
}
