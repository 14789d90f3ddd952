package event

import "time"

// A NoteKind says what befell a run on several devices.
type NoteKind string

// The kinds of note.
const (
	SetAside      NoteKind = "set_aside"       // a device kept failing, and got no more work
	CouldNotBegin NoteKind = "could_not_begin" // a device never came to its first cycle
	WorkerLost    NoteKind = "worker_lost"
	LeaseLost     NoteKind = "lease_lost" // the cycle was handed to another device
	HubAway       NoteKind = "hub_away"
	GivenUp       NoteKind = "given_up"    // the cycle is attempted no more
	EventsLost    NoteKind = "events_lost" // what a device sent could not be recorded, so the run cannot pass
)

// A Note is something that befell a run on several devices, outside any case.
// Equal notes are recorded once.
type Note struct {
	Kind   NoteKind
	At     time.Time
	Device string // a lane's key; empty if it is about no one device
	Cycle  int    // zero if it is about no one cycle
	Detail string
}

func (Note) event() {}
