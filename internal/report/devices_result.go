package report

import (
	"time"

	"midwatch/internal/event"
)

// sharedJSON is what result.json has only for a run on several devices.
type sharedJSON struct {
	Sharing   event.Sharing `json:"sharing,omitempty"`
	Devices   []deviceJSON  `json:"devices,omitzero"`
	Uncounted []cycleJSON   `json:"uncounted,omitzero"`
	Notes     []noteJSON    `json:"notes,omitzero"`
}

type deviceJSON struct {
	Key       string      `json:"key"`
	Device    string      `json:"device"`
	Name      string      `json:"name"`
	Dir       string      `json:"dir"`
	State     deviceState `json:"state"`
	Why       string      `json:"why"`
	Cycles    int         `json:"cycles"`
	Uncounted int         `json:"uncounted"`
	Verdicts  event.Tally `json:"verdicts"`
	Vitals    vitalsJSON  `json:"vitals"`
}

type noteJSON struct {
	Kind   event.NoteKind `json:"kind"`
	At     time.Time      `json:"at"`
	Device string         `json:"device"`
	Cycle  int            `json:"cycle"`
	Detail string         `json:"detail"`
}

func newSharedJSON(run event.Run) sharedJSON {
	if !run.Shared() {
		return sharedJSON{}
	}
	return sharedJSON{
		Sharing: run.Plan.Sharing,
		Devices: each(devicesOf(run), func(d *device) deviceJSON {
			verdicts := event.Tally{}
			for _, v := range event.Verdicts() {
				verdicts[v] = d.Tally[v]
			}
			return deviceJSON{d.Key, d.Lane.Device, d.Lane.DeviceName, event.LaneDir(d.Key), d.State, d.Why, d.Counted, d.Uncounted, verdicts, newVitalsJSON(d.Lane)}
		}),
		Uncounted: each(run.Uncounted, func(c event.Cycle) cycleJSON {
			j := newCycleJSON(run, c)
			j.Why = whyUncounted(run, c)
			return j
		}),
		Notes: each(run.Notes, func(n event.Note) noteJSON { return noteJSON(n) }),
	}
}
