package doctor_test

import (
	"context"
	"io/fs"
	"testing"

	"midwatch/internal/device"
	"midwatch/internal/doctor"
	"midwatch/internal/event"
	"midwatch/internal/rig"
	"midwatch/internal/suite"
)

// A flatPhone has a low battery, and files that all give one error.
type flatPhone struct {
	device.Device
	device.Storage
	err error
}

func (flatPhone) Vitals(context.Context) event.Vitals { return event.Vitals{Percent: new(5.0)} }

func (p flatPhone) Stat(context.Context, string) (device.FileInfo, error) {
	return device.FileInfo{}, p.err
}

func TestADeniedLogStopsARunButNotAMissingOneOrALowBattery(t *testing.T) {
	platform := suite.Platform{Name: "phone", Android: &suite.Android{}, Logs: []string{"/files/game.log"}}
	s := &suite.Suite{Platforms: []suite.Platform{platform}}
	for denial, faults := range map[error]int{fs.ErrPermission: 1, fs.ErrNotExist: 0} {
		r, err := rig.On(t.Context(), flatPhone{err: denial}, s, platform)
		if err != nil {
			t.Fatal(err)
		}
		found := doctor.Exam{Rig: r, Suite: s, Platform: platform}.Quick(t.Context())
		if len(found.Graded(device.Fault)) != faults || len(found.Graded(device.Warning)) != 1 {
			t.Errorf("with %q: %+v", denial, found)
		}
	}
}
