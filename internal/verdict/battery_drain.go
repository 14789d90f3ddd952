package verdict

import (
	"fmt"
	"math"
	"time"

	"midwatch/internal/event"
)

// chargeCap is the level down to which a plugged phone may let its battery run on purpose.
const chargeCap = 80

// A Drain is what a run's readings say of the battery. Levels are in percent.
type Drain struct {
	First, Lowest, Last float64

	// Fall is the net loss in Over, and negative for a gain. It leaves out
	// rests, stops, and plugged time above [chargeCap].
	Fall float64
	Over time.Duration
	// Doubt bounds the error of Fall. A level is known to a whole percent, so
	// each unbroken stretch of readings adds one.
	Doubt float64
	MAh   *float64 // Fall by the charge counter, if that was read throughout

	Capped float64 // the net loss that was left out as a fall towards a cap
}

// MeasureDrain reports false if the level was never read.
func MeasureDrain(samples []event.Sample) (d Drain, measured bool) {
	var (
		last              *event.Sample
		stretch, mAhKnown = false, true
		mAh               float64
	)
	capped := func(s *event.Sample) bool { return s.Plugged != nil && *s.Plugged && *s.Percent > chargeCap }
	for i := range samples {
		s := &samples[i]
		if s.Moment == event.RunStart || s.Moment == event.Resting {
			last = nil
		}
		if s.Percent == nil {
			continue
		}
		if !measured {
			measured, d.First, d.Lowest = true, *s.Percent, *s.Percent
		}
		d.Lowest, d.Last = min(d.Lowest, *s.Percent), *s.Percent
		switch {
		case last == nil:
			stretch = false
		case capped(last) || capped(s):
			stretch = false
			d.Capped += max(*last.Percent, chargeCap) - max(*s.Percent, chargeCap)
		default:
			if !stretch {
				stretch, d.Doubt = true, d.Doubt+1
			}
			d.Fall += *last.Percent - *s.Percent
			d.Over += s.At.Sub(last.At)
			if mAhKnown = mAhKnown && last.MAh != nil && s.MAh != nil; mAhKnown {
				mAh += *last.MAh - *s.MAh
			}
		}
		last = s
	}
	if d.Capped = max(d.Capped, 0); mAhKnown && d.Over > 0 {
		d.MAh = &mAh
	}
	return d, measured
}

// Rate is the net drain in percent an hour, give or take doubt. It is unknown without time to divide by.
func (d Drain) Rate() (rate, doubt float64, known bool) {
	if d.Over <= 0 {
		return 0, 0, false
	}
	return d.Fall / d.Over.Hours(), d.Doubt / d.Over.Hours(), true
}

// Endurance bounds the hours from the last level down to floor. Most is infinite
// unless the readings prove a drain, and least is zero if they show nothing.
func (d Drain) Endurance(floor int) (least, most float64) {
	left := d.Last - float64(floor)
	rate, doubt, known := d.Rate()
	switch {
	case left <= 0:
		return 0, 0
	case !known:
		return 0, math.Inf(1)
	case rate <= doubt:
		// Rounding could explain it all: that carries no further than was watched.
		return min(max(left-1, 0)/max(rate+doubt, doubt), d.Over.Hours()), math.Inf(1)
	default:
		return max(left-1, 0) / (rate + doubt), (left + 1) / (rate - doubt)
	}
}

func (d Drain) String() string {
	text := fmt.Sprintf("%.0f%% to %.0f%%", d.First, d.Last)
	switch rate, doubt, known := d.Rate(); {
	case !known:
	case math.Abs(d.Fall) <= d.Doubt:
		text += fmt.Sprintf(", steady to within %.0f%% in %v", math.Abs(d.Fall)+d.Doubt, span(d.Over.Hours()))
	case rate < 0:
		text += fmt.Sprintf(", a net gain of %.1f ± %.1f%% an hour", -rate, doubt)
	default:
		text += fmt.Sprintf(", a net drain of %.1f ± %.1f%% an hour", rate, doubt)
	}
	if d.MAh != nil {
		text += fmt.Sprintf(" (%+.0f mAh)", 0-*d.MAh)
	}
	if d.Capped > 0 {
		text += fmt.Sprintf("; %.0f%% lost above %d%% while plugged in may be a charge cap, and is not counted", d.Capped, chargeCap)
	}
	return text
}

// span writes hours no more finely than they deserve.
func span(hours float64) string {
	switch {
	case hours >= 1.5:
		return fmt.Sprintf("%.1f h", hours)
	case hours >= 1.5/60:
		return fmt.Sprintf("%.0f min", hours*60)
	default:
		return fmt.Sprintf("%.0f s", hours*3600)
	}
}
