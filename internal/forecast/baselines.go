package forecast

import "math"

// meanOfLastThree is Jenkins' estimator, without its preference for builds that passed.
func meanOfLastThree(history []Run) (mean float64) {
	last := history[max(0, len(history)-3):]
	for _, run := range last {
		mean += run.seconds() / float64(len(last))
	}
	return mean
}

// An additiveModel adds up means and variances, as if times were normal and independent.
type additiveModel struct {
	parts  map[Part]moments
	pooled moments
}

type moments struct{ count, mean, squares float64 }

func (m moments) with(value float64) moments {
	mean := m.mean + (value-m.mean)/(m.count+1)
	return moments{m.count + 1, mean, m.squares + (value-m.mean)*(value-mean)}
}

func (a *additiveModel) learn(run Run) {
	for _, t := range run.Timings {
		a.parts[t.Part], a.pooled = a.parts[t.Part].with(t.Seconds), a.pooled.with(t.Seconds)
	}
}

func (a *additiveModel) predict(plan []Planned) (seconds, upper float64) {
	const normal95 = 1.645
	variance := 0.0
	for _, p := range plan {
		m, ok := a.parts[p.Part]
		if !ok {
			m = a.pooled
		}
		seconds += m.mean
		variance += m.squares / max(1, m.count-1)
	}
	return seconds, seconds + normal95*math.Sqrt(variance)
}
