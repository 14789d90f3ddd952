package event

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// Sharing says how a run's work is dealt to its devices. It is empty for a run on one device.
type Sharing string

// The ways of sharing.
const (
	EachDevice  Sharing = "each"   // every device must run to the end of the plan
	SplitCycles Sharing = "cycles" // any device may run any cycle
	SplitChains Sharing = "chains" // the cycles are parts of one pass, each with some of the cases
)

// MostAttempts is how many devices may try a cycle that none of them gets a PASS or a FAIL from.
const MostAttempts = 3

// LanesDir is the folder, in a run's, that holds one for each lane.
const LanesDir = "devices"

// LaneDir is a lane's folder, relative to its run's.
func LaneDir(key string) string { return LanesDir + "/" + key }

// SplitID splits a lane's id into that of its run and its key. The key of any other id is empty.
func SplitID(id string) (run, key string) {
	run, key, _ = strings.Cut(id, "/"+LanesDir+"/")
	return run, key
}

// Key is what a lane is called in its run. It is empty for a run that is no lane.
func (r RunStarted) Key() string {
	_, key := SplitID(r.ID)
	return key
}

// CycleDir is the folder of a cycle's evidence, relative to its lane's.
func CycleDir(n int) string { return fmt.Sprintf("cycle-%04d", n) }

// Dir is the folder of the cycle's evidence, relative to its run's.
func (c Cycle) Dir() string {
	if c.Device == "" {
		return CycleDir(c.N)
	}
	return path.Join(LaneDir(c.Device), CycleDir(c.N))
}

// Whole reports whether the cycle ran to its end: it was not abandoned, killed or stopped.
func (c Cycle) Whole() bool {
	return !c.Unfinished && !c.Abandoned &&
		!slices.ContainsFunc(c.Results, func(r Result) bool { return r.Reason == RunCutShort || r.Reason == Interrupted })
}

// Cycle returns the counted cycle of that number.
func (r Run) Cycle(n int) (Cycle, bool) {
	if i, found := slices.BinarySearchFunc(r.Cycles, n, func(c Cycle, n int) int { return c.N - n }); found {
		return r.Cycles[i], true
	}
	return Cycle{}, false
}

// Attempts returns the counted cycles, and then the uncounted.
func (r Run) Attempts() []Cycle {
	if len(r.Uncounted) == 0 {
		return r.Cycles
	}
	return slices.Concat(r.Cycles, r.Uncounted)
}

// Shared reports whether the run was dealt to several devices. A lane by itself was not.
func (r Run) Shared() bool { return len(r.Lanes) > 0 || r.Plan.Sharing != "" && r.Key() == "" }

// mostMissing bounds the list of a plan that was barely begun.
const mostMissing = 1000

// Missing tells how many cycles of a shared run have no counted attempt, and the
// first of their numbers. Once the clock has ended a run, only those are due that were taken up.
func (r Run) Missing() (count int, first []int) {
	if !r.Shared() {
		return 0, nil
	}
	planned := r.Plan.Cycles
	if !r.Plan.Until.IsZero() && r.End != nil && !r.End.At.Before(r.Plan.Until) {
		planned = 0
	}
	beyond := map[int]bool{}
	for _, c := range r.Uncounted {
		beyond[c.N] = true
	}
	for _, n := range r.Notes {
		beyond[n.Cycle] = true
	}
	counted := make(map[int]bool, len(r.Cycles))
	count = planned
	for _, c := range r.Cycles {
		if counted[c.N] = true; c.N >= 1 && c.N <= planned {
			count--
		}
	}
	maps.DeleteFunc(beyond, func(n int, _ bool) bool { return n <= planned || counted[n] })
	for n := 1; n <= planned && len(first) < mostMissing; n++ {
		if !counted[n] {
			first = append(first, n)
		}
	}
	first = append(first, slices.Sorted(maps.Keys(beyond))...)
	return count + len(beyond), first[:min(len(first), mostMissing)]
}
