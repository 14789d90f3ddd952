// Package rig sets up what a platform of a suite describes: it picks the back
// end, and provides the game's home folder and its logs. It is the last place
// that knows one platform from another.
package rig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"midwatch/internal/bridge"
	"midwatch/internal/device"
	"midwatch/internal/device/desktop"
	"midwatch/internal/device/process"
	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/suite"
)

// A Rig is a device with all that a game needs around it.
type Rig struct {
	Device device.Device
	Logs   []device.Log

	files *gamelog.FileLog // nil if the platform names no file
	home  home
}

// Open sets up a platform. No game runs yet.
func Open(ctx context.Context, s *suite.Suite, p suite.Platform) (*Rig, error) {
	program := p.Program()
	spec := process.Spec{Command: program.Command, Dir: s.Dir, Env: program.Env}
	var (
		dev device.Device
		err error
	)
	if p.Desktop != nil {
		dev, err = desktop.Open(ctx, desktop.Config{Spec: spec, Headless: p.Desktop.Headless, Screen: s.Screen})
	} else {
		dev, err = bridge.Open(ctx, spec)
	}
	if err != nil {
		return nil, fmt.Errorf("platform %s: %w", p.Name, err)
	}
	r := &Rig{Device: dev}
	if r.home, err = newHome(p.Program()); err != nil {
		return nil, errors.Join(err, dev.Close(ctx))
	}
	var files []string
	for _, name := range p.Logs {
		if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
			name = filepath.Join(r.home.dir, rest)
		}
		if name == suite.Output {
			r.Logs = append(r.Logs, dev.Output())
		} else {
			files = append(files, name)
		}
	}
	if len(files) > 0 {
		r.files = gamelog.Files(files...)
		r.Logs = append(r.Logs, r.files)
	}
	return r, nil
}

// Reset readies the rig for a cycle, while no game runs.
func (r *Rig) Reset() error { return r.home.reset() }

// Launch starts the game; see [device.Device].
func (r *Rig) Launch(ctx context.Context) (<-chan event.Exit, error) {
	return r.Device.Launch(ctx, device.Launch{Env: r.home.env})
}

// Close ends the game and removes all that the rig made.
func (r *Rig) Close(ctx context.Context) error {
	err := r.Device.Close(ctx)
	if r.files != nil {
		r.files.Close()
	}
	return errors.Join(err, os.RemoveAll(r.home.scratch))
}
