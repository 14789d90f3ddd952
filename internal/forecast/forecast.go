// Package forecast says how long a cycle will take, from the times of its
// parts in earlier runs, and notices when a run falls behind.
package forecast

// A Part is a step, a set-up stage or, with no Verb, a whole case. One with no
// history borrows from those of its Verb.
type Part struct{ Key, Verb string }

// Planned is a part that is to run.
type Planned struct {
	Part
	Prior float64 // seconds that the suite states, or a rough guess; 0 if none
}

// A Timing is the time that a part takes in a cycle.
type Timing struct {
	Part
	Seconds float64
}

// A Run holds the mean time of each part in one run. A history lists its runs
// oldest first.
type Run struct {
	ID      string
	Timings []Timing
}

// A Forecast is of one cycle.
type Forecast struct {
	Seconds, Upper float64
	Basis          string
	Parts          []Timing // the expected times, in the order of the plan
}

// Predict forecasts one cycle of the plan.
func Predict(history []Run, plan []Planned) Forecast { return Forecast{} }
