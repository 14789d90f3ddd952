package event

import "time"

// Vitals are one reading of a device's health. What is nil was not measured.
type Vitals struct {
	Percent  *float64 // the battery's level
	MAh      *float64 // the charge that it holds
	Plugged  *bool
	Charging *Charging
	Celsius  *float64 // the battery's temperature
	Thermal  *Thermal
	Memory   *int64 // bytes that the game uses
	Storage  *int64 // bytes free where the game keeps its data

	// Missed says, for each reading that the device should give and did not, which and why.
	Missed []string
}

// Charging is what a battery says that it is doing.
type Charging string

// The states of a battery.
const (
	Charges    Charging = "charging"
	Discharges Charging = "discharging"
	Idles      Charging = "not_charging"
	Full       Charging = "full"
)

// Thermal is how far a device has slowed itself to keep cool, from 0 to [Shutdown].
type Thermal int

// The thermal states that rules name.
const (
	Severe   Thermal = 3 // the first at which a player would notice
	Shutdown Thermal = 6
)

func (t Thermal) String() string {
	return [...]string{"none", "light", "moderate", "severe", "critical", "emergency", "shutdown"}[t]
}

// A Moment is the point of a run at which vitals are read.
type Moment string

// The moments.
const (
	RunStart   Moment = "run_start" // also when a run is resumed
	CycleStart Moment = "cycle_start"
	CycleEnd   Moment = "cycle_end"
	Resting    Moment = "rest" // during a pause for the battery or for heat
	RunEnd     Moment = "run_end"
)

// A Sample is the vitals at one moment of a run.
type Sample struct {
	Moment Moment
	Cycle  int // zero outside a cycle
	At     time.Time
	Vitals
}

// A Rest is a pause between cycles, for the device to charge or to cool.
type Rest struct {
	From, Until time.Time
	Why         string
	Recovered   bool
}

// RestStarted opens a [Rest].
type RestStarted struct {
	At  time.Time
	Why string
}

// RestEnded closes it.
type RestEnded struct {
	At        time.Time
	Recovered bool
}

// A BatteryGate is the condition that the battery lasts.
type BatteryGate struct {
	Floor int  // in percent; zero means that there is no gate
	Asked bool // by the suite, so that it must be measured
}

func (Sample) event()      {}
func (RestStarted) event() {}
func (RestEnded) event()   {}
