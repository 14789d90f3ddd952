// Package outlook applies the forecast to a suite: its plan, its history, and the
// watch on a run.
package outlook

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/forecast"
	"midwatch/internal/report"
	"midwatch/internal/runner"
	"midwatch/internal/suite"
)

// mostNotices keeps a night on which everything is slow from burying its report.
const mostNotices = 5

// noteTime bounds the recording of a notice.
const noteTime = time.Minute

// An outlook stands in front of a run's sink, and holds the run to its forecast.
// Nothing that goes wrong in it reaches the runner.
type outlook struct {
	sink     runner.Sink
	progress *report.Progress
	warn     func(error)
	plan     event.Plan
	parts    []forecast.Planned
	clock    partClock

	mu    sync.Mutex  // between the runner and the timer
	timer *time.Timer // set while a step runs
	next  int         // in the written steps of the case under way
	deaf  bool        // the sink has failed, so no step's end will be told

	forecast forecast.Forecast
	guessed  bool            // the forecast rests on no history, so nothing is abnormal yet
	watch    *forecast.Watch // nil until the first cycle begins
	told     []event.Abnormal

	cycle  int
	nth    int           // among this device's cycles, whose numbers may have gaps
	began  time.Time     // when this cycle did
	played int           // cycles since the run began or was resumed
	took   time.Duration // all of them
}

// Follow forecasts a run from its history, and puts the watch on it in front of its sink.
func Follow(ctx context.Context, c *runner.Config, history []forecast.Run, progress *report.Progress, warn func(error)) {
	o := &outlook{sink: c.Sink, progress: progress, warn: warn, plan: c.Plan, parts: Plan(c.Suite, c.Platform, c.Cases), clock: newPartClock(casePlans(c.Suite, c.Platform, c.Cases))}
	if len(o.parts) == 0 {
		return
	}
	o.forecast, o.guessed = forecast.Predict(history, o.parts), len(history) == 0
	if c.Resumed != nil {
		o.told, o.nth = c.Resumed.Abnormal, len(c.Resumed.Cycles)
	}
	c.Sink, c.Stepping = o, func(caseID string, step suite.Step) { o.stepping(ctx, caseID, step) }
}

// stepping keeps an eye on a step while it runs, so that a hang is told before it ends.
func (o *outlook) stepping(ctx context.Context, caseID string, step suite.Step) {
	o.mu.Lock()
	defer o.mu.Unlock()
	p := o.clock.cases[caseID]
	if o.deaf || !p.isWritten(o.next, step.Verb, step.Position.String()) {
		return
	}
	part, began := p.steps[o.next].Part, time.Now()
	o.next++
	o.stopTimer()
	var timer *time.Timer
	timer = time.AfterFunc(time.Second, func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		if o.timer == timer {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), noteTime)
			defer cancel()
			o.watch.Running(forecast.Timing{Part: part, Seconds: time.Since(began).Seconds()})
			o.check(ctx)
			timer.Reset(time.Second)
		}
	})
	o.timer = timer
}

func (o *outlook) stopTimer() {
	if o.timer != nil {
		o.timer.Stop()
		o.timer = nil
	}
}

func (o *outlook) Append(ctx context.Context, e event.Event) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	now := time.Now()
	if err := o.sink.Append(ctx, e); err != nil {
		o.deaf = true
		o.stopTimer()
		return err
	}
	switch e := e.(type) {
	case event.CycleStarted:
		o.cycle, o.nth, o.began = e.Cycle, o.nth+1, now
		o.clock.begin(now)
		if o.watch == nil {
			left := o.planAfter(o.nth - 1)
			o.watch = forecast.NewWatch(o.forecast, left.Cycles)
			o.progress.Forecast(Line(o.forecast, left, now))
		}
		o.progress.Expect(o.finish(now), !o.guessed)
	case event.CaseEnded:
		o.next = 0
		o.stopTimer()
		o.done(o.clock.caseEnded(e.Result, now))
		o.progress.Expect(o.finish(now), false)
		o.check(ctx)
	case event.CycleEnded:
		o.endCycle(ctx, e, now)
	}
	return nil
}

// planAfter is what is left of the plan after so many cycles.
func (o *outlook) planAfter(cycles int) event.Plan {
	return event.Plan{Cycles: max(o.plan.Cycles-cycles, 0), Until: o.plan.Until}
}

func (o *outlook) done(timings []forecast.Timing) {
	for _, t := range timings {
		o.watch.Done(t)
	}
}

func (o *outlook) endCycle(ctx context.Context, e event.CycleEnded, now time.Time) {
	o.done(o.clock.cycleEnded(now))
	o.watch.EndCycle(e.Took.Seconds())
	o.played, o.took = o.played+1, o.took+e.Took
	o.check(ctx)
	if e.Abandoned {
		return
	}
	var timed event.Timed
	for _, t := range o.clock.timings {
		timed.Parts = append(timed.Parts, event.PartTime{Key: t.Key, Verb: t.Verb, Took: inSeconds(t.Seconds)})
	}
	o.note(ctx, timed)
	if o.guessed {
		o.forecast, o.guessed = forecast.Predict([]forecast.Run{{Timings: o.clock.timings}}, o.parts), false
		o.watch = forecast.NewWatch(o.forecast, o.planAfter(o.nth).Cycles)
	}
}

// finish returns when the run should end. The cycle that is under way at Until is played out.
func (o *outlook) finish(now time.Time) time.Time {
	counted := now.Add(inSeconds(o.watch.Remaining()))
	if o.plan.Until.IsZero() || o.plan.Cycles > 0 && counted.Before(o.plan.Until) {
		return counted
	}
	length := o.forecast.Seconds
	if o.played > 0 {
		length = o.took.Seconds() / float64(o.played)
	}
	return event.Later(now, o.began.Add(inSeconds(length*float64(CyclesThatFit(length, o.planAfter(o.nth-1), o.began)))))
}

// check tells that the run is abnormal, unless the chief cause has been named before.
func (o *outlook) check(ctx context.Context) {
	why, culprits := o.watch.Abnormal()
	if o.guessed || why == "" || len(o.told) >= mostNotices {
		return
	}
	if slices.ContainsFunc(o.told, func(a event.Abnormal) bool { return len(culprits) == 0 || slices.Contains(a.Steps, culprits[0].Key) }) {
		return
	}
	notice := event.Abnormal{Cycle: o.cycle, Why: strings.TrimSuffix(why, ".")}
	for _, t := range culprits {
		notice.Steps = append(notice.Steps, t.Key)
	}
	o.told = append(o.told, notice)
	o.note(ctx, notice)
}

func (o *outlook) note(ctx context.Context, e event.Event) {
	if err := o.sink.Append(ctx, e); err != nil {
		o.warn(fmt.Errorf("the forecast was not kept up: %w", err))
	}
}
