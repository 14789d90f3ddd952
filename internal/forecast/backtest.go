package forecast

import (
	"cmp"
	"math"
	"slices"
)

const (
	periods      = 8
	mostCostly   = 8
	looksPerPart = 50
)

// A Backtest is a history replayed, with each run forecast from earlier ones only.
type Backtest struct {
	Runs     int      `json:"runs"`
	Training int      `json:"training_runs"` // the first runs, which are not scored
	Model    Score    `json:"model"`
	Jenkins  Score    `json:"jenkins"`
	Additive Score    `json:"additive"`
	Periods  []Period `json:"periods"`
	Alarms   Alarms   `json:"alarms"`
	Parts    []Cost   `json:"costliest_parts"`
	Verbs    []Cost   `json:"costliest_verbs"`
}

// A Score says how good some forecasts were.
type Score struct {
	Runs     int     `json:"runs"`
	Error    float64 `json:"median_error"` // as a share of the actual length
	Coverage float64 `json:"coverage"`     // the share of runs within the bound
	Bound    float64 `json:"median_bound"` // as a multiple of the actual length
}

// A Period is the model's score from one run to another.
type Period struct {
	From string `json:"from"`
	To   string `json:"to"`
	Score
}

// Alarms say how a [Watch] would have done.
type Alarms struct {
	Overruns  int     `json:"overruns"`
	At        float64 `json:"median_flagged_at"`          // the share of an overrun that had passed
	AtPartEnd float64 `json:"median_flagged_at_part_end"` // the same, asking only as parts end
	False     int     `json:"false"`                      // runs that were flagged, and ended within the bound
}

// A Cost is the mean time that a part or a verb takes in a cycle.
type Cost struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
	Share   float64 `json:"share"`
}

type trial struct{ seconds, upper, actual float64 }

// Replay backtests a history. A run that took no time is not scored.
func Replay(history []Run) Backtest {
	b := Backtest{Runs: len(history), Training: Training, Periods: []Period{}}
	if len(history) <= Training {
		b.Training = min(1, len(history))
	}
	var ours, jenkins, additive []trial
	var ids []string
	var flagged, flaggedLate []float64
	m, plain := newModel(), additiveModel{parts: map[Part]moments{}}
	for i, run := range history {
		if actual := run.seconds(); i >= b.Training && actual > 0 {
			plan := run.Plan()
			f, mean := m.guess(plan).forecast(plan), meanOfLastThree(history[:i])
			seconds, upper := plain.predict(plan)
			ids, ours = append(ids, run.ID), append(ours, trial{f.Seconds, f.Upper, actual})
			jenkins, additive = append(jenkins, trial{mean, mean, actual}), append(additive, trial{seconds, upper, actual})
			if early, raised := alarm(f, run, looksPerPart); actual > f.Upper {
				late, _ := alarm(f, run, 1)
				flagged, flaggedLate = append(flagged, early/actual), append(flaggedLate, late/actual)
			} else if raised {
				b.Alarms.False++
			}
		}
		m.learn(run)
		plain.learn(run)
	}
	b.Model, b.Jenkins, b.Additive = score(ours), score(jenkins), score(additive)
	b.Alarms.Overruns, b.Alarms.At, b.Alarms.AtPartEnd = len(flagged), middle(flagged), middle(flaggedLate)
	size := max(5, (len(ours)+periods-1)/periods)
	for from := 0; from < len(ours); from += size {
		to := min(from+size, len(ours))
		b.Periods = append(b.Periods, Period{ids[from], ids[to-1], score(ours[from:to])})
	}
	recent := history[max(0, len(history)-windowSize):]
	b.Parts = costs(recent, func(p Part) string { return p.Key })
	b.Verbs = costs(recent, func(p Part) string { return p.Verb })
	return b
}

// alarm returns the seconds after which a watch flags the run, or else its
// length. It asks the watch at even intervals through each part.
func alarm(f Forecast, run Run, looks int) (at float64, raised bool) {
	w := NewWatch(f, 1)
	for _, t := range run.Timings {
		for look := 1; look < looks; look++ {
			passed := t.Seconds * float64(look) / float64(looks)
			if w.Running(Timing{t.Part, passed}); w.overrun() != "" {
				return at + passed, true
			}
		}
		w.Done(t)
		if at += t.Seconds; w.overrun() != "" {
			return at, true
		}
	}
	return at, false
}

func score(trials []trial) Score {
	var errors, bounds []float64
	held := 0.0
	for _, t := range trials {
		errors, bounds = append(errors, math.Abs(t.seconds/t.actual-1)), append(bounds, t.upper/t.actual)
		if t.actual <= t.upper {
			held++
		}
	}
	return Score{len(trials), middle(errors), held / max(1, float64(len(trials))), middle(bounds)}
}

// middle sorts the values and returns their median, which unlike [median] favours neither side.
func middle(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func costs(runs []Run, name func(Part) string) []Cost {
	sums, total := map[Part]float64{}, 0.0
	for _, run := range runs {
		total += run.seconds()
		for _, t := range run.Timings {
			if key := name(t.Part); key != "" {
				sums[Part{Key: key}] += t.Seconds
			}
		}
	}
	list := []Cost{}
	for _, t := range largest(sums, mostCostly) {
		list = append(list, Cost{t.Key, t.Seconds / float64(len(runs)), t.Seconds / cmp.Or(total, 1)})
	}
	return list
}
