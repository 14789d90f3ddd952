package report

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// A deviceState is how a device's share of a run ended.
type deviceState string

const (
	finished   deviceState = "finished"
	unused     deviceState = "unused" // it got no cycle
	unfinished deviceState = "unfinished"
	stopped    deviceState = "stopped"
	lost       deviceState = "lost"
	setAside   deviceState = "set_aside"
	neverBegan deviceState = "could_not_begin"
)

// A device is one device's share of a run on several.
type device struct {
	Key                string
	Lane               event.Run // empty if it never began
	State              deviceState
	Why                string
	Counted, Uncounted int         // attempts
	Tally              event.Tally // of all its attempts
}

// rejoined is the end of the key that a lab gives a device that comes back to a run.
var rejoined = regexp.MustCompile(`\.\d+$`)

// devicesOf lists, by key, each device that has a lane or is named in a note.
func devicesOf(run event.Run) []*device {
	index := map[string]*device{}
	at := func(key string) *device {
		if index[key] == nil {
			index[key] = &device{Key: key, State: unused, Tally: event.Tally{}}
		}
		return index[key]
	}
	for _, lane := range run.Lanes {
		d := at(lane.Key())
		switch d.Lane, d.Tally = lane, lane.Tally(); {
		case lane.End != nil && lane.End.Cut != "":
			d.State, d.Why = stopped, lane.End.Cut
		case lane.End == nil && (run.End == nil || slices.ContainsFunc(lane.Cycles, func(c event.Cycle) bool { return c.Unfinished })):
			d.State = unfinished
		case len(lane.Cycles) > 0:
			d.State = finished
		}
	}
	for _, c := range run.Cycles {
		at(c.Device).Counted++
	}
	for _, c := range run.Uncounted {
		at(c.Device).Uncounted++
	}
	for _, n := range run.Notes {
		d := at(n.Device)
		// A device may have come back since, in a lab or in a resumed run.
		if slices.ContainsFunc(d.Lane.Cycles, func(c event.Cycle) bool { return c.Whole() && c.Started.After(n.At) && !n.At.IsZero() }) {
			if n.Kind == event.WorkerLost && d.State == finished {
				d.Why = "its worker was lost for a time, and came back"
			}
			continue
		}
		state := map[event.NoteKind]deviceState{event.SetAside: setAside, event.CouldNotBegin: neverBegan, event.WorkerLost: lost}[n.Kind]
		if state != "" && (state != lost || d.State != setAside) {
			d.State, d.Why = state, n.Detail
		}
	}
	delete(index, "")
	for key, d := range index {
		if first := index[rejoined.ReplaceAllString(key, "")]; d.State == finished && d.Why == "" && first != nil && (first.State == lost || first.State == stopped) {
			d.Why = "this is " + first.Key + ", after it joined the run again"
		}
	}
	return each(slices.Sorted(maps.Keys(index)), func(key string) *device { return index[key] })
}

// Name is the key, after what the suite calls the device.
func (d *device) Name() string {
	if strings.Contains(d.Key, d.Lane.DeviceName) {
		return d.Key
	}
	return d.Lane.DeviceName + " (" + d.Key + ")"
}

// Out reports whether the device dropped out, and needs a person.
func (d *device) Out() bool { return d.State == setAside || d.State == neverBegan || d.State == lost }

// Troubled reports whether anything went wrong on the device.
func (d *device) Troubled() bool {
	return d.Out() || d.Tally[event.Fail]+d.Tally[event.Blocked]+len(d.Lane.Crashes)+d.Uncounted > 0
}

// Standing is the state in words.
func (d *device) Standing() string { return strings.ReplaceAll(string(d.State), "_", " ") }

// Count counts its results that have a verdict.
func (d *device) Count(v event.Verdict) int { return d.Tally[v] }

// troubledFirst puts the devices that dropped out first, and then those with trouble.
func troubledFirst(devices []*device) []*device {
	out, in := split(devices, (*device).Out)
	troubled, calm := split(in, (*device).Troubled)
	return slices.Concat(out, troubled, calm)
}

// deviceNames gives the name of each key.
type deviceNames map[string]string

func namesOf(devices []*device) deviceNames {
	names := deviceNames{}
	for _, d := range devices {
		names[d.Key] = d.Name()
	}
	return names
}

func (n deviceNames) one(key string) string     { return cmp.Or(n[key], key) }
func (n deviceNames) some(keys []string) string { return prose.Some(each(keys, n.one)) }

// deviceLabel is the device, after its name if the suite gives it one.
func deviceLabel(run event.RunStarted) string {
	if run.DeviceName == "" {
		return run.Device
	}
	return run.DeviceName + ", " + run.Device
}

func (p *page) DeviceLabel() string { return runsOn(p.Run) }

// runsOn names a run's device, or counts its devices.
func runsOn(run event.Run) string {
	if !run.Shared() {
		return deviceLabel(run.RunStarted)
	}
	return prose.Count(len(devicesOf(run)), "device", "devices")
}

// ofCycles is as in "3 of 300 cycles". The parts of a split cycle are no repetitions.
func ofCycles(run event.Run, n int) string {
	if run.Plan.Sharing == event.SplitChains {
		return fmt.Sprintf("%d of 1 cycle", min(n, 1))
	}
	return fmt.Sprintf("%d of %s", n, prose.Count(len(run.Cycles), "cycle", "cycles"))
}

// onDevice is as in " on pixel", and empty in a run on one device.
func onDevice(key string) string {
	if key == "" {
		return ""
	}
	return " on " + prose.Plain(key)
}

// laneOf is the lane that has the key, or else the run itself.
func laneOf(run event.Run, key string) event.Run {
	if i := slices.IndexFunc(run.Lanes, func(lane event.Run) bool { return lane.Key() == key }); i >= 0 {
		return run.Lanes[i]
	}
	return run
}

// noteSentence tells a whole note.
func noteSentence(n event.Note) string {
	text := cmp.Or(map[event.NoteKind]string{
		event.SetAside: "Set aside", event.CouldNotBegin: "Could not begin", event.WorkerLost: "Worker lost", event.LeaseLost: "Lease lost",
		event.HubAway: "Hub away", event.GivenUp: "Given up", event.EventsLost: "Events lost",
	}[n.Kind], string(n.Kind))
	about := n.Device
	if n.Cycle > 0 {
		about = fmt.Sprintf("cycle %d%s", n.Cycle, onDevice(n.Device))
	}
	if about != "" {
		text += " (" + about + ")"
	}
	if n.Detail != "" {
		text += ": " + prose.Clip(n.Detail, longestText)
	}
	return prose.Sentence(text)
}

// failsOf lists a cycle's FAILs.
func failsOf(c event.Cycle) []event.Result {
	fails, _ := split(c.Results, func(r event.Result) bool { return r.Verdict() == event.Fail })
	return fails
}

// whyUncounted says why an attempt does not count, and which does.
func whyUncounted(run event.Run, c event.Cycle) string {
	why := "it came second"
	switch {
	case c.Unfinished && c.OpenCase != "":
		why = "it broke off in " + c.OpenCase
	case c.Unfinished:
		why = "it broke off"
	case c.Abandoned:
		why = "it was abandoned"
	case !c.Whole():
		why = "it was stopped"
	case slices.ContainsFunc(run.Notes, func(n event.Note) bool { return n.Kind == event.LeaseLost && n.Device == c.Device && n.Cycle == c.N }):
		why = "its worker was silent for too long, so the cycle was played again"
	}
	if counted, found := run.Cycle(c.N); found {
		return why + "; the attempt" + onDevice(counted.Device) + " counts"
	}
	return why + "; no attempt counts"
}
