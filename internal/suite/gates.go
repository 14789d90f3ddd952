package suite

import (
	"math"
	"slices"

	"midwatch/internal/event"
)

// defaultFloor is in percent. Below it, phones begin to save power.
const defaultFloor = 20

// Gates are conditions on the run as a whole.
type Gates struct {
	Passes   int                // the fewest PASS that a cycle may have
	Battery  *event.BatteryGate // nil leaves it to the platform
	Frames   []event.FrameBound
	Load     []event.LoadBound
	Growth   int64    // of the game's memory, in bytes; zero if unbounded
	FailRate *float64 // in percent; nil if there is no gate
}

// GatesOn returns the gates of a run on the named platform.
func (s *Suite) GatesOn(platform string) event.Gates {
	gates := event.Gates{Passes: s.Gates.Passes, Frames: s.Gates.Frames, Load: s.Gates.Load, FailRate: s.Gates.FailRate}
	if s.Gates.Growth > 0 {
		gates.Memory = event.MemoryGate{Growth: s.Gates.Growth, Kept: s.Keep}
	}
	if s.Gates.Battery != nil {
		gates.Battery = *s.Gates.Battery
	} else if slices.ContainsFunc(s.Platforms, func(p Platform) bool { return p.Name == platform && p.Android != nil }) {
		gates.Battery.Floor = defaultFloor
	}
	return gates
}

func (l *loader) gates(n *node) {
	l.fields(n, "gates",
		field{"passes", optional, into(&l.suite.Gates.Passes, l.between(0, math.MaxInt))},
		field{"fail_rate", optional, into(&l.suite.Gates.FailRate, l.percent)},
		field{"battery", optional, into(&l.suite.Gates.Battery, l.batteryGate)},
		field{"frames", optional, into(&l.suite.Gates.Frames, l.frameBounds)},
		field{"load", optional, into(&l.suite.Gates.Load, l.loadBounds)},
		field{"memory", optional, func(n *node) {
			l.fields(n, "the memory gate", field{"growth", required, into(&l.suite.Gates.Growth, l.bytes)})
		}},
	)
}

func (l *loader) batteryGate(n *node) *event.BatteryGate {
	gate := &event.BatteryGate{Floor: defaultFloor, Asked: true}
	if n.kind == mappingNode {
		l.fields(n, "the battery gate", field{"floor", optional, into(&gate.Floor, l.between(1, 99))})
	} else if on, _ := parsed(l, n, "a floor, true or false", "Write `battery: {floor: 20}`, or `battery: false` to turn the gate off.", parseBool); !on {
		return &event.BatteryGate{}
	}
	return gate
}
