package rig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"midwatch/internal/bridge"
	"midwatch/internal/device"
	"midwatch/internal/device/android"
	"midwatch/internal/device/desktop"
	"midwatch/internal/device/process"
	"midwatch/internal/suite"
)

// An Order says what to set up, and for whom.
type Order struct {
	Suite    *suite.Suite
	Platform suite.Platform
	Device   string // a phone, or an instance on this host; empty means the only one
	Key      string // the run's folder
}

// Open sets up a platform. No game runs yet. It fails with a *BusyError if
// another run has what this one needs, and first ends what a killed run left there.
func Open(ctx context.Context, o Order) (_ *Rig, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("platform %s: %w", o.Platform.Name, err)
		}
	}()
	claims, open, err := o.backEnd(ctx)
	if err != nil {
		return nil, err
	}
	lease, err := takeLease(ctx, o.Key, o.Suite.Dir, claims)
	if err != nil {
		return nil, err
	}
	dev, err := open(lease)
	if err != nil {
		return nil, errors.Join(err, lease.end(ctx))
	}
	r := &Rig{Device: dev, lease: lease}
	if o.Platform.Android == nil {
		r.instance = o.Device
	}
	return r.equip(ctx, o.Suite, o.Platform, lease.Scratch)
}

// backEnd returns what the platform must have to itself, and how to open it then.
func (o Order) backEnd(ctx context.Context) ([]claim, func(*lease) (device.Device, error), error) {
	s, p := o.Suite, o.Platform
	if p.Android != nil {
		phone, err := android.Choose(ctx, o.Device)
		open := func(*lease) (device.Device, error) { return android.Open(ctx, phone, p.Android.Config) }
		claims := []claim{{Kind: phoneClaim, Name: phone.Serial}}
		if err == nil {
			// Over USB and Wi-Fi at once, one phone has two serials.
			claims = append(claims, claim{Kind: phoneClaim, Name: cmp.Or(android.Identity(ctx, phone), phone.Serial)})
		}
		return claims, open, cmp.Or(err, o.fits(phone.Serial))
	}
	if err := o.fits(o.entry()); err != nil {
		return nil, nil, err
	}
	spec, claims := process.Spec{Command: p.Program().Command, Dir: cmp.Or(p.Program().Dir, s.Dir), Env: p.Program().Env}, pathClaims(s, p)
	if s.Lists(o.entry()) {
		claims = append(claims, claim{Kind: instanceClaim, Name: o.entry() + " of " + RealPath(s.Dir)})
	}
	if p.Desktop == nil {
		return claims, func(l *lease) (device.Device, error) { return bridge.Open(spec, l.Scratch) }, nil
	}
	config := desktop.Config{Spec: spec, Screen: s.Screen, Headless: p.Desktop.Headless}
	if display := config.SharedDisplay(); display != "" {
		claims = append(claims, claim{Kind: displayClaim, Name: display})
	}
	if c := p.Companion; c != nil && c.Port != 0 {
		claims = append(claims, claim{Kind: portClaim, Name: strconv.Itoa(c.Port)})
	}
	return claims, func(l *lease) (device.Device, error) {
		config.Scratch, config.ServerEnv = l.Scratch, l.env()
		return desktop.Open(ctx, config)
	}, nil
}

// Install puts the platform's build on the device, if it names one.
func (r *Rig) Install(ctx context.Context) error {
	if dev, ok := r.Device.(device.Installer); ok && r.platform.Android.Install != "" {
		return dev.Install(ctx, r.platform.Android.Install)
	}
	return nil
}

// Build returns the label of the build on the device, or "" if it does not say.
func (r *Rig) Build(ctx context.Context) (string, error) {
	if dev, ok := r.Device.(device.Installer); ok {
		return dev.Build(ctx)
	}
	return "", nil
}
