package history

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"midwatch/internal/event"
)

// A passRate counts results. Only PASS and FAIL are judged.
type passRate struct {
	Pass     int `json:"pass"`
	Fail     int `json:"fail"`
	Evidence int `json:"evidence"`
	Blocked  int `json:"blocked"`
	Skip     int `json:"skip"`
}

func (p *passRate) add(c event.CaseSummary) {
	*p = passRate{p.Pass + c.Product.N, p.Fail + c.Failed, p.Evidence + c.Evidence, p.Blocked + c.Blocked, p.Skip + c.Skipped}
}

// Unjudged counts the results that the machine did not conclude on.
func (p passRate) Unjudged() int { return p.Evidence + p.Blocked + p.Skip }

// A boundedRate is a share of judged results with its 95% Clopper-Pearson bounds.
type boundedRate struct {
	Rate float64 `json:"rate"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// bounded is nil if nothing was judged.
func (p passRate) bounded() *boundedRate {
	pass, fail := float64(p.Pass), float64(p.Fail)
	if pass+fail == 0 {
		return nil
	}
	b := &boundedRate{Rate: pass / (pass + fail), High: 1}
	if pass > 0 {
		b.Low = mathext.InvRegIncBeta(pass, fail+1, 0.025)
	}
	if fail > 0 {
		b.High = mathext.InvRegIncBeta(pass+1, fail, 0.975)
	}
	return b
}

// String rounds down, so that only a flawless case shows 100%, and the upper bound up.
func (b *boundedRate) String() string {
	if b == nil {
		return "not judged"
	}
	const slack = 1e-9 // 0.29 is a little less than that in binary
	down := func(x float64) float64 { return math.Floor(x*1e4+slack) / 100 }
	return fmt.Sprintf("%v%% (%v to %v)", down(b.Rate), down(b.Low), math.Ceil(b.High*1e4)/100)
}

// A timeRange sums up durations, in seconds.
type timeRange struct {
	Count int     `json:"count"`
	Mean  float64 `json:"mean"`
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
}

func newTimeRange(t event.Times) *timeRange {
	if t.N == 0 {
		return nil
	}
	return &timeRange{t.N, t.Mean(), t.Least, t.Most}
}

func (r *timeRange) String() string {
	if r == nil {
		return "-"
	}
	return fmt.Sprintf("%s (%s to %s)", inSeconds(r.Mean), inSeconds(r.Min), inSeconds(r.Max))
}

// A timeSpread holds standard deviations, each nil without two things to compare.
type timeSpread struct {
	All           *timeRange `json:"all"`
	WithinNight   *deviation `json:"within_night"`   // pooled over the nights
	AcrossNights  *deviation `json:"across_nights"`  // of the nights' means
	AcrossDevices *deviation `json:"across_devices"` // of the means of the platform's devices
}

type deviation float64

func (d *deviation) String() string {
	if d == nil {
		return "-"
	}
	return "±" + inSeconds(float64(*d))
}

func inSeconds(s float64) string {
	if s < 1 {
		return fmt.Sprintf("%.0fms", 1000*s)
	}
	return fmt.Sprintf("%.2fs", s)
}

func newTimeSpread(nights []event.Times) (s timeSpread) {
	var (
		all     event.Times
		means   []float64
		squares float64
	)
	for _, t := range nights {
		if all.Add(t); t.N > 0 {
			means, squares = append(means, t.Mean()), squares+max(0, t.Squares-t.Total*t.Mean())
		}
	}
	if all.N > len(means) {
		s.WithinNight = new(deviation(math.Sqrt(squares / float64(all.N-len(means)))))
	}
	s.All, s.AcrossNights = newTimeRange(all), deviationOf(means)
	return s
}

// acrossDevices fills in that part of the spreads of one time on several devices.
func acrossDevices(spreads []*timeSpread) {
	var means []float64
	for _, s := range spreads {
		if s.All != nil {
			means = append(means, s.All.Mean)
		}
	}
	for _, s := range spreads {
		s.AcrossDevices = deviationOf(means)
	}
}

func deviationOf(values []float64) *deviation {
	if len(values) < 2 {
		return nil
	}
	_, sd := stat.MeanStdDev(values, nil)
	return new(deviation(sd))
}
