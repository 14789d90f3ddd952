package event

import "time"

// An Event is one thing that happened in a run: an [Incident], a [Sample], a [Snapshot], the start or
// end of a [Rest], or one of the types in this file.
// The runner emits them, the record stores them, and views read the record.
type Event interface{ event() }

// A Mode tells what a run was for.
type Mode string

// Regression is the mode of an ordinary run.
const Regression Mode = "regression"

// RunStarted holds what is known of a run before its first cycle.
type RunStarted struct {
	ID         string
	At         time.Time
	Mode       Mode
	Suite      string
	SuiteHash  string
	Build      string
	Platform   string
	Device     string
	DeviceName string              // as the suite calls it; may be empty
	Known      map[string]KnownBug // by case
	Plan       Plan
	Gates      Gates
	Cases      []Case // those selected, in order
}

// A Plan says when a run is complete.
type Plan struct {
	Cycles int       // zero means as many as begin before Until
	Until  time.Time // no cycle begins from then on; zero means never
	// Sharing is set for a run on several devices, whose Cycles are those of all together.
	Sharing Sharing
}

// Allows reports whether cycle n may begin at the given time. The first always may.
func (p Plan) Allows(n int, at time.Time) bool {
	return (p.Cycles == 0 || n <= p.Cycles) && (n == 1 || p.Until.IsZero() || at.Before(p.Until))
}

// Gates are conditions on a run as a whole.
type Gates struct {
	Passes  int // the fewest PASS that a cycle may have
	Battery BatteryGate
	Frames  []FrameBound // by ascending percentile
	Load    []LoadBound  // as written
	Memory  MemoryGate
	// FailRate is the most that any one case may fail, in percent; nil if there is no gate.
	FailRate *float64
}

// A FrameBound is the longest that a percentile of the run's frames may take.
type FrameBound struct {
	Percentile int
	Most       time.Duration
}

// A LoadBound is the most product time that a case may take.
type LoadBound struct {
	Case string
	Most time.Duration
}

// A MemoryGate bounds what the game's memory gains from the first cycle's end to the last's.
type MemoryGate struct {
	Growth int64 // in bytes; zero means that there is no gate
	Kept   bool  // the game lives on across good cycles
}

// A Case names one case of a run.
type Case struct{ ID, Title string }

// CycleStarted opens a cycle. Cycles count from 1.
type CycleStarted struct {
	Cycle int
	At    time.Time
}

// CaseStarted says which case is open, for a run that is killed before its verdict.
type CaseStarted struct {
	Cycle int
	Case  string
}

// CaseEnded gives a case its verdict.
type CaseEnded struct {
	Cycle  int
	Result Result
}

// CaseAmended adds what a later log line revealed about a case that has ended.
// The new reason has the same verdict as the old.
type CaseAmended struct {
	Cycle  int
	Case   string
	Reason Reason
	Detail string
	Clue   Clue
}

// A Crash is a crash or a freeze outside any case.
type Crash struct {
	Cycle  int
	Device string // its lane's key, in a merged run
	Froze  bool
	Detail string
}

// Reason is the one that a case would have failed for.
func (c Crash) Reason() Reason {
	if c.Froze {
		return Stalled
	}
	return Crashed
}

// Word is "crash" or "freeze".
func (c Crash) Word() string {
	if c.Froze {
		return "freeze"
	}
	return "crash"
}

// CycleEnded closes a cycle.
type CycleEnded struct {
	Cycle     int
	Took      time.Duration
	Setup     time.Duration // the part of Took outside cases: launches and routes
	Recovery  time.Duration // the part of Setup with an incident open
	Abandoned bool
	Bridge    Traffic
}

// A Pause is the time that a run lay stopped. It reopens the run.
type Pause struct{ From, Until time.Time }

// RunEnded closes a run.
type RunEnded struct {
	At  time.Time
	Cut string // why it ended before its planned end; empty if it did not
}

func (RunStarted) event()   {}
func (CycleStarted) event() {}
func (CaseStarted) event()  {}
func (Incident) event()     {}
func (CaseEnded) event()    {}
func (CaseAmended) event()  {}
func (Crash) event()        {}
func (CycleEnded) event()   {}
func (Pause) event()        {}
func (RunEnded) event()     {}
