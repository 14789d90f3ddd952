package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/lazy"
	"midwatch/internal/pause"
)

// Describe implements [device.Examiner].
func (d *Device) Describe(ctx context.Context) string {
	property := func(name string) string {
		said, _ := d.link.try(ctx, "getprop", name) // the checks tell of a lost link
		return said
	}
	model := strings.TrimSpace(property("ro.product.manufacturer") + " " + property("ro.product.model"))
	way := "USB"
	if d.link.phone.OverTCP() {
		way = "TCP"
	}
	return fmt.Sprintf("%s, Android %s (API level %d), authorised over %s",
		cmp.Or(model, "unknown model"), cmp.Or(property("ro.build.version.release"), "?"), d.api, way)
}

// CaptureMethod implements [device.Examiner]. The one in use comes first.
func (d *Device) CaptureMethod() string {
	var all []string
	for _, m := range d.screen.methods {
		all = append(all, fmt.Sprint(m.name, " ", m.cost.Round(time.Millisecond)))
	}
	return "screencap (" + strings.Join(all, ", ") + ")"
}

// Examine implements [device.Examiner].
func (d *Device) Examine(ctx context.Context) []device.Finding {
	return []device.Finding{d.examineInput(ctx), d.examineLock(ctx), d.examineLogcat()}
}

func (d *Device) examineInput(ctx context.Context) device.Finding {
	f := device.Finding{Name: "input", Grade: device.OK, Seen: "the phone took the wake key"}
	switch err := d.input(ctx, "keyevent", "224"); {
	case errors.Is(err, device.ErrRefused):
		f.Grade, f.Seen, f.Remedy = device.Fault, err.Error(), "No case can run until `adb shell input keyevent 224` prints nothing."
	case err != nil:
		f.Grade, f.Seen, f.Remedy = device.Warning, err.Error(), "Check that `adb shell input keyevent 224` wakes the phone."
	}
	return f
}

// A keyguard is what the window manager says of the lock screen.
type keyguard struct {
	showing bool
	secure  bool // it has a PIN, a pattern or a password
}

var (
	keyguardShowing = lazy.Regexp(`(?m)^\s*showing=(\w+)`)
	keyguardSecure  = lazy.Regexp(`(?m)^\s*secure=(\w+)`)
)

// parseKeyguard reads `dumpsys window policy`, and reports whether it tells.
func parseKeyguard(dump string) (k keyguard, told bool) {
	_, dump, _ = strings.Cut(dump, "KeyguardServiceDelegate")
	showing := group(keyguardShowing(), dump)
	return keyguard{showing == "true", group(keyguardSecure(), dump) == "true"}, showing != ""
}

// unlocking is how long a lock screen is given to slide away.
const unlocking = 5 * transition

// examineLock dismisses a lock screen that shows, as a launch would.
func (d *Device) examineLock(ctx context.Context) device.Finding {
	const noLock = `set its screen lock to "None" in the security settings`
	finding := func(grade device.Grade, seen, remedy string) device.Finding {
		return device.Finding{Name: device.LockScreen, Grade: grade, Seen: seen, Remedy: remedy}
	}
	for start := time.Now(); ; {
		dump, err := d.link.try(ctx, "dumpsys", "window", "policy")
		k, told := parseKeyguard(dump)
		switch {
		case !told:
			return finding(device.Unchecked, cmp.Or(err, errors.New("the phone does not say whether it is locked")).Error(), "To be sure, "+noLock+".")
		case !k.showing && k.secure:
			return finding(device.Warning, "unlocked, but it has a PIN or a pattern, so the night ends if its screen goes off or it restarts", "For the night, "+noLock+".")
		case !k.showing:
			return finding(device.OK, "unlocked, with no PIN", "")
		case time.Since(start) > unlocking && k.secure:
			return finding(device.Fault, "the phone is locked with a PIN or a pattern, which adb cannot pass", "Unlock it, and "+noLock+".")
		case time.Since(start) > unlocking:
			return finding(device.Warning, "a lock screen with no PIN stayed when it was dismissed", "Swipe it away, and "+noLock+".")
		}
		_ = d.unlock(ctx) // the next look tells
		_ = pause.For(ctx, transition)
	}
}

func (d *Device) examineLogcat() device.Finding {
	f := device.Finding{Name: "logcat", Grade: device.OK, Seen: "a line written to the phone's log came back"}
	d.log.locked(func() {
		if d.log.mute {
			f.Grade, f.Seen = device.Warning, "a line written to the phone's log did not come back, so the game's may not either"
			f.Remedy = `Turn on "Logger buffer sizes" in the developer options, and any logging switch of the phone's maker.`
		}
	})
	return f
}
