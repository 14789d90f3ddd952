package verdict

import (
	"fmt"
	"math"
	"time"

	"midwatch/internal/event"
)

// BatteryGate judges the battery against the run's floor, which must be set.
func BatteryGate(run event.Run) Gate {
	floor := run.Gates.Battery.Floor
	d, measured := MeasureDrain(run.Samples)
	if !measured {
		return Gate{Name: "battery", Detail: "the battery's level could not be read"}
	}
	const remedy = "use a stronger charger or a powered hub, or dim the screen"
	least, most := d.Endurance(floor)
	g, left := Gate{Name: "battery", Held: new(false)}, stillPlanned(run).Hours()
	switch {
	case d.First <= float64(floor):
		g.Detail = fmt.Sprintf("the battery began at or below its floor of %d%% (%v): charge it before the run", floor, d)
	case d.Lowest <= float64(floor):
		g.Detail = fmt.Sprintf("the battery reached its floor of %d%% (%v): %s", floor, d, remedy)
	case most <= left:
		g.Detail = fmt.Sprintf("the battery would reach its floor of %d%% in %s to %s, with %s of the run to go (%v): %s",
			floor, span(least), span(most), span(left), d, remedy)
	case !readToTheEnd(run.Samples):
		g.Held, g.Detail = nil, fmt.Sprintf("the battery's level could not be read after the last cycle (until then: %v)", d)
	default:
		g.Held, g.Detail = new(true), fmt.Sprintf("the battery stayed above its floor of %d%% (%v)", floor, d)
		if !math.IsInf(most, 1) {
			g.Detail += fmt.Sprintf(", and would reach it in another %s to %s", span(least), span(most))
		}
	}
	return g
}

// readToTheEnd reports whether a level was read since the last cycle began.
func readToTheEnd(samples []event.Sample) (read bool) {
	for _, s := range samples {
		read = s.Moment != event.CycleStart && (read || s.Percent != nil)
	}
	return read
}

// stillPlanned is how long the run would have gone on after its last sample.
func stillPlanned(run event.Run) time.Duration {
	if run.End != nil && run.End.Cut == "" {
		return 0
	}
	var (
		took  time.Duration
		whole int
	)
	for _, c := range run.Cycles {
		if !c.Unfinished && !c.Abandoned {
			took, whole = took+c.Took, whole+1
		}
	}
	var byCycles float64 // a huge number of cycles would overflow a duration
	if whole > 0 {
		byCycles = min(float64(took)/float64(whole)*float64(run.Plan.Cycles-len(run.Cycles)), math.MaxInt64/2)
	}
	if run.Plan.Until.IsZero() {
		return time.Duration(byCycles)
	}
	byClock := run.Plan.Until.Sub(run.Samples[len(run.Samples)-1].At)
	if run.Plan.Cycles == 0 {
		return byClock
	}
	return min(byClock, time.Duration(byCycles))
}
