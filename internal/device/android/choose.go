package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"midwatch/internal/device/android/adb"
	"midwatch/internal/pause"
)

// arrival is how long a server that has just started takes to find its phones.
const arrival = 3 * time.Second

// Choose returns the phone with the given serial or address; without one, the
// phone that ANDROID_SERIAL names or the only one attached. It starts the adb
// server if none runs.
func Choose(ctx context.Context, serial string) (adb.Phone, error) {
	phone := adb.Phone{Server: adb.UsersServer(), Serial: cmp.Or(serial, os.Getenv("ANDROID_SERIAL"))}
	if err := phone.Server.Start(ctx); err != nil {
		return phone, err
	}
	for start, dialled := time.Now(), false; ; {
		entries, err := phone.Server.Phones(ctx)
		if err != nil {
			return phone, err
		}
		chosen, err := pick(entries, phone.Serial)
		switch {
		case err == nil:
			phone.Serial = chosen
			return phone, nil
		case phone.OverTCP() && !dialled:
			if err := phone.Reconnect(ctx); err != nil {
				return phone, fmt.Errorf("cannot reach the phone at %s: %w; check the address, and that wireless debugging is on", phone.Serial, err)
			}
			dialled = true
		case errors.Is(err, errSeveral) || time.Since(start) > arrival || pause.For(ctx, arrival/10) != nil:
			return phone, err
		}
	}
}

var errSeveral = errors.New("several phones are attached")

func pick(entries []adb.Entry, serial string) (string, error) {
	var listed []string
	for _, e := range entries {
		listed = append(listed, fmt.Sprintf("%s (%s)", e.Serial, e.State))
	}
	all := cmp.Or(strings.Join(listed, ", "), "none")
	i := slices.IndexFunc(entries, func(e adb.Entry) bool { return serial == "" || e.Serial == serial })
	switch {
	case serial == "" && len(entries) > 1:
		return "", fmt.Errorf("%w: %s; name one with --device", errSeveral, all)
	case serial == "" && i < 0:
		return "", errors.New("no phone is attached: plug one in, and turn on USB debugging in its developer options")
	case i < 0:
		return "", fmt.Errorf("no phone has the serial %q; attached: %s", serial, all)
	}
	return entries[i].Serial, unready(entries[i])
}

// unready says what to do about a phone's state, unless it is online.
func unready(e adb.Entry) error {
	remedy := "start Android on it, and check that `adb devices` calls it a device"
	switch {
	case e.State == adb.Online:
		return nil
	case e.State == adb.Unauthorized:
		remedy = `unlock it and accept "Allow USB debugging?", with "Always allow" ticked`
	case e.State == adb.Offline:
		remedy = "plug it in again, or turn USB debugging off and on"
	case strings.HasPrefix(string(e.State), "no permissions"):
		remedy = "install udev rules for it (apt-get install android-sdk-platform-tools-common), and join the group plugdev"
	}
	return fmt.Errorf("phone %s is %s: %s", e.Serial, e.State, remedy)
}

// Identity returns what tells a phone from others whatever its link, or "" if it
// does not say. Some makers give all their phones one serial number.
func Identity(ctx context.Context, phone adb.Phone) string {
	var said text
	_, _ = phone.Shell(ctx, "echo $(getprop ro.serialno) $(stat -c %d:%i /data/local/tmp) $(cat /proc/sys/kernel/random/boot_id)", &said, io.Discard) // opening it tells
	if words := strings.Fields(string(said)); len(words) == 3 {
		return fmt.Sprintf("%s (%08x)", words[0], crc32.ChecksumIEEE(said))
	}
	return ""
}
