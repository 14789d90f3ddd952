package android

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strconv"
	"strings"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/lazy"
)

const (
	// Press is the shortest touch. `input tap` gives down and up one timestamp,
	// which a game that polls once a frame misses.
	Press = 120 * time.Millisecond
	// justNow is less than a look at the focus takes on a phone, so another would be no fresher.
	justNow = 20 * time.Millisecond
	// notchesPerScreen says how far a finger drags for a turn of the wheel.
	notchesPerScreen = 10
	// slowDrag is how long that takes: slow enough not to fling.
	slowDrag = 500 * time.Millisecond
)

// Send implements [device.Device].
func (d *Device) Send(ctx context.Context, in device.Input) error {
	if time.Since(d.seenAt) > justNow || !d.playing() {
		if err := d.InFront(ctx); err != nil {
			return err
		}
	}
	v := d.seen
	d.seenAt = time.Time{}
	switch in := in.(type) {
	case device.Stroke:
		return d.stroke(ctx, v, in)
	case device.Scroll:
		size := d.screen.size
		to := in.At.Sub(image.Pt(in.By.X*size.X, in.By.Y*size.Y).Div(notchesPerScreen))
		to = image.Pt(max(0, min(to.X, size.X-1)), max(0, min(to.Y, size.Y-1)))
		return d.stroke(ctx, v, device.Stroke{From: in.At, To: to, For: slowDrag})
	case device.Keystroke:
		words, err := keyCommand(in, d.api)
		if err != nil {
			return err
		}
		return d.input(ctx, words...)
	case device.Text:
		return d.typeText(ctx, string(in))
	}
	return fmt.Errorf("%w: a phone has no %T", device.ErrRefused, in)
}

func (d *Device) stroke(ctx context.Context, v view, s device.Stroke) error {
	if crosswise(v.size, d.screen.size) {
		return fmt.Errorf("%w: the screen has turned since it was looked at; lock its rotation", device.ErrCovered)
	}
	from, to := d.screen.touch(s.From, v), d.screen.touch(s.To, v)
	number := strconv.Itoa
	err := d.input(ctx, "swipe", number(from.X), number(from.Y), number(to.X), number(to.Y), milliseconds(s.For))
	if ctx.Err() != nil {
		// The phone may go on with the swipe, or stop with the finger down.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_, _ = d.link.try(ctx, "input", "motionevent", "CANCEL", number(from.X), number(from.Y)) // before Android 11, the next touch lifts it
	}
	return err
}

func milliseconds(d time.Duration) string { return strconv.FormatInt(max(d, Press).Milliseconds(), 10) }

// CanType reports whether a phone can type the character. `input text` has only
// the keys of an American keyboard.
func CanType(r rune) bool { return r >= ' ' && r <= '~' }

func (d *Device) typeText(ctx context.Context, text string) error {
	if strings.ContainsFunc(text, func(r rune) bool { return !CanType(r) }) {
		return fmt.Errorf("%w: a phone types only ASCII", device.ErrRefused)
	}
	for _, piece := range textPieces(text) {
		if err := d.input(ctx, "text", piece); err != nil {
			return err
		}
	}
	return nil
}

// textPieces spells text for `input text`, which reads %s as a space and has no
// escape for it.
func textPieces(text string) []string {
	return strings.Split(strings.NewReplacer("%s", "%\ns", " ", "%s").Replace(text), "\n")
}

// complaint finds where `input` says that it failed, often with status 0.
var complaint = lazy.Regexp(`(?m)^.*(?:Exception|Error|INJECT_EVENTS).*$`)

func (d *Device) input(ctx context.Context, words ...string) error {
	said, err := d.link.run(ctx, append([]string{"input"}, words...)...)
	_, failed := errors.AsType[*commandError](err)
	switch {
	case strings.Contains(said, "INJECT_EVENTS") || strings.Contains(said, "SecurityException"):
		return fmt.Errorf(`%w: the phone lets adb give no input (INJECT_EVENTS); turn on "USB debugging (Security settings)" `+
			`or "Disable permission monitoring" in its developer options, and restart it`, device.ErrRefused)
	case complaint().MatchString(said):
		return fmt.Errorf("%w: `input %s` said %.200q", device.ErrRefused, words[0], complaint().FindString(said))
	case failed:
		return fmt.Errorf("%w; the input may have been given in part", err)
	}
	return err
}
