package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/device/android/adb"
	"midwatch/internal/pause"
)

// relapse is how soon after a repair another shows that the phone itself is unwell.
const relapse = 15 * time.Minute

// Check implements [device.Repairer].
func (d *Device) Check(ctx context.Context) error { return d.link.check(ctx) }

// Repair implements [device.Repairer]. It touches no other phone of the server.
func (d *Device) Repair(ctx context.Context) error {
	d.link.close()
	d.dismissGame()
	ctx, cancel := context.WithTimeout(ctx, 2*commandLimit)
	defer cancel()
	err := d.reach(ctx)
	if err == nil && d.config.Reboot && !d.rebooting && time.Since(d.repaired) < relapse {
		d.rebooting = true
		_, _ = d.link.run(ctx, "reboot") // the link goes with it
		err = errBooting
	}
	if err == nil {
		err = d.connect(ctx)
	}
	if err == nil {
		err = d.forceStop(ctx)
	}
	if err == nil {
		d.repaired, d.rebooting = time.Now(), false
		return nil
	}
	if d.link.close(); errors.Is(err, device.ErrLost) {
		return err
	}
	return d.link.lost(err)
}

// reach gets the phone's shell to answer.
func (d *Device) reach(ctx context.Context) error {
	phone := d.link.phone
	if err := phone.Server.Start(ctx); err != nil {
		return err
	}
	if d.link.open(); d.link.check(ctx) == nil {
		return nil
	}
	entries, err := phone.Server.Phones(ctx)
	if err != nil {
		return err
	}
	// Another reset would take the question off the phone's screen.
	if i := slices.IndexFunc(entries, func(e adb.Entry) bool { return e.Serial == phone.Serial }); i >= 0 && entries[i].State == adb.Unauthorized {
		return unready(entries[i])
	}
	if err := phone.Reconnect(ctx); err != nil {
		return fmt.Errorf("it could not be connected again: %w", err)
	}
	// Over USB it takes a moment to come back, and the next attempt would reset it again.
	for start := time.Now(); ; {
		d.link.open()
		if err = d.link.check(ctx); err == nil || time.Since(start) > arrival || pause.For(ctx, arrival/10) != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
}
