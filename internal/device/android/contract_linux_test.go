package android_test

import (
	"os/exec"
	"testing"

	"midwatch/internal/device"
	"midwatch/internal/device/android"
	"midwatch/internal/device/devicetest"
	"midwatch/internal/device/process"
	"midwatch/internal/needs"
	"midwatch/internal/testgame/echo"
	"midwatch/internal/testgame/phone"
)

func TestMain(m *testing.M) {
	echo.Main()
	needs.Main(m)
}

func TestContract(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	devicetest.Run(t, echo.Spec(t), func(t *testing.T, game process.Spec) device.Device {
		p := phone.Start(t, phone.Options{Game: game})
		if _, err := exec.LookPath(game.Command[0]); err != nil {
			p.Answer("am start", "Error type 3\nError: Activity class {"+game.Command[0]+"} does not exist.\n")
		}
		dev, err := android.Open(t.Context(), p.Phone, android.Config{Package: phone.Package})
		if err != nil {
			t.Fatal(err)
		}
		return dev
	}, devicetest.Wheel, devicetest.Unicode)
}
