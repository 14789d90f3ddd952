// Package rig sets up what a platform of a suite describes: it picks the back
// end, provides the game's home folder and its logs, runs hooks, and sees that
// a run has its device to itself and leaves nothing behind. It is the last
// place that knows one platform from another.
package rig

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"midwatch/internal/bridge"
	"midwatch/internal/device"
	"midwatch/internal/device/process"
	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/suite"
)

// A Rig is a device with all that a game needs around it. Its methods are called
// from one goroutine.
type Rig struct {
	Device  device.Device
	Locator device.Locator // nil if the platform has no bridge
	Logs    []device.Log

	suite     *suite.Suite
	platform  suite.Platform
	companion *bridge.Companion // nil unless a bridge stands beside the device
	chores    process.Chores
	files     *gamelog.FileLog // nil if the platform names no file
	home      home
	lease     *lease // nil around a device that the caller opened
	instance  string // as the order named it, on this host
	run       string
	cycle     int
}

// On puts a rig around a device that is already open, and takes it over. It
// takes no lock and starts no goroutine.
func On(ctx context.Context, dev device.Device, s *suite.Suite, p suite.Platform) (*Rig, error) {
	return (&Rig{Device: dev}).equip(ctx, s, p, "")
}

// equip adds the home folder and the logs. It closes the rig if it fails.
func (r *Rig) equip(ctx context.Context, s *suite.Suite, p suite.Platform, scratch string) (_ *Rig, err error) {
	r.suite, r.platform = s, p
	r.attach(scratch)
	if r.home, err = newHome(p.Program(), scratch); err != nil {
		return nil, errors.Join(err, r.Close(ctx))
	}
	var files []string
	for _, name := range p.Logs {
		if name == suite.Output {
			r.Logs = append(r.Logs, r.Device.Output())
		} else {
			files = append(files, inHome(r.home.dir, name))
		}
	}
	if len(files) > 0 {
		if storage, ok := r.Device.(device.Storage); ok {
			r.files = gamelog.FilesOn(ctx, storage, files...)
		} else {
			r.files = gamelog.Files(files...)
		}
		r.Logs = append(r.Logs, r.files)
	}
	return r, nil
}

// Name is the device's name in the record: that of the instance, if one was named.
func (r *Rig) Name() string { return cmp.Or(r.instance, r.Device.Name()) }

// Reset readies the rig for a cycle, while no game runs.
func (r *Rig) Reset() error { return r.home.reset() }

// Enter names the cycle that hooks and launches belong to from now on.
func (r *Rig) Enter(run string, cycle int) { r.run, r.cycle = run, cycle }

// env is what hooks and the game are told.
func (r *Rig) env() []string {
	return append(slices.Concat(r.suite.DeviceEnv(), r.lease.env()), "MIDWATCH_DEVICE="+r.Name(), "MIDWATCH_RUN="+r.run, "MIDWATCH_CYCLE="+strconv.Itoa(r.cycle))
}

// Launch starts the game; see [device.Device].
func (r *Rig) Launch(ctx context.Context) (<-chan event.Exit, error) {
	how := device.Launch{Env: slices.Concat(r.home.env, r.env())}
	if r.companion != nil {
		return r.companion.Launch(ctx, how)
	}
	return r.Device.Launch(ctx, how)
}

// Close ends the game and all else that the run started, removes all that the
// rig made, and frees the device for other runs.
func (r *Rig) Close(ctx context.Context) error {
	err := errors.Join(r.Device.Close(ctx), r.chores.Close(ctx))
	if r.companion != nil {
		err = errors.Join(err, r.companion.Close())
	}
	if r.files != nil {
		r.files.Close()
	}
	if r.lease != nil {
		return errors.Join(err, r.lease.end(ctx)) // the home folder goes with it
	}
	return errors.Join(err, r.home.remove())
}
