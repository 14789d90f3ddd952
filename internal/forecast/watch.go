package forecast

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

const (
	driftCycles = 5   // how many of the first and of the latest cycles are compared
	driftRatio  = 1.2 // by how much all of the latest must be longer
	leastDelay  = 1.0 // seconds; less is not worth a notice
	mostNamed   = 3
)

// A Watch follows a run, and compares it with its forecast.
type Watch struct {
	forecast Forecast
	cycles   int
	expected map[Part]float64 // for one occurrence

	lengths []float64 // of the cycles that have ended
	ended   float64   // their sum
	spent   float64   // in this cycle
	covered float64   // what the parts done in this cycle were expected to take
	capped  float64   // spent, with no part counted at more than twice its expected time
	late    Timing    // the part under way, and its seconds beyond those expected
	excess  map[Part]float64
}

// NewWatch watches a run of so many cycles, or with 0 an open-ended one.
func NewWatch(f Forecast, cycles int) *Watch {
	w := &Watch{forecast: f, cycles: cycles, expected: map[Part]float64{}, excess: map[Part]float64{}}
	for _, t := range f.Parts {
		w.expected[t.Part] = t.Seconds
	}
	return w
}

// Done notes that a part has ended.
func (w *Watch) Done(t Timing) {
	expected := w.expected[t.Part]
	w.spent += t.Seconds
	w.covered += expected
	w.excess[t.Part] += t.Seconds - expected
	w.capped += min(t.Seconds, 2*expected)
	w.late = Timing{}
}

// Running notes how long the part under way has taken so far, so that a hang
// is noticed before it ends.
func (w *Watch) Running(t Timing) {
	w.late = Timing{t.Part, max(0, t.Seconds-w.expected[t.Part])}
}

// EndCycle notes that a cycle has ended, and its whole length.
func (w *Watch) EndCycle(seconds float64) {
	w.lengths = append(w.lengths, seconds)
	w.ended += seconds
	w.spent, w.covered, w.capped, w.late = 0, 0, 0, Timing{}
}

// Remaining is the expected time to the planned end, or in an open-ended run
// to the end of the cycle.
func (w *Watch) Remaining() float64 {
	left := w.planned() - len(w.lengths)
	if left <= 0 {
		return 0
	}
	// The forecast has one vote, so that one odd cycle does not set the pace.
	cycle, done := median(append(slices.Clone(w.latest()), w.forecast.Seconds)), 1.0
	if w.forecast.Seconds > 0 {
		done = min(1, w.covered/w.forecast.Seconds)
	}
	pace := 1.0
	if w.covered > 0 && done >= 0.25 && len(w.lengths) == 0 {
		// Half of a general slowness is expected to last; a tenth is noise.
		pace += max(0, w.capped/w.covered-1.1) / 2
	}
	return cycle * ((1-done)*pace + float64(left-1))
}

// planned counts the cycles up to the end that is projected.
func (w *Watch) planned() int { return cmp.Or(w.cycles, len(w.lengths)+1) }

func (w *Watch) latest() []float64 { return w.lengths[max(0, len(w.lengths)-driftCycles):] }

// Abnormal says why the run is abnormal, or "" if it is not, and which parts
// have taken the most seconds more than expected.
func (w *Watch) Abnormal() (why string, culprits []Timing) {
	if why = cmp.Or(w.drift(), w.overrun()); why == "" {
		return "", nil
	}
	excess := maps.Clone(w.excess)
	excess[w.late.Part] += w.late.Seconds
	culprits = largest(excess, mostNamed)
	return why, slices.DeleteFunc(slices.Clone(culprits), func(t Timing) bool {
		return t.Seconds <= 0 || t.Seconds < culprits[0].Seconds/10
	})
}

func (w *Watch) overrun() string {
	cycles, remaining := float64(w.planned()), w.Remaining()
	projected, bound := w.ended+w.spent+w.late.Seconds+remaining, cycles*w.forecast.Upper
	// What is still to come may make up for a little.
	doubt := 0.1 * (w.forecast.Upper - w.forecast.Seconds) * min(1, remaining/cmp.Or(w.forecast.Seconds, 1))
	if projected <= max(bound+doubt, cycles*w.forecast.Seconds+leastDelay) {
		return ""
	}
	subject := "the run is"
	if w.cycles == 0 {
		subject = fmt.Sprintf("up to the end of cycle %d, the run is", w.planned())
	}
	return fmt.Sprintf("%s heading for %s, past its bound of %s", subject, Length(projected), Length(bound))
}

func (w *Watch) drift() string {
	if len(w.lengths) < 2*driftCycles {
		return ""
	}
	first := median(w.lengths[:driftCycles])
	if slices.Min(w.latest()) <= max(first*driftRatio, first+leastDelay) {
		return ""
	}
	return fmt.Sprintf("cycles have drifted from %s to %s", Length(first), Length(median(w.latest())))
}

// largest returns up to n parts, with the most seconds first.
func largest(seconds map[Part]float64, n int) []Timing {
	all := make([]Timing, 0, len(seconds))
	for part, s := range seconds {
		all = append(all, Timing{part, s})
	}
	slices.SortFunc(all, func(a, b Timing) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Verb, b.Verb))
	})
	return all[:min(n, len(all))]
}
