package doctor

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/verdict"
)

const (
	// warmBattery, in degrees Celsius, is where phones begin to charge more slowly.
	warmBattery = 40
	// lowStorage is where Android warns, and begins to refuse installs.
	lowStorage = 500e6
)

// vitals grades the readings that there are. Those at which a run would pause get the grade grave.
func (fs *Findings) vitals(v event.Vitals, floor int, grave device.Grade) {
	if v.Percent != nil {
		if strain := verdict.Strain(event.Vitals{Percent: v.Percent}, floor); strain != "" {
			fs.add("battery", grave, strain, "Charge the device first.")
		} else {
			fs.ok("battery", "%.0f%%", *v.Percent)
		}
	}
	switch {
	case v.Plugged == nil:
	case !*v.Plugged:
		fs.add("charging", device.Warning, "not plugged in", "Plug it in: on its battery it may not last the night, nor keep its screen on.")
	case v.Charging != nil && *v.Charging == event.Discharges:
		fs.add("charging", device.Warning, "plugged in, but discharging", "Use a port or a powered hub that gives more current.")
	case v.Charging != nil && *v.Charging == event.Idles:
		fs.ok("charging", "plugged in and not charging, as at a charge cap")
	case v.Charging != nil:
		fs.ok("charging", "plugged in and %s", *v.Charging)
	default:
		fs.ok("charging", "plugged in")
	}
	fs.heat(v, grave)
	if v.Storage != nil {
		if seen := free(*v.Storage); *v.Storage < lowStorage {
			fs.add("device storage", device.Warning, seen, "Make room: the game may fail to save, or to write its log.")
		} else {
			fs.ok("device storage", "%s", seen)
		}
	}
	for _, missed := range v.Missed {
		fs.add("vitals", device.Unchecked, missed, "")
	}
}

func (fs *Findings) heat(v event.Vitals, grave device.Grade) {
	var seen string
	switch {
	case v.Celsius != nil && v.Thermal != nil:
		seen = fmt.Sprintf("battery at %.1f °C, thermal status %s", *v.Celsius, *v.Thermal)
	case v.Celsius != nil:
		seen = fmt.Sprintf("battery at %.1f °C", *v.Celsius)
	case v.Thermal != nil:
		seen = fmt.Sprintf("thermal status %s", *v.Thermal)
	default:
		return
	}
	const remedy = "Take off its case, dim its screen, or point a fan at it."
	switch {
	case verdict.Strain(v, 0) != "":
		fs.add("heat", grave, seen+", at which a run pauses", remedy)
	case v.Celsius != nil && *v.Celsius >= warmBattery:
		fs.add("heat", device.Warning, seen, remedy)
	default:
		fs.ok("heat", "%s", seen)
	}
}

func free(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) + " free" }
