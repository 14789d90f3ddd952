package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/evidence"
	"midwatch/internal/fleet"
	"midwatch/internal/lab"
	"midwatch/internal/pause"
	"midwatch/internal/runner"
)

var errHung = errors.New("it was silent for longer than any of its limits allows")

// A lane is one device's share of one run: the runner's dealer, and its sink.
type lane struct {
	*worker
	post
	station *station
	shipper *shipper
	queue   *lab.Queue

	evidence *evidence.Locker
	patience time.Duration // for a hub that is away between cycles
	stopping func() bool   // the lane has been told to stop

	silence *time.Timer // fires if the lane hangs
	quiet   time.Duration
	hung    atomic.Bool

	lost      error // why an event could not be kept
	lease     lab.Lease
	cycle     event.Cycle // the latest
	attempted map[int]bool
	outages   int             // how many of the link's are told, or came before the lane
	forsaken  bool            // it ended because the hub stayed away
	started   bool            // the runner has begun
	end       *event.RunEnded // held back until the rig is closed, and the evidence whole
}

// play plays the lane, and returns why the device should take no more of the run, if it should not.
func (l *lane) play(ctx context.Context, plan fleet.Lane, unfit error) (aside string) {
	if unfit == nil {
		unfit = l.guard(ctx, plan)
	}
	stopped := ctx.Err() != nil
	ctx, cancel := fleet.Errand(ctx)
	defer cancel()
	note := event.Note{At: time.Now()}
	if !l.started && stopped {
		return ""
	} else if !l.started {
		note.Kind, note.Detail = event.CouldNotBegin, cmp.Or(unfit, l.lost, errHung).Error()
		l.warn(l.seal(ctx, note))
		return note.Detail
	}
	end := event.RunEnded{At: note.At, Cut: "its worker could not write its outbox"}
	if l.end != nil {
		end = *l.end
	} else if unfit != nil {
		end.Cut = unfit.Error()
	}
	switch {
	case l.lost != nil:
		note.Kind, note.Detail, aside = event.EventsLost, l.lost.Error(), l.lost.Error()
	case l.hung.Load():
		note.Kind, note.Detail, aside = event.SetAside, errHung.Error(), errHung.Error()
	case stopped && l.stopped.Load():
		note.Kind, note.Detail = event.WorkerLost, "the worker "+l.Name+" was stopped"
	case l.forsaken:
		note.Kind, note.Detail = event.HubAway, fmt.Sprintf("the worker %s could not reach it for %s, and let the device go", l.Name, l.patience)
	case end.Cut != "" && !stopped:
		note.Kind, note.Detail, aside = event.SetAside, end.Cut, end.Cut
	}
	l.warn(l.tellOutages(ctx, !l.forsaken))
	if note.Kind != "" {
		l.warn(l.send(ctx, note, letter{}))
	}
	l.warn(l.seal(ctx, end))
	return aside
}

// guard lets a panic or a hang cost this lane only.
func (l *lane) guard(ctx context.Context, plan fleet.Lane) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	l.quiet = fleet.LongestSilence(plan.Config)
	l.silence = time.AfterFunc(l.quiet, func() {
		l.hung.Store(true)
		l.station.update(func(d *lab.Device) { d.Aside[l.run] = errHung.Error() })
		l.queue.Close() // its lease lapses, even if the lane never returns
		cancel()
	})
	defer l.silence.Stop()
	l.patience, l.stopping = plan.Config.Suite.Limits.Offline, func() bool { return ctx.Err() != nil }
	plan.Order.Key, plan.Config.ID = l.dir, l.run+"/"+event.LaneDir(l.key)
	plan.Config.Sink, plan.Config.Deal = l, l.deal
	plan.Warn = func(err error) { l.Warn(fmt.Errorf("%s: %w", l.key, err)) }
	plan.Ready = func(_ context.Context, c *runner.Config) { l.evidence = c.Evidence }
	return plan.PlayAmongOthers(ctx)
}

// deal takes the next cycle once the hub has the last, so that the outbox holds one cycle at most.
func (l *lane) deal(ctx context.Context) (int, bool) {
	l.silence.Stop() // it may wait for other lanes
	defer l.silence.Reset(l.quiet)
	waiting, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go l.watchHub(waiting, l.patience, cancel)
	defer func() { l.forsaken = errors.Is(context.Cause(waiting), lab.ErrAway) }()
	if !l.shipper.catchUp(waiting, l.last) {
		return 0, false
	}
	lease, err := l.queue.Take(waiting)
	if err != nil {
		return 0, false
	}
	l.lease, l.attempted[lease.Cycle] = lease, true
	l.warn(l.tellOutages(ctx, false))
	return lease.Cycle, true
}

// watchHub gives up once the hub has been away for that long.
func (w *worker) watchHub(ctx context.Context, patience time.Duration, giveUp context.CancelCauseFunc) {
	for seen := time.Now(); pause.For(ctx, retryTime) == nil; {
		if w.hub.Connected() {
			seen = time.Now()
		} else if time.Since(seen) > patience {
			giveUp(lab.ErrAway)
		}
	}
}

// tellOutages notes the times that this host was cut off, which no other can know.
// One that lasts is told only if the lane will have no later chance.
func (l *lane) tellOutages(ctx context.Context, lastChance bool) error {
	for _, o := range l.hub.Outages()[l.outages:] {
		more := ""
		if o.To.IsZero() {
			if o.To, more = time.Now(), " or more"; !lastChance {
				break
			}
		}
		l.outages++
		detail := fmt.Sprintf("the worker %s could not reach it for %s%s", l.Name, o.To.Sub(o.From).Round(100*time.Millisecond), more)
		if err := l.send(ctx, event.Note{Kind: event.HubAway, At: o.From, Detail: detail}, letter{}); err != nil {
			return err
		}
	}
	return nil
}

// Append puts an event in the outbox, with the evidence that it names. It never waits for the hub.
func (l *lane) Append(ctx context.Context, e event.Event) error {
	l.silence.Reset(l.quiet)
	var with letter
	switch told := e.(type) {
	case event.RunStarted:
		if !l.station.phone { // every host has a "desktop", and history is kept by device
			told.Device = l.station.title
		}
		e = told
	case event.CycleStarted:
		l.cycle = event.Cycle{N: told.Cycle}
		l.station.update(func(d *lab.Device) { d.Cycle = told.Cycle })
	case event.CaseStarted:
		l.station.update(func(d *lab.Device) { d.Case = told.Case })
	case event.Sample:
		if told.Percent != nil {
			l.station.charged(told.Percent)
		}
	case event.CaseEnded:
		l.cycle.Results = append(l.cycle.Results, told.Result)
		if trouble := told.Result.Trace != nil; trouble || len(told.Result.Pictures) > 0 {
			with.Files = l.gather(trouble)
		}
	case event.Incident:
		with.Files = l.gather(false)
	case event.CycleEnded:
		l.cycle.Abandoned = told.Abandoned
		with = letter{Files: l.gather(true), Settle: &settlement{l.lease, l.fate()}}
		l.station.update(func(d *lab.Device) { d.Cycle, d.Case = 0, "" })
		t := l.cycle.Tally()
		l.Say(fmt.Sprintf("%s: cycle %d: %d PASS, %d FAIL, %d BLOCKED", l.key, told.Cycle, t[event.Pass], t[event.Fail], t[event.Blocked]))
	case event.RunEnded:
		l.end = &told
		return nil
	}
	defer l.shipper.wake()
	if l.lost = l.send(ctx, e, with); l.lost == nil {
		l.started = true
	}
	return l.lost
}

func (l *lane) gather(withLog bool) []enclosure {
	l.evidence.Settle()
	return l.sweep(l.cycle.N, withLog)
}

func (l *lane) fate() fate {
	switch {
	case l.stopping() && !l.cycle.Whole():
		return released
	case fleet.Fruitless(l.cycle):
		return handedBack
	}
	return done
}
