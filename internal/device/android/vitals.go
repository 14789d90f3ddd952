package android

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/lazy"
)

const (
	android10 = 29 // dumpsys thermalservice
	// readingLimit bounds each reading, so that a service that hangs leaves time for the others.
	readingLimit = 6 * time.Second
)

// Vitals implements [device.Meter].
func (d *Device) Vitals(ctx context.Context) (v event.Vitals) {
	lost := false
	read := func(name string, parse func(string, *event.Vitals) error, words ...string) {
		if lost {
			return
		}
		said, err := d.reading(ctx, words...)
		if err == nil {
			err = parse(said, &v)
		}
		if lost = errors.Is(err, device.ErrLost); lost {
			v.Missed = append(v.Missed, "vitals: "+device.ErrLost.Error())
		} else if err != nil {
			v.Missed = append(v.Missed, name+": "+err.Error())
		}
	}
	read("battery", parseBattery, "dumpsys", "battery")
	if d.api >= android10 {
		read("thermal status", parseThermal, "dumpsys", "thermalservice")
	}
	if d.playing() {
		read("the game's memory", parseMemory, "dumpsys", "meminfo", d.config.Package)
	}
	read("free storage", parseStorage, "df", "-k", "/data")
	return v
}

// reading returns what a command printed, unless it is no whole answer.
func (d *Device) reading(ctx context.Context, words ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, readingLimit)
	defer cancel()
	said, err := d.link.run(ctx, words...)
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return "", fmt.Errorf("`%s` had not answered in the time that it had", words[0])
	} else if err != nil {
		return "", err
	}
	return said, dumpFailure(said)
}

var dumpTrouble = lazy.Regexp(`SERVICE '[^'\n]*' DUMP TIMEOUT|Can't find service: \S+|Permission Denial`)

// dumpFailure finds what dumpsys says of a failure, with status 0 and maybe after part of a dump.
func dumpFailure(said string) error {
	if trouble := dumpTrouble().FindString(said); trouble != "" {
		return fmt.Errorf("dumpsys said %q", trouble)
	}
	return nil
}

// keyed returns the first value of each key in a dump's `key: value` lines.
func keyed(dump string) map[string]string {
	values := map[string]string{}
	for line := range strings.Lines(dump) {
		key, value, ok := strings.Cut(strings.TrimSpace(line), ":")
		if _, seen := values[key]; ok && !seen {
			values[key] = strings.TrimSpace(value)
		}
	}
	return values
}
