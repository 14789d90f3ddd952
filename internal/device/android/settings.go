package android

import (
	"context"
	"strconv"

	"midwatch/internal/device/android/adb"
)

const (
	stayOn = "stay_on_while_plugged_in"
	// anyPower is that setting's value for mains, USB and wireless charging.
	anyPower = "7"
	// ownersValue holds the setting as it was, on the phone, where the next run
	// finds it if this one is killed.
	ownersValue = "/data/local/tmp/midwatch-stay-on"
)

// stayAwake keeps the screen on. A phone that will not have that is woken by the ladder.
func (d *Device) stayAwake(ctx context.Context) error {
	const keep = "[ -s " + ownersValue + " ] || settings get global " + stayOn + " >" + ownersValue + " && "
	_, err := d.link.try(ctx, "sh", "-c", string(keep+adb.Command("settings", "put", "global", stayOn, anyPower)))
	return err
}

func (d *Device) restore(ctx context.Context) error {
	value, err := d.link.try(ctx, "cat", ownersValue)
	if _, notNumber := strconv.Atoi(value); notNumber == nil {
		_, err = d.link.run(ctx, "settings", "put", "global", stayOn, value)
	} else if value == "null" {
		_, err = d.link.run(ctx, "settings", "delete", "global", stayOn)
	}
	if err == nil {
		_, err = d.link.try(ctx, "rm", "-f", ownersValue)
	}
	return err
}
