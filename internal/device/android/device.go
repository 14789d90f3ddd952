// Package android runs a game on a phone with Android 8 or later, through adb
// and the commands that every phone has. It installs nothing but the game.
package android

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/device/android/adb"
)

// The API levels from which things work.
const (
	android8  = 26
	android12 = 31 // input keycombination
	android13 = 33 // and its -t
	android15 = 35 // input keyevent --duration
)

// A Config says what to run.
type Config struct {
	Package  string
	Activity string // empty means the launcher's
	Reboot   bool   // repair may restart the phone
}

// A Device is a phone and the game on it. Beside [device.Device], it implements
// [device.Waker], [device.Repairer], [device.Installer], [device.Storage],
// [device.Dialer] and [device.Inset].
type Device struct {
	config Config
	link   *link
	api    int           // the phone's API level
	skew   time.Duration // by which its clock is behind this host's
	log    *logcat
	screen screen
	inset  inset
	seen   view      // when the game was last found in front,
	seenAt time.Time // which was then

	component string // what a launch starts, once that is known
	game      *game  // nil unless one was launched and has not been stopped
	repaired  time.Time
	rebooting bool
	closed    bool
}

// Open takes a phone, and keeps its screen on until Close.
func Open(ctx context.Context, phone adb.Phone, config Config) (*Device, error) {
	d := &Device{config: config, link: &link{phone: phone}}
	d.log = newLogcat(d.link)
	if err := d.connect(ctx); err != nil {
		d.link.close()
		return nil, err
	}
	asked := time.Now()
	said, _ := d.link.try(ctx, "date", "+%s") // without it, the clocks are taken to agree
	if seconds, err := strconv.ParseInt(said, 10, 64); err == nil {
		d.skew = asked.Sub(time.Unix(seconds, 0))
	}
	return d, nil
}

var errBooting = errors.New("the phone has not finished starting")

// connect opens the link, and all that lives on it.
func (d *Device) connect(ctx context.Context) error {
	d.link.open()
	said, err := d.link.try(ctx, "getprop", "ro.build.version.sdk")
	if err != nil {
		return err
	}
	if d.api, _ = strconv.Atoi(said); d.api < android8 {
		return fmt.Errorf("phone %s has API level %q; midwatch needs Android 8 (level %d) or later", d.Name(), said, android8)
	}
	if said, err = d.link.try(ctx, "getprop", "sys.boot_completed"); err != nil {
		return err
	} else if said != "1" {
		return errBooting
	}
	if err := d.log.start(ctx); err != nil {
		return err
	}
	return d.adjust(ctx)
}

// Name implements [device.Device].
func (d *Device) Name() string { return d.link.phone.Serial }

// Output implements [device.Device]. It is the game's part of logcat.
func (d *Device) Output() device.Log { return d.log }

// Close implements [device.Device].
func (d *Device) Close(ctx context.Context) error {
	if d.closed {
		return nil
	}
	d.closed = true
	defer d.link.close()
	err := d.Stop(ctx)
	if err != nil || d.Check(ctx) != nil {
		d.config.Reboot = false
		bounded, cancel := context.WithTimeout(ctx, silence)
		defer cancel()
		err = d.Repair(bounded)
	}
	if err == nil {
		err = d.restore(ctx)
	}
	if err != nil {
		return fmt.Errorf("the game may still be running on phone %s, whose screen stays on until the end of its next run: %w", d.Name(), err)
	}
	return nil
}
