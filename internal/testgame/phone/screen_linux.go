package phone

import (
	"context"
	"encoding/binary"
	"image"
	"image/png"
	"slices"
	"strconv"
	"strings"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/device/android"
)

// playing calls f with the game to itself, and a context that also ends with the game.
func (a *app) playing(c Call, f func(context.Context)) {
	ctx, cancel := context.WithCancel(c)
	defer cancel()
	a.locked(func() {
		if !a.shown {
			cancel()
		} else {
			stop := context.AfterFunc(a.life, cancel)
			context.AfterFunc(ctx, func() { stop() })
		}
	})
	a.busy.Lock()
	defer a.busy.Unlock()
	f(ctx)
}

func (a *app) screencap(c Call) int {
	a.playing(c, func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = a.dev.Capture(ctx, &a.picture) // a game that hangs leaves its last picture on the screen
		picture := a.cutout().around(&a.picture)
		// A write that fails has lost its reader.
		if size := picture.Rect.Size(); slices.Contains(c.Args, "-p") {
			_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(c.Out, picture)
		} else if binary.Write(c.Out, binary.LittleEndian, []int32{int32(size.X), int32(size.Y), 1, 1}) == nil {
			_, _ = c.Out.Write(picture.Pix)
		}
	})
	return 0
}

func (a *app) input(c Call) int {
	var numbers []int
	var hold time.Duration
	for i := 2; i < len(c.Args); i++ {
		if n, err := strconv.Atoi(c.Args[i]); err == nil && strings.HasPrefix(c.Args[i-1], "-") {
			hold = time.Duration(n) * time.Millisecond
		} else if err == nil {
			numbers = append(numbers, n)
		}
	}
	var in device.Input
	switch c.Args[1] {
	case "swipe":
		origin := a.cutout().origin()
		in = device.Stroke{From: image.Pt(numbers[0], numbers[1]).Sub(origin), To: image.Pt(numbers[2], numbers[3]).Sub(origin), For: time.Duration(numbers[4]) * time.Millisecond}
	case "text":
		if len(c.Args) != 3 {
			return 1
		}
		in = device.Text(strings.ReplaceAll(c.Args[2], "%s", " "))
	case "keyevent", "keycombination":
		if slices.Equal(numbers, []int{homeKey}) {
			a.goHome(c)
			return 0
		}
		stroke := device.Keystroke{For: hold}
		for _, code := range numbers {
			if i := slices.IndexFunc(device.Keys(), func(k device.Key) bool { return android.KeyCode(k) == code }); i >= 0 {
				stroke.Keys = append(stroke.Keys, device.Keys()[i])
			}
		}
		if stroke.Keys != nil {
			in = stroke
		}
	}
	if in != nil {
		a.playing(c, func(ctx context.Context) { _ = a.dev.Send(ctx, in) }) // Android too keeps the outcome to itself
	}
	return 0
}
