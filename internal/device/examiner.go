package device

import "context"

// An Examiner is a device with checks of its own ahead of a night.
type Examiner interface {
	// Describe says what the device is, such as its model and system.
	Describe(ctx context.Context) string

	// Examine makes the checks that need no game. It may wake the screen.
	Examine(ctx context.Context) []Finding

	// CaptureMethod names the way in which the last pictures were taken.
	CaptureMethod() string
}

// A Finding is what came of one check.
type Finding struct {
	Name   string `json:"name"`
	Grade  Grade  `json:"grade"`
	Seen   string `json:"seen"`
	Remedy string `json:"remedy"` // empty if there is nothing to do
}

// LockScreen names the finding that, as a [Fault], means no game can come to the front.
const LockScreen = "lock screen"

// A Grade says what a finding means for a night.
type Grade string

// The grades.
const (
	OK        Grade = "ok"
	Warning   Grade = "warning" // it may cost cases
	Fault     Grade = "fault"   // it would spoil the night
	Unchecked Grade = "not checked"
)
