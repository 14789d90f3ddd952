package rig

import (
	"midwatch/internal/bridge"
	"midwatch/internal/device"
	"midwatch/internal/event"
)

// attach adds the platform's bridge, if it has one.
func (r *Rig) attach(scratch string) {
	c := r.platform.Companion
	switch {
	case c == nil:
		r.Locator, _ = r.Device.(device.Locator)
		return
	case c.Poco:
		r.companion = bridge.Beside(r.Device, bridge.ByPoco(r.Device, c.Port))
	case c.Port != 0:
		r.companion = bridge.Beside(r.Device, bridge.ByPort(r.Device, c.Port))
	default:
		r.companion = bridge.Beside(r.Device, bridge.ByFolder(scratch))
	}
	r.Locator = r.companion
}

// Dumps reports whether each question about widgets has the game list them all.
func (r *Rig) Dumps() bool { return r.companion != nil && r.platform.Companion.Poco }

// ability returns the bridge if it has the ability, or else the device if that has.
func ability[A any](r *Rig) (A, bool) {
	if a, ok := r.Locator.(A); ok {
		return a, true
	}
	a, ok := r.Device.(A)
	return a, ok
}

// Prober returns what tells whether the game runs its loop, or nil.
func (r *Rig) Prober() device.Prober {
	prober, _ := ability[device.Prober](r)
	return prober
}

// FrameTimer returns what tells the game's frame times, if anything does.
func (r *Rig) FrameTimer() (device.FrameTimer, bool) { return ability[device.FrameTimer](r) }

// Traffic returns the bridge's round trips since it was last called.
func (r *Rig) Traffic() event.Traffic {
	if meter, ok := ability[interface{ Traffic() event.Traffic }](r); ok {
		return meter.Traffic()
	}
	return event.Traffic{}
}
