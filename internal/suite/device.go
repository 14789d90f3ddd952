package suite

import (
	"fmt"
	"maps"
	"slices"
)

// A Device is an entry under `devices`.
type Device struct {
	Position Position
	Key      string // a phone's serial, or the name of a device on this host
	Name     string
	set      map[string]string
}

// DeviceEnv returns the variables of the suite's device, as NAME=value.
func (s *Suite) DeviceEnv() (env []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Device.set)) {
		value, _ := s.written.lookup(name)
		env = append(env, name+"="+value)
	}
	return env
}

// CountAs gives a device's suite the hash and the fingerprints of the same suite
// loaded for no device, so that nights and calibration hold across devices.
func (s *Suite) CountAs(general *Suite) { s.Hash, s.written.general = general.Hash, general }

// Lists reports whether a device has an entry.
func (s *Suite) Lists(key string) bool {
	return slices.ContainsFunc(s.Devices, func(d Device) bool { return d.Key == key })
}

// lookup gives a variable's value: from the caller, else the device, else the environment.
func (o Options) lookup(s *Suite, name string) (value string, set bool) {
	if o.Lookup != nil {
		value, set = o.Lookup(name)
	}
	if !set {
		value, set = s.Device.set[name]
	}
	if !set && o.Environment != nil {
		value, set = o.Environment(name)
	}
	for i := 0; !set && o.Device == "" && i < len(s.Devices); i++ {
		value, set = s.Devices[i].set[name]
	}
	return value, set
}

func (l *loader) devices(n *node) {
	var all []Device
	chosen := l.suite.Device
	for _, e := range l.named(n, "SERIAL: {name: Pixel 7, set: {ACCOUNT: qa1}}") {
		d := Device{Position: e.key.Position, Key: e.key.text, set: map[string]string{}}
		l.fields(e.value, "a device",
			field{"name", optional, into(&d.Name, l.label)},
			field{"set", optional, func(n *node) { l.deviceValues(n, d) }},
		)
		if all = append(all, d); d.Key == chosen.Key {
			chosen = d
		}
	}
	l.suite.Devices, l.suite.Device = all, chosen
}

func (l *loader) deviceValues(n *node, d Device) {
	for _, e := range l.named(n, "ACCOUNT: qa1") {
		if !wholeVariable.MatchString(e.key.text) && l.probe == nil {
			l.mismatch(e.key, "a variable's name", "Write it with letters, digits and _.")
		}
		if d.Key == l.suite.Device.Key || l.probe != nil {
			d.set[e.key.text], _ = l.text(e.value)
			continue
		}
		// What another device takes from outside need not be set here.
		d.set[e.key.text] = variableUse.ReplaceAllStringFunc(e.value.text, func(use string) string {
			if value, set := l.lookup(use[2 : len(use)-1]); set {
				return value
			}
			return use
		})
	}
}

// hideOnDevices masks a secret's value on every device: a problem may quote any of their lines.
func (l *loader) hideOnDevices(name string) {
	for _, d := range l.suite.Devices {
		if value := d.set[name]; value != "" {
			l.hide(value)
		}
	}
}

// unsetRemedy says how to give a variable a value.
func (l *loader) unsetRemedy(name string) string {
	remedy := fmt.Sprintf("Pass --set %s=VALUE, or set %[1]s in the environment.", name)
	if key := l.suite.Device.Key; key != "" && len(l.suite.Devices) > 0 {
		remedy += fmt.Sprintf(" Or give the device %q a value for it under `devices`.", key)
	}
	return remedy
}

// twins warns of devices whose values are all the same.
func (s *Suite) twins(warnings problemSet) {
	for i, d := range s.Devices {
		if first := slices.IndexFunc(s.Devices[:i], func(e Device) bool { return maps.Equal(d.set, e.set) }); first >= 0 && len(d.set) > 0 {
			warnings.add(d.Position, fmt.Sprintf("the devices %q and %q have the same values", s.Devices[first].Key, d.Key),
				"Give each its own account, or one may log the other out.")
		}
	}
}
