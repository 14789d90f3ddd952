package fleet

import (
	"context"

	"midwatch/internal/device"
	"midwatch/internal/doctor"
	"midwatch/internal/rig"
)

// Examine makes every check of the doctor, and tells what each part finds as it goes.
func Examine(ctx context.Context, order rig.Order, data string, budget int64, pairs int, tell func(...device.Finding)) *doctor.Overhead {
	tell(doctor.Disk(ctx, data, budget)...)
	var exam doctor.Exam
	var found doctor.Findings
	untidy := func(err error) {
		if err != nil {
			tell(device.Finding{Name: "clearing up", Grade: device.Warning, Seen: err.Error(), Remedy: "Check that the game has ended."})
		}
	}
	r, build, err := Equip(ctx, order, true, untidy, func(ctx context.Context, e doctor.Exam) error {
		exam, found = e, e.Device(ctx)
		tell(found...)
		return nil
	})
	if err != nil {
		step := "build"
		if exam.Rig == nil {
			step = "device"
		}
		tell(device.Finding{Name: step, Grade: device.Fault, Seen: err.Error(), Remedy: "Mend that and try again: no run can begin until then."})
		tell(doctor.NoGame("the " + step + " is not ready")...)
		return nil
	}
	if build != "" {
		tell(device.Finding{Name: "build", Grade: device.OK, Seen: build})
	}
	found, overhead := exam.Game(ctx, found, pairs)
	tell(found...)
	closing, cancel := Errand(ctx)
	defer cancel()
	untidy(r.Close(closing))
	return overhead
}
