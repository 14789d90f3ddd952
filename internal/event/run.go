package event

import "time"

// A Run is what the events of one run add up to.
type Run struct {
	RunStarted
	Cycles    []Cycle
	Crashes   []Crash
	Incidents []Incident
	Snapshots []Snapshot
	Pauses    []Pause
	Samples   []Sample
	Rests     []Rest
	Warnings  []Warning // the most telling first
	Frames    []Frames
	Unreached []Sought // the widgets that were needed, and never within reach
	Abnormal  []Abnormal
	Past      Past
	// Calibration is nil unless this is a regression run of a suite that can have a ledger.
	Calibration *Standing
	// Rerun is the words of a command that runs the same suite as this run did, once.
	Rerun []string
	End   *RunEnded // nil while it runs, or if it was killed

	// Lanes are the devices' shares of a run on several, by key, each with all its attempts.
	// Samples and Rests are theirs alone; all else is also merged into the run. See [Merge].
	Lanes []Run
	// Uncounted are the attempts that do not count, by number. A FAIL in one fails the run all the same.
	Uncounted []Cycle
	Notes     []Note
}

// A Cycle is one pass over the selected cases.
type Cycle struct {
	N         int    // cycles are in its order, but there may be gaps
	Device    string // its lane's key, in a merged run
	Arrival   int64  // orders the lanes' cycles by when they reached the record
	Started   time.Time
	Took      time.Duration
	Setup     time.Duration
	Recovery  time.Duration
	Abandoned bool
	Bridge    Traffic
	Results   []Result

	Unfinished bool   // it is under way, or its run was killed during it
	OpenCase   string // the case that has begun and has no result yet, if any
}

// A Tally counts results by verdict.
type Tally map[Verdict]int

// Judged counts the results on which the machine came to a conclusion.
func (t Tally) Judged() int { return t[Pass] + t[Fail] }

// Tally counts the cycle's results.
func (c Cycle) Tally() Tally { return Run{Cycles: []Cycle{c}}.Tally() }

// Tally counts the results of all cycles.
func (r Run) Tally() Tally {
	t, passes := Tally{}, 0
	for _, c := range r.Cycles {
		for i := range c.Results {
			if v := c.Results[i].Reason.Verdict(); v == Pass {
				passes++
			} else {
				t[v]++
			}
		}
	}
	if passes > 0 {
		t[Pass] = passes
	}
	return t
}

// Count counts the results of all cycles that have the given reason.
func (r Run) Count(reason Reason) (n int) {
	for _, c := range r.Cycles {
		for _, result := range c.Results {
			if result.Reason == reason {
				n++
			}
		}
	}
	return n
}

// An Outcome is what a whole run came to.
type Outcome string

// The outcomes.
const (
	Passed       Outcome = "passed"
	Failed       Outcome = "failed"
	Inconclusive Outcome = "inconclusive"
)
