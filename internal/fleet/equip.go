package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/doctor"
	"midwatch/internal/rig"
)

// ErrandTime bounds opening and closing the rig and the record, which take a
// second or two on a busy host.
const ErrandTime = time.Minute

// installTime is enough for 4 GB over USB 2, and for a slow phone to unpack it.
const installTime = 15 * time.Minute

// Errand gives a context that an interrupt does not end.
func Errand(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), ErrandTime)
}

// Equip opens a rig and has it vetted, unless vet is nil, ahead of an install that may take minutes.
// After an error the rig is closed, and warn has been told how that went.
func Equip(ctx context.Context, o rig.Order, install bool, warn func(error), vet func(context.Context, doctor.Exam) error) (r *rig.Rig, build string, err error) {
	ctx, cancel := context.WithTimeout(ctx, installTime)
	defer cancel()
	opening, cancel := Errand(ctx)
	defer cancel()
	if r, err = rig.Open(opening, o); err != nil {
		return nil, "", err
	}
	if vet != nil {
		err = vet(opening, doctor.Exam{Rig: r, Suite: o.Suite, Platform: o.Platform})
	}
	if err == nil && install {
		if err = r.Install(ctx); errors.Is(err, context.Canceled) {
			err = errors.New("it was interrupted while the build was being installed")
		}
	}
	if err == nil {
		build, err = r.Build(ctx)
	}
	if err != nil {
		closing, cancel := Errand(ctx)
		defer cancel()
		warn(r.Close(closing))
	}
	return r, build, err
}

// Admit lets a run go on past warnings, which it tells, but not past a fault.
func Admit(found doctor.Findings, warn func(error)) (faults error) {
	for _, f := range found {
		if err := fmt.Errorf("%s: %s. %s", f.Name, f.Seen, f.Remedy); f.Grade == device.Fault {
			faults = errors.Join(faults, err)
		} else if f.Grade == device.Warning {
			warn(fmt.Errorf("warning: %w", err))
		}
	}
	return faults
}
