package verdict

import (
	"fmt"

	"midwatch/internal/event"
)

const (
	// tooHot is where phones stop charging to spare the battery, in degrees Celsius.
	tooHot = 45
	// The margins keep a phone from resting again after every cycle. A wall
	// charger gives this many percent well within the default limits.offline.
	chargeMargin, heatMargin = 3, 3
)

// Strain says why a device must rest before another cycle, or "" if it need
// not. A floor of zero is none.
func Strain(v event.Vitals, floor int) string {
	switch {
	case flat(v, floor):
		return fmt.Sprintf("the battery is at %.0f%%, and its floor is %d%%", *v.Percent, floor)
	case hot(v):
		return fmt.Sprintf("the battery is too hot, at %.1f °C", *v.Celsius)
	case throttled(v):
		return fmt.Sprintf("the device is too hot: its thermal status is %v", *v.Thermal)
	default:
		return ""
	}
}

// Rested reports whether a device has recovered, with a margin, from the strain
// that it was under. What cannot be read has not recovered.
func Rested(strained, now event.Vitals, floor int) bool {
	return Strain(now, floor) == "" &&
		(!flat(strained, floor) || now.Percent != nil && *now.Percent >= float64(min(floor+chargeMargin, 100))) &&
		(!hot(strained) || now.Celsius != nil && *now.Celsius <= tooHot-heatMargin) &&
		(!throttled(strained) || now.Thermal != nil && *now.Thermal < event.Severe-1)
}

func flat(v event.Vitals, floor int) bool {
	return floor > 0 && v.Percent != nil && *v.Percent <= float64(floor)
}

func hot(v event.Vitals) bool { return v.Celsius != nil && *v.Celsius >= tooHot }

func throttled(v event.Vitals) bool { return v.Thermal != nil && *v.Thermal >= event.Severe }
