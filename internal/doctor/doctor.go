// Package doctor tries a rig and its game, and names what would spoil a night.
// It knows no platform: a device brings its own checks as a [device.Examiner].
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"midwatch/internal/device"
	"midwatch/internal/gamelog"
	"midwatch/internal/rig"
	"midwatch/internal/suite"
)

// Findings are in the order in which they were made.
type Findings []device.Finding

func (fs *Findings) add(name string, grade device.Grade, seen, remedy string) {
	*fs = append(*fs, device.Finding{Name: name, Grade: grade, Seen: seen, Remedy: remedy})
}

func (fs *Findings) ok(name, format string, args ...any) {
	fs.add(name, device.OK, fmt.Sprintf(format, args...), "")
}

// Graded returns those of one grade.
func (fs Findings) Graded(grade device.Grade) Findings {
	return slices.DeleteFunc(slices.Clone(fs), func(f device.Finding) bool { return f.Grade != grade })
}

// An Exam is of one open rig, on which no game runs.
type Exam struct {
	Rig      *rig.Rig
	Suite    *suite.Suite
	Platform suite.Platform
}

// Quick makes the checks that a run begins with. Its faults would spoil every
// case, so a low or hot battery, which a run waits out, is only a warning.
func (e Exam) Quick(ctx context.Context) Findings {
	found := e.device(ctx, device.Warning)
	for _, log := range e.Rig.Logs {
		if _, files := log.(*gamelog.FileLog); !files {
			continue
		}
		// Whatever a file holds ahead of the first launch is old. It may not exist yet.
		if err := log.Read(ctx, func(device.Chunk) {}); errors.Is(err, fs.ErrPermission) {
			found.add("log", device.Fault, err.Error(), unreadRemedy)
		}
	}
	return found
}

// Device makes the checks that need no game, and says what the device is.
func (e Exam) Device(ctx context.Context) (found Findings) {
	name := e.Rig.Name()
	if dev, ok := e.Rig.Device.(device.Examiner); ok {
		name += ": " + dev.Describe(ctx)
	}
	found.ok("device", "%s", name)
	return append(found, e.device(ctx, device.Fault)...)
}

func (e Exam) device(ctx context.Context, strained device.Grade) (found Findings) {
	if dev, ok := e.Rig.Device.(device.Examiner); ok {
		found = dev.Examine(ctx)
	}
	for _, p := range Unreadable(ctx, e.Suite) {
		found.add("text", device.Fault, p.Message, p.Remedy)
	}
	if dev, ok := e.Rig.Device.(device.Meter); ok {
		found.vitals(dev.Vitals(ctx), e.Suite.GatesOn(e.Platform.Name).Battery.Floor, strained)
	}
	return found
}
