// Package fault is what goes wrong in a game on purpose: a seeded plan, and the
// game's own journal of what then really happened.
package fault

// A Kind is one way of going wrong.
type Kind string

// The kinds. Those that are not about the launch strike as a call is made.
const (
	None          Kind = ""
	Crash         Kind = "crash"          // killed by a signal
	Quit          Kind = "quit"           // exits 0 unasked
	ScriptError   Kind = "script_error"   // logs a fatal line and lives on
	Suspend       Kind = "suspend"        // stopped by the system
	Busy          Kind = "busy"           // never finishes its frame
	Spinner       Kind = "spinner"        // retries for ever, and logs each attempt
	LateReply     Kind = "late_reply"     // answers after the suite's `within`
	MissingAnchor Kind = "missing_anchor" // the screen goes on, but the reply is not logged
	KnownPopup    Kind = "known_popup"    // one that the suite lists
	StrayPopup    Kind = "stray_popup"    // one that it does not, which Back closes
	StuckPopup    Kind = "stuck_popup"    // one that nothing closes
	DroppedTap    Kind = "dropped_tap"
	SlowReply     Kind = "slow_reply" // answers inside `within`, with no sign until then
	Black         Kind = "black"      // plays on behind a black picture
	FailedLaunch  Kind = "failed_launch"
	Deaf          Kind = "deaf" // does not end when asked to

	// Warning is only a line in the log, and does not count as a fault.
	Warning Kind = "warning"
)

// Kinds lists the kinds that count as faults.
func Kinds() []Kind {
	return []Kind{
		Crash, Quit, ScriptError, Suspend, Busy, Spinner, LateReply, MissingAnchor,
		KnownPopup, StrayPopup, StuckPopup, DroppedTap, SlowReply, Black, FailedLaunch, Deaf,
	}
}

// Spoils reports whether the case that the fault strikes has no right to pass.
func (k Kind) Spoils() bool {
	switch k {
	case Crash, Quit, ScriptError, Suspend, Busy, Spinner, LateReply, MissingAnchor:
		return true
	default:
		return false
	}
}

// Lasts reports whether the game may go on doing wrong until it is relaunched.
func (k Kind) Lasts() bool {
	switch k {
	case Suspend, Busy, Spinner, LateReply, StuckPopup, Black:
		return true
	default:
		return false
	}
}
