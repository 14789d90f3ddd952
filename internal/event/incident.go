package event

import "time"

// A Rung is one way of getting the game back.
type Rung string

// The ladder, cheapest first, and the repair of a lost device.
const (
	Dismiss  Rung = "dismiss"
	Back     Rung = "back"
	Relaunch Rung = "relaunch"
	Repair   Rung = "repair"
)

// UnknownScreen is the cause of an incident that began between cases, at a
// screen that the suite does not know. It is never a result's reason.
const UnknownScreen Reason = "unknown_screen"

// An Incident is one fault, what was done about it, and what it cost.
type Incident struct {
	Cycle  int
	Device string // its lane's key, in a merged run
	Case   string // in which, or ahead of which, it began; may be empty
	Cause  Reason
	Detail string
	Rungs  []Rung // in the order tried
	Worked Rung   // empty if none did

	CasesLost  int           // that it kept from passing
	CyclesLost int           // 1 if its cycle was abandoned for it
	Took       time.Duration // from when it was noticed until the game was back
	Film       []string      // the last frames before it, as in [Result.Pictures]
}
