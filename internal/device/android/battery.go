package android

import (
	"context"
	"io"

	"midwatch/internal/device/android/adb"
	"midwatch/internal/event"
)

// Battery returns the level, in percent, of a phone that need not be open, or nil if it does not tell.
func Battery(ctx context.Context, serial string) *float64 {
	ctx, cancel := context.WithTimeout(ctx, readingLimit)
	defer cancel()
	var said text
	var v event.Vitals
	if _, err := (adb.Phone{Server: adb.UsersServer(), Serial: serial}).Shell(ctx, "dumpsys battery", &said, io.Discard); err == nil {
		_ = parseBattery(string(said), &v) // it then sets no level
	}
	return v.Percent
}
