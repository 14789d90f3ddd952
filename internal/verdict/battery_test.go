package verdict

import (
	"flag"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"midwatch/internal/event"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // the command line overrides it
		panic(err)
	}
	m.Run()
}

// hourly is an interrupted run of a planned day, with a level each hour. A negative one was not read.
func hourly(plugged bool, levels ...float64) event.Run {
	at := time.Unix(1.8e9, 0)
	run := event.Run{End: &event.RunEnded{Cut: "it was interrupted"}}
	run.Plan.Until, run.Gates.Battery.Floor = at.Add(24*time.Hour), 20
	for i, level := range levels {
		s := event.Sample{Moment: event.CycleEnd, At: at.Add(time.Duration(i) * time.Hour)}
		if level >= 0 {
			s.Percent, s.Plugged = &level, &plugged
		}
		run.Samples = append(run.Samples, event.Sample{Moment: event.CycleStart, At: s.At}, s)
	}
	return run
}

func TestBatteryGate(t *testing.T) {
	finished := hourly(true, 60, 55, 50)
	finished.End.Cut = ""
	counted := func(cycles int) event.Run {
		run := hourly(true, 60, 55, 50)
		run.Plan, run.Cycles = event.Plan{Cycles: cycles}, []event.Cycle{{Took: time.Hour}, {Took: time.Hour}}
		return run
	}
	for _, c := range []struct {
		run    event.Run
		held   *bool
		detail string
	}{
		{hourly(true, 21, 21, 21), new(true), "steady to within 1% in 2.0 h)"},
		{hourly(false, 22, 21), new(true), "steady to within 2%"},
		{hourly(true, 100, 90, 80, 80), new(true), "20% lost above 80% while plugged in may be a charge cap"},
		{hourly(true, 100, 90), new(true), "charge cap"},
		{hourly(true, 30, 50), new(true), "a net gain of 20.0 ± 1.0% an hour"},
		{hourly(false, 100, 90, 80), new(false), "would reach its floor"},
		{hourly(true, 100, 80, 70), new(false), "a net drain of 10.0 ± 1.0% an hour"},
		{hourly(true, 40, 20, 60), new(false), "reached its floor of 20%"},
		{hourly(true, 15, 60), new(false), "charge it before the run"},
		{finished, new(true), "5.0 ± 0.5% an hour), and would reach it in another 5.3 h to 6.9 h"},
		{counted(6), new(true), "stayed above"},
		{counted(math.MaxInt), new(false), "would reach"},
		{hourly(true, 50, -1, 50), new(true), "steady"},
		{hourly(true, 50, 50, -1), nil, "after the last cycle"},
		{hourly(true, -1), nil, "could not be read"},
	} {
		if g := BatteryGate(c.run); (g.Held == nil) != (c.held == nil) || g.Held != nil && *g.Held != *c.held || !strings.Contains(g.Detail, c.detail) {
			t.Errorf("got %q, want %q", g.Detail, c.detail)
		}
	}
}

func TestTheTruthLiesWithinTheEstimate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rate := rapid.Float64Range(-10, 10).Draw(t, "percent an hour")
		level, at := rapid.Float64Range(60, 61).Draw(t, "level"), time.Unix(1.8e9, 0)
		round := rapid.SampledFrom([]func(float64) float64{math.Floor, math.Round, math.Ceil}).Draw(t, "rounding")
		samples := []event.Sample{{At: at, Vitals: event.Vitals{Percent: new(round(level))}}}
		for i, seconds := range rapid.SliceOfN(rapid.IntRange(1, 600), 1, 20).Draw(t, "gaps") {
			gap, moment := time.Duration(seconds)*time.Second, event.CycleEnd
			if at, level = at.Add(gap), level-rate*gap.Hours(); i > 0 && rapid.IntRange(0, 9).Draw(t, "rest") == 9 {
				moment, level = event.Resting, level+2.7
			}
			samples = append(samples, event.Sample{Moment: moment, At: at, Vitals: event.Vitals{Percent: new(round(level))}})
		}
		d, _ := MeasureDrain(samples)
		const slack = 1e-6
		if got, doubt, known := d.Rate(); !known || math.Abs(got-rate) > doubt+slack {
			t.Fatalf("%v ± %v", got, doubt)
		}
		truth := math.Inf(1)
		if rate > 0 {
			truth = (level - 20) / rate
		}
		least, most := d.Endurance(20)
		if truth < least-slack || truth > most+slack {
			t.Fatalf("%v hours is outside %v to %v", truth, least, most)
		}
		if d.Fall <= 1 && (least > d.Over.Hours() || !math.IsInf(most, 1)) {
			t.Fatalf("a fall of %v in %v proved %v to %v hours", d.Fall, d.Over, least, most)
		}
	})
}

func TestNoPathDownToTheCapBreaksTheGate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		levels := rapid.SliceOfN(rapid.Map(rapid.IntRange(chargeCap, 100), func(n int) float64 { return float64(n) }), 1, 20).Draw(t, "levels")
		run := hourly(true, levels...)
		if d, _ := MeasureDrain(run.Samples); d.Fall != 0 || !*BatteryGate(run).Held {
			t.Fatal(d)
		}
	})
}
