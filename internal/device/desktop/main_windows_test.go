package desktop

import (
	"os"
	"testing"

	"midwatch/internal/device"
	"midwatch/internal/device/devicetest"
	"midwatch/internal/device/process"
	"midwatch/internal/device/win32"
	"midwatch/internal/testgame/echo"
)

func TestMain(m *testing.M) {
	echo.Main()
	os.Exit(m.Run())
}

// TestContract runs its parts one by one: there is one pointer.
func TestContract(t *testing.T) {
	lacks := []devicetest.Lack{devicetest.OwnScreen}
	if win32.DLL("ntdll.dll").Call("wine_get_version") != 0 {
		lacks = append(lacks, devicetest.Order) // wine hears each move again from its X server
	}
	devicetest.Run(t, echo.Spec(t), func(t *testing.T, game process.Spec) device.Device {
		d, err := Open(t.Context(), Config{Spec: game})
		if err != nil {
			t.Fatal(err)
		}
		return d
	}, lacks...)
}
