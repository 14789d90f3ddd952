package android

import (
	"errors"
	"strconv"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/lazy"
)

// parseBattery reads `dumpsys battery`. Vendors put blocks of their own on both
// sides of Android's, with some of the same keys.
func parseBattery(dump string, v *event.Vitals) error {
	_, dump, _ = strings.Cut(dump, "Current Battery Service state:")
	values := keyed(dump)
	number := func(key string) (float64, bool) {
		n, err := strconv.Atoi(values[key])
		return float64(n), err == nil
	}
	level, ok := number("level")
	scale, _ := number("scale")
	switch {
	case strings.Contains(dump, "UPDATES STOPPED"):
		return errors.New("its values are frozen or faked (run `adb shell dumpsys battery reset`)")
	case values["present"] == "false":
		return errors.New("the device has none")
	case !ok || scale <= 0 || level < 0 || level > scale:
		return errors.New("`dumpsys battery` gave no level")
	}
	v.Percent = new(100 * level / scale)

	// The counter's unit shows in the capacity that it implies.
	counter, _ := number("Charge counter")
	for _, perMAh := range []float64{1, 1000} {
		if capacity := counter / perMAh * scale / level; 1000 <= capacity && capacity <= 20000 {
			v.MAh = new(counter / perMAh)
		}
	}
	for _, source := range []string{"AC", "USB", "Wireless", "Dock"} {
		if on, err := strconv.ParseBool(values[source+" powered"]); err == nil && (on || v.Plugged == nil) {
			v.Plugged = &on
		}
	}
	states := map[string]event.Charging{"2": event.Charges, "3": event.Discharges, "4": event.Idles, "5": event.Full}
	if state, known := states[values["status"]]; known {
		v.Charging = &state
	}
	// A missing sensor reads 0, or something that no battery survives.
	if tenths, _ := number("temperature"); tenths != 0 && -400 < tenths && tenths < 1000 {
		v.Celsius = new(tenths / 10)
	}
	return nil
}

var batterySensor = lazy.Regexp(`mValue=(-?\d+\.\d+), mType=2,`)

// parseThermal reads `dumpsys thermalservice`, and takes the battery's
// temperature from it if there is none yet.
func parseThermal(dump string, v *event.Vitals) error {
	values := keyed(dump)
	status, err := strconv.Atoi(values["Thermal Status"])
	switch {
	case values["IsStatusOverride"] == "true":
		return errors.New("it is faked (run `adb shell cmd thermalservice reset`)")
	case values["HAL Ready"] == "false":
		return errors.New("the phone's thermal service has no sensors")
	case err != nil || status < 0 || status > int(event.Shutdown):
		return errors.New("`dumpsys thermalservice` gave none")
	}
	v.Thermal = new(event.Thermal(status))
	_, current, _ := strings.Cut(dump, "Current temperatures from HAL:") // the cached ones before them can be far out
	if m := batterySensor().FindStringSubmatch(current); m != nil && v.Celsius == nil {
		if degrees, _ := strconv.ParseFloat(m[1], 64); degrees != 0 && -40 < degrees && degrees < 100 {
			v.Celsius = &degrees
		}
	}
	return nil
}

var totalRow = lazy.Regexp(`(?m)^ *TOTAL +(\d{1,12}) `)

// parseMemory reads `dumpsys meminfo`: the proportional set size, of each process that it lists.
func parseMemory(dump string, v *event.Vitals) error {
	var kB int64
	for _, row := range totalRow().FindAllStringSubmatch(dump, -1) {
		n, _ := strconv.ParseInt(row[1], 10, 64)
		kB += n
	}
	switch {
	case kB > 0:
		v.Memory = new(kB << 10)
		return nil
	case strings.Contains(dump, "No process found"):
		return errors.New("its process had ended")
	default:
		return errors.New("`dumpsys meminfo` gave no total")
	}
}

// spaceRow goes by the columns from the right, since a long name can have a line to itself.
var spaceRow = lazy.Regexp(`(?s)(?:1K|1024)-blocks.*?\s(\d{1,15}) +\d+% +/`)

// parseStorage reads `df -k` of one path.
func parseStorage(table string, v *event.Vitals) error {
	row := spaceRow().FindStringSubmatch(table)
	if row == nil {
		return errors.New("`df` gave no figure")
	}
	kB, _ := strconv.ParseInt(row[1], 10, 64)
	v.Storage = new(kB << 10)
	return nil
}
