package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"

	"midwatch/internal/event"
	"midwatch/internal/fleet"
	"midwatch/internal/lab"
	"midwatch/internal/lab/parcel"
	"midwatch/internal/pause"
	"midwatch/internal/record"
	"midwatch/internal/suite"
)

// fetchTries is how often a suite is fetched from a hub that seems to be there.
const fetchTries = 3

// serve gives a station's time to one run. It returns why the station takes no
// more of it, if there is a reason, and whether it should come back to it.
func (w *worker) serve(ctx context.Context, s *station, o lab.Order, d *duty) (aside string, again bool) {
	if backlog, err := w.hub.Backlog(ctx, o); err != nil || backlog.Over {
		return "", err != nil
	}
	s.update(func(d *lab.Device) { d.Run = o.Run })
	dir := filepath.Join(w.Dir, suitesDir, record.LaneKey(s.title))
	defer func() { w.warn(os.RemoveAll(dir)) }()
	plan, unfit := w.prepare(ctx, s, o, dir)
	if ctx.Err() != nil || unfit != nil && !w.hub.Connected() {
		return "", true
	}
	plan.Config.Spent = d.spent
	l, err := w.join(ctx, s, o.Run)
	if err != nil {
		if ctx.Err() == nil && !errors.Is(err, lab.ErrGone) {
			aside = err.Error()
			w.Warn(fmt.Errorf("%s cannot join run %s: %w", s.title, o.Run, err))
		}
		return aside, false
	}
	defer l.queue.Close()
	s.update(func(d *lab.Device) { d.Lane = l.key })
	w.announce(ctx)
	w.Say(fmt.Sprintf("%s: joined run %s of %s", l.key, o.Run, o.Suite))

	if aside = l.play(ctx, plan, unfit); aside != "" {
		s.update(func(d *lab.Device) { d.Aside[o.Run] = aside })
		w.Warn(fmt.Errorf("%s takes no more of run %s: %s", l.key, o.Run, aside))
	}
	d.played()
	w.prune()
	close(l.shipper.posted)
	<-l.shipper.ended
	w.Say(fmt.Sprintf("%s: left run %s", l.key, o.Run))
	return aside, l.forsaken
}

// join gives a new lane a name that the run has not seen, its queue, and its place in the outbox.
func (w *worker) join(ctx context.Context, s *station, run string) (*lane, error) {
	l := &lane{worker: w, station: s, attempted: map[int]bool{}}
	var key string
	err := w.insist(ctx, "join run "+run, func() (err error) {
		for n, claimed := 1, false; !claimed; n++ {
			if key = record.LaneKey(s.title); n > 1 {
				key = record.LaneKey(s.title + "." + strconv.Itoa(n))
			}
			if claimed, err = w.hub.Claim(ctx, run, key); err != nil {
				return err
			}
		}
		l.outages = len(w.hub.Outages())
		l.queue, err = w.hub.Join(ctx, run, key, func(cycle int) bool { return l.attempted[cycle] })
		return err
	})
	if err != nil {
		return nil, err
	}
	b, err := w.outbox.add(ctx, run, key)
	if err != nil {
		l.queue.Close()
		return nil, fmt.Errorf("cannot write the worker's outbox: %w", err)
	}
	l.post = post{outbox: w.outbox, berth: b, sweeper: sweeper{dir: w.laneDir(b)}}
	w.warn(os.MkdirAll(l.dir, 0o750))
	l.shipper = w.startShipper(b)
	return l, nil
}

// prepare unpacks a run's suite into dir, and loads it with this host's secrets and the device's values.
func (w *worker) prepare(ctx context.Context, s *station, o lab.Order, dir string) (plan fleet.Lane, err error) {
	var job lab.Job
	if err := json.Unmarshal(o.Job, &job); err != nil {
		return plan, fmt.Errorf("cannot read the run's order: %w; use the same version of midwatch on every host", err)
	}
	var files parcel.Unpacked
	for try := 1; ; try++ {
		if files, err = w.cache().Unpack(ctx, parcel.OnHub(w.hub), job.Parcel, dir); err == nil {
			break
		} else if try == fetchTries || pause.For(ctx, retryTime) != nil {
			return plan, err
		}
	}
	values := map[string]string{}
	maps.Copy(values, w.Values)
	maps.Copy(values, job.Values)
	options := suite.Options{Environment: os.LookupEnv, Lookup: func(name string) (string, bool) {
		value, ok := values[name]
		return value, ok
	}}
	plan, err = fleet.Place(ctx, fleet.Request{
		Platform: o.Platform, Device: s.device, Cases: job.Cases, Tags: job.Tags, Several: true,
		Load: func(device string) (*suite.Suite, error) {
			options.Device = device
			return suite.Load(files.Suite, options)
		},
	})
	if err != nil {
		return plan, err
	}
	if phone := plan.Order.Platform.Android; phone != nil && files.Build != "" {
		phone.Install = files.Build
	}
	plan.Budget, plan.Config.Build, plan.Config.NoRecovery = job.Evidence, job.Build, job.NoRecovery
	plan.Config.Plan = event.Plan{Cycles: o.Plan.Cycles, Until: o.Plan.Until}
	w.carryOwed(s, &plan)
	return plan, nil
}
