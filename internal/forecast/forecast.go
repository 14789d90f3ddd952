// Package forecast says how long a cycle will take, from the times of its
// parts in earlier runs, and notices when a run falls behind.
package forecast

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"
)

// Confidence is the share of runs that should end within the bound.
const Confidence = 0.95

// Training is the number of runs below which a history counts as thin.
const Training = 10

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
func Predict(history []Run, plan []Planned) Forecast {
	m := newModel()
	for _, run := range history {
		m.learn(run)
	}
	g := m.guess(plan)
	f := g.forecast(plan)
	f.Basis = basis(m.runs, g.borrowed, len(plan))
	return f
}

func basis(runs, borrowed, parts int) string {
	if runs == 0 {
		return "no earlier run, only stated times and rough guesses, so the bound is wide"
	}
	text := english.Plural(runs, "earlier run", "")
	if runs < Training {
		text = "only " + text + ", so the bound is wide"
	}
	if borrowed > 0 {
		text += fmt.Sprintf("; no history for %d of %s, whose times are borrowed", borrowed, english.Plural(parts, "part", ""))
	}
	return text
}

// Length words a number of seconds, rounded to what a forecast can know.
func Length(seconds float64) string {
	unit := time.Second
	if seconds < 10 {
		unit /= 10
	}
	return time.Duration(min(seconds, 1e9) * float64(time.Second)).Round(unit).String()
}
