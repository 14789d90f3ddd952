package doctor

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/pause"
)

// period is about as many frames as any device remembers.
const period = 2 * time.Second

// Overhead is what being watched does to a game. A measure that could not be taken is nil.
type Overhead struct {
	Pairs      int     `json:"pairs"`
	Seconds    float64 `json:"period_seconds"`
	Confidence float64 `json:"confidence"`
	Looks      float64 `json:"looks_per_second"` // while watched
	FrameMean  *Change `json:"frame_mean_ms"`
	FrameP95   *Change `json:"frame_p95_ms"`
	CPU        *Change `json:"cpu_percent"` // of one core
}

// compare measures the overhead on the scene that is showing. The order within
// each pair is drawn by lot, so that a drift, as from heat, favours neither side.
func (t *trial) compare(ctx context.Context) {
	var mean, p95, cpu series
	var watching time.Duration
	looks := 0
	for range t.pairs {
		first := rand.N(2) == 0
		for _, watched := range []bool{first, !first} {
			frames, work := t.timeFrames(ctx), t.timeCPU(ctx)
			start := time.Now()
			if watched {
				n, err := t.look(ctx, start.Add(period))
				if err != nil {
					t.add("overhead", device.Unchecked, err.Error(), "")
					return
				}
				looks, watching = looks+n, watching+time.Since(start)
			} else if pause.Until(ctx, start.Add(period)) != nil {
				return
			}
			percent, err := work()
			cpu.add(watched, percent, err)
			average, slow, err := frames()
			mean.add(watched, average, err)
			p95.add(watched, slow, err)
		}
	}
	o := &Overhead{Pairs: t.pairs, Seconds: period.Seconds(), Confidence: confidence, Looks: hundredths(float64(looks) / watching.Seconds())}
	t.ok("overhead", "%d pairs of %v, watched at %.0f looks a second and unwatched", o.Pairs, period, o.Looks)
	o.FrameMean = t.change("mean frame time", " ms", mean)
	if o.FrameMean != nil {
		o.FrameP95 = t.change("p95 frame time", " ms", p95)
	}
	o.CPU = t.change("CPU", "% of a core", cpu)
	t.overhead = o
}

// look captures and searches as a run does while it waits for a target, and counts the looks.
func (t *trial) look(ctx context.Context, until time.Time) (looks int, err error) {
	target := firstTarget(t.Suite)
	for err == nil && time.Now().Before(until) {
		err = t.player.Await(ctx, func() bool {
			if looks++; target != nil && target.VisibleWith(t.Platform.Locates()) {
				t.player.Shows(ctx, target)
			}
			for _, popup := range t.Suite.Popups {
				t.player.Shows(ctx, popup.See)
			}
			return !time.Now().Before(until)
		})
	}
	return looks, err
}

var errUntold = errors.New("this back end cannot measure it")

// timeFrames returns a function that gives the mean and the 95th percentile, in
// milliseconds, of the frames since this call.
func (t *trial) timeFrames(ctx context.Context) func() (mean, p95 float64, err error) {
	var mark device.FrameMark
	read := func() (times []time.Duration, err error) {
		dev, ok := t.Rig.FrameTimer()
		if !ok {
			return nil, errUntold
		}
		ctx, cancel := context.WithTimeout(ctx, choreTime)
		defer cancel()
		times, mark, err = dev.FrameTimes(ctx, mark)
		return times, err
	}
	_, unread := read()
	return func() (mean, p95 float64, err error) {
		if unread != nil {
			return 0, 0, unread
		}
		times, err := read()
		if err != nil {
			return 0, 0, err
		} else if len(times) == 0 {
			return 0, 0, errors.New("the game drew no frame on this scene")
		}
		for _, took := range times {
			mean += 1000 * took.Seconds() / float64(len(times))
		}
		slices.Sort(times)
		return mean, 1000 * times[event.Rank(95, len(times))-1].Seconds(), nil
	}
}

// timeCPU returns a function that gives the percent of a core that the game has used since this call.
func (t *trial) timeCPU(ctx context.Context) func() (float64, error) {
	read := func() (time.Duration, error) {
		dev, ok := t.Rig.Device.(device.CPUTimer)
		if !ok {
			return 0, errUntold
		}
		ctx, cancel := context.WithTimeout(ctx, choreTime)
		defer cancel()
		return dev.CPUTime(ctx)
	}
	before, unread := read()
	start := time.Now()
	return func() (float64, error) {
		if unread != nil {
			return 0, unread
		}
		after, err := read()
		return 100 * float64(after-before) / float64(time.Since(start)), err
	}
}
