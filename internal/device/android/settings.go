package android

import (
	"context"

	"midwatch/internal/device/android/adb"
)

// A setting is one of the phone's that a run needs.
type setting struct{ table, name, value string }

var settings = []setting{
	{"global", "stay_on_while_plugged_in", "7"},             // on mains, USB and wireless power
	{"secure", "immersive_mode_confirmations", "confirmed"}, // or "Viewing full screen" covers the game
}

// note is the file that holds the setting as it was. It is on the phone, where
// the next run finds it if this one is killed.
func (s setting) note() string { return "/data/local/tmp/midwatch-" + s.name }

// adjust makes the settings. A phone that will not have one is left to the ladder.
func (d *Device) adjust(ctx context.Context) error {
	for _, s := range settings {
		script := adb.Command("test", "-s", s.note()) + " || " + adb.Command("settings", "get", s.table, s.name) + " >" + adb.Command(s.note()) +
			" && " + adb.Command("settings", "put", s.table, s.name, s.value)
		if _, err := d.link.try(ctx, "sh", "-c", string(script)); err != nil {
			return err
		}
	}
	return nil
}

func (d *Device) restore(ctx context.Context) error {
	for _, s := range settings {
		value, err := d.link.try(ctx, "cat", s.note())
		command := []string{"settings", "put", s.table, s.name, value}
		if value == "null" {
			command = []string{"settings", "delete", s.table, s.name}
		}
		if err == nil && value != "" { // else it was never changed
			_, err = d.link.try(ctx, command...)
		}
		if err == nil {
			_, err = d.link.try(ctx, "rm", "-f", s.note())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
