// Package fleet plays a run's lanes. A lane is one device's share of a run:
// one [runner.Run] on one rig. A run on one device is played as one lane too.
package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"midwatch/internal/doctor"
	"midwatch/internal/evidence"
	"midwatch/internal/rig"
	"midwatch/internal/rig/awake"
	"midwatch/internal/runner"
	"midwatch/internal/suite"
)

// A Request says which cases to play, and where.
type Request struct {
	Load        rig.Loader
	Platform    string // empty means the suite's first
	Device      string // empty means the only one
	Cases, Tags []string
	// Several says that the device is one of several. An instance on this host
	// then needs no entry, in a suite that has no `devices`.
	Several bool
}

// A Lane is what one device is to play.
type Lane struct {
	// Order is the rig's. Its Key is the lane's folder, which takes the evidence.
	Order rig.Order
	// Config is the runner's. [Lane.Play] adds Rig, Evidence, Now and, if that is empty, Build.
	Config runner.Config
	Budget int64 // for evidence, in bytes
	// Warn is told what goes wrong without stopping the lane, with secrets masked.
	Warn func(error)
	// Ready, unless nil, has the last word on the configuration, once the rig is open.
	Ready func(context.Context, *runner.Config)
	// keptAwake says that the caller has called [keepAwake].
	keptAwake bool
}

// Place loads the suite with a device's values, and chooses its cases. The
// caller adds Order.Key, Budget and Warn, and the ID, Plan and Sink of Config.
func Place(ctx context.Context, r Request) (l Lane, err error) {
	ctx, cancel := Errand(ctx)
	defer cancel()
	place := rig.Place
	if r.Several {
		place = rig.PlaceAmongOthers
	}
	if l.Order, err = place(ctx, r.Load, r.Platform, r.Device); err != nil {
		return l, err
	}
	return r.choose(l)
}

// General is [Place] for no device in particular: it describes a whole run, and cannot be played.
func General(r Request) (l Lane, err error) {
	if l.Order.Suite, err = r.Load(""); err != nil {
		return l, err
	}
	if l.Order.Platform, err = l.Order.Suite.Platform(r.Platform); err != nil {
		return l, err
	}
	return r.choose(l)
}

func (r Request) choose(l Lane) (Lane, error) {
	s, platform := l.Order.Suite, l.Order.Platform.Name
	cases, err := s.Select(r.Cases, r.Tags)
	l.Config = runner.Config{Suite: s, Platform: platform, Cases: suite.OnPlatform(cases, platform)}
	return l, err
}

// Play opens and vets the rig, installs the build unless the lane is resumed,
// plays its cycles and closes the rig. An error, in which secrets are masked,
// means that no cycle could begin, and that the sink was told nothing.
func (l Lane) Play(ctx context.Context) error {
	c := l.Config
	r, build, err := Equip(ctx, l.Order, c.Resumed == nil, l.warn, func(ctx context.Context, e doctor.Exam) error { return Admit(e.Quick(ctx), l.warn) })
	if err != nil {
		return l.masked(err)
	}
	c.Rig, c.Build, c.Now, c.Evidence = r, cmp.Or(c.Build, build), time.Now, evidence.Open(l.Order.Key, l.Budget)
	if !l.keptAwake {
		defer keepAwake(ctx, l.warn)()
	}
	defer func() { // after a panic too, which must not leave the game running
		closing, cancel := Errand(ctx)
		defer cancel()
		l.warn(errors.Join(c.Rig.Close(closing), c.Evidence.Close()))
	}()
	if l.Ready != nil {
		l.Ready(ctx, &c)
	}
	l.warn(runner.Run(ctx, c))
	return nil
}

// PlayAmongOthers is [Lane.Play] with a panic as an error, so that it costs no other lane.
func (l Lane) PlayAmongOthers(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			l.warn(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			err = l.masked(fmt.Errorf("midwatch itself failed there (%v); please report that, with the trace that it printed", cause))
		}
	}()
	return l.Play(ctx)
}

func (l Lane) warn(err error) {
	if err != nil {
		l.Warn(l.masked(err))
	}
}

func (l Lane) masked(err error) error { return l.Config.Suite.Secrets.MaskError(err) }

// keepAwake keeps the host from sleeping until release is called, or warns that it cannot.
func keepAwake(ctx context.Context, warn func(error)) (release func()) {
	ctx, cancel := Errand(ctx)
	defer cancel()
	release, err := awake.Hold(ctx)
	if err != nil {
		warn(fmt.Errorf("the host may go to sleep during the run: %w", err))
		return func() {}
	}
	return release
}
