package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/pause"
	"midwatch/internal/verdict"
)

const (
	// lastSample bounds a reading after an interrupt, while a person waits.
	lastSample = 2 * time.Second
	// restLooks is how many readings a rest that runs its whole length takes.
	restLooks = 20
)

// sample records the device's vitals, if it gives any.
func (r *runner) sample(ctx context.Context, moment event.Moment, cycle int) {
	meter, ok := r.Rig.Device.(device.Meter)
	if !ok {
		return
	}
	limit := choreTime
	if ctx.Err() != nil {
		ctx, limit = context.WithoutCancel(ctx), lastSample
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	r.vitals = meter.Vitals(ctx)
	for i, why := range r.vitals.Missed {
		r.vitals.Missed[i] = r.Suite.Secrets.Mask(why)
	}
	r.emit(ctx, event.Sample{Moment: moment, Cycle: cycle, At: r.Now(), Vitals: r.vitals})
}

// rest pauses, with the game stopped, if the last reading found the device flat
// or hot. It reports whether cycles may go on, and if not, why the run is cut
// short: that is empty if it has reached its planned end.
func (r *runner) rest(ctx context.Context, last *cycle) (fit bool, cut string) {
	strained, floor := r.vitals, r.gates.Battery.Floor
	why := verdict.Strain(strained, floor)
	if why == "" {
		return true, ""
	}
	if r.spent() {
		return false, ""
	}
	if last != nil {
		last.stop(ctx)
	}
	limit, due := r.Suite.Limits.Offline, false
	if left := r.Plan.Until.Sub(r.Now()); !r.Plan.Until.IsZero() && left <= limit {
		limit, due = left, true
	}
	r.emit(ctx, event.RestStarted{At: r.Now(), Why: why})
	for end := time.Now().Add(limit); !fit && !r.spent() && time.Now().Before(end); {
		if pause.Until(ctx, event.Earlier(end, time.Now().Add(r.Suite.Limits.Offline/restLooks))) != nil {
			break
		}
		r.keepLink(ctx, end)
		r.sample(ctx, event.Resting, 0)
		fit = verdict.Rested(strained, r.vitals, floor)
	}
	r.emit(ctx, event.RestEnded{At: r.Now(), Recovered: fit})
	switch {
	case ctx.Err() != nil:
		return false, Interrupted
	case fit, r.spent(), due && last != nil:
		return fit, ""
	case due:
		return false, "its time ran out in a pause, because " + why
	default:
		return false, fmt.Sprintf("%s, and a pause of %v (limits.offline) did not mend that", why, limit)
	}
}

func (r *runner) spent() bool {
	select {
	case <-r.Spent:
		return true
	default:
		return false
	}
}

// keepLink gets back a device that was lost during a rest, which would
// otherwise never be seen to recover.
func (r *runner) keepLink(ctx context.Context, until time.Time) {
	ctx, cancel := context.WithDeadline(ctx, until)
	defer cancel()
	if errors.Is(r.Rig.Check(ctx), device.ErrLost) {
		_ = r.Rig.Repair(ctx) // the next reading names a failure
	}
}
