package android

import (
	"context"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/lazy"
)

// FramePace implements [device.FrameTimer]. The compositor remembers 127
// frames, which is about this long at 60 a second.
func (d *Device) FramePace() time.Duration { return 2 * time.Second }

// FrameTimes implements [device.FrameTimer]. A mark is a time on the compositor's clock.
func (d *Device) FrameTimes(ctx context.Context, after device.FrameMark) ([]time.Duration, device.FrameMark, error) {
	list, err := d.reading(ctx, "dumpsys", "SurfaceFlinger", "--list")
	if err != nil {
		return nil, after, err
	}
	for _, layer := range parseLayers(list, d.config.Package) {
		table, err := d.reading(ctx, "dumpsys", "SurfaceFlinger", "--latency", layer)
		if err != nil {
			return nil, after, err
		}
		if shown := parseLatency(table); len(shown) > 1 {
			return framesAfter(shown, after), shown[len(shown)-1], nil
		}
	}
	return nil, after, errors.New("SurfaceFlinger has no frames of the game")
}

// framesAfter returns the times between frames, for those shown after the mark.
func framesAfter(shown []device.FrameMark, after device.FrameMark) (times []time.Duration) {
	for i := 1; i < len(shown); i++ {
		// A clock that is behind the mark has begun again with the phone.
		if shown[i] > after || shown[len(shown)-1] < after {
			times = append(times, time.Duration(shown[i]-shown[i-1]))
		}
	}
	return times
}

// wrappedLayer is how Android 15 lists a layer.
var wrappedLayer = lazy.Regexp(`^RequestedLayerState\{(.*?)(?: (?:parentId|relativeParentId|mirrorId|handleAlive|z|layerStack)=.*)?\}$`)

// parseLayers returns the layers in `--list` that may hold the game's frames,
// likeliest first: an engine draws on a SurfaceView, and else on its window.
func parseLayers(list, pkg string) []string {
	ours := regexp.MustCompile(`^(?:[0-9a-f]+ )?(SurfaceView(?:\[| - ))?` + regexp.QuoteMeta(pkg) + `/`)
	var buffers, views, windows []string
	for _, name := range slices.Backward(strings.Split(list, "\n")) {
		name = wrappedLayer().ReplaceAllString(strings.TrimSpace(name), "$1")
		switch m := ours.FindStringSubmatch(name); {
		case m == nil:
		case m[1] == "":
			windows = append(windows, name)
		case strings.Contains(name, "(BLAST)"):
			buffers = append(buffers, name)
		default:
			views = append(views, name)
		}
	}
	if len(buffers)+len(views) > 0 {
		return append(buffers, views...) // the window's own frames are not the game's
	}
	return windows
}

// parseLatency reads `--latency`, whose second column is when each frame was shown.
func parseLatency(table string) (marks []device.FrameMark) {
	var last int64
	for line := range strings.Lines(table) {
		row := strings.Fields(line)
		if len(row) != 3 {
			continue
		}
		shown, err := strconv.ParseInt(row[1], 10, 64)
		if err != nil || shown <= last || shown == math.MaxInt64 { // empty, or not shown yet
			continue
		}
		marks, last = append(marks, device.FrameMark(shown)), shown
	}
	return marks
}
