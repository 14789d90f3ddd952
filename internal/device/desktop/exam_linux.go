package desktop

import (
	"context"

	"midwatch/internal/device"
)

// Describe implements [device.Examiner].
func (d *Device) Describe(context.Context) string {
	if d.isPrivate() {
		return "a private display"
	}
	return "the user's own display"
}

// Examine implements [device.Examiner].
func (d *Device) Examine(context.Context) []device.Finding {
	if d.isPrivate() {
		return nil
	}
	return []device.Finding{{
		Name: device.LockScreen, Grade: device.Unchecked, Seen: "X11 does not tell whether the screen will lock itself",
		Remedy: "Turn the screen locker off for the night, or set `headless: WxH` for a private display.",
	}}
}

// CaptureMethod implements [device.Examiner].
func (d *Device) CaptureMethod() string {
	if d.conn != nil && d.conn.shared.offered {
		return "shared memory"
	}
	return "the X connection"
}
