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
)

// FrameTimes implements device.FrameTimer, from what the compositor remembers.
func (d *Device) FrameTimes(ctx context.Context) ([]time.Duration, error) {
	list, err := d.reading(ctx, "dumpsys", "SurfaceFlinger", "--list")
	if err != nil {
		return nil, err
	}
	for _, layer := range parseLayers(list, d.config.Package) {
		table, err := d.reading(ctx, "dumpsys", "SurfaceFlinger", "--latency", layer)
		if err != nil {
			return nil, err
		}
		if times := parseLatency(table); len(times) > 0 {
			return times, nil
		}
	}
	return nil, errors.New("SurfaceFlinger has no frames of the game")
}

// wrappedLayer is how Android 15 lists a layer.
var wrappedLayer = regexp.MustCompile(`^RequestedLayerState\{(.*?)(?: (?:parentId|relativeParentId|mirrorId|handleAlive|z|layerStack)=.*)?\}$`)

// parseLayers returns the layers in `--list` that may hold the game's frames,
// likeliest first: an engine draws on a SurfaceView, and else on its window.
func parseLayers(list, pkg string) []string {
	ours := regexp.MustCompile(`^(?:[0-9a-f]+ )?(SurfaceView(?:\[| - ))?` + regexp.QuoteMeta(pkg) + `/`)
	var buffers, views, windows []string
	for _, name := range slices.Backward(strings.Split(list, "\n")) {
		name = wrappedLayer.ReplaceAllString(strings.TrimSpace(name), "$1")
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
func parseLatency(table string) (times []time.Duration) {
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
		if last > 0 {
			times = append(times, time.Duration(shown-last))
		}
		last = shown
	}
	return times
}
