package runner

import (
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
)

// mostTraces of one case and reason are kept in the record. The files of the rest stay on the disk.
const mostTraces = 3

// trace returns what led up to the open incident, unless the record has enough of its kind.
func (c *cycle) trace(r event.Result) *event.Trace {
	kind := event.Failure{Case: r.Case, Reason: r.Reason}
	if c.atlas.traced[kind]++; c.atlas.traced[kind] > mostTraces {
		return nil
	}
	trace := &event.Trace{Log: c.Evidence.LastLines()}
	if c.incident.Case == r.Case {
		trace.Film = c.incident.Film
	}
	return trace
}

// logResolution is how late a line may be timed.
func (r *runner) logResolution() time.Duration {
	worst := time.Millisecond // that of a terminal, which wakes its reader
	for _, log := range r.Rig.Logs {
		if polled, ok := log.(device.Polled); ok {
			worst = max(worst, polled.Resolution())
		}
	}
	return worst
}
