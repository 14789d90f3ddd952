package crop

import (
	"image"
	"slices"
	"strings"

	"midwatch/internal/device"
	"midwatch/internal/verdict"
	"midwatch/internal/vision"
)

// A Named is a widget as a target names it. A target has one index and one
// offset, so a picture that goes with it must be cropped to Box, by [Try].
type Named struct {
	Path device.WidgetPath // as short as tells it from all others
	Box  image.Rectangle   // in the frame
	Text string
	// Index says which of the widgets with this path is meant, from 1. It is zero if there is only one.
	Index int
}

// Widget picks the widget under a click, from the answer of [device.Locator.Tree].
// The viewport is the part of the frame in which the game is shown.
func Widget(tree device.Layout, viewport image.Rectangle, at image.Point) (Named, bool) {
	all := slices.Concat(tree.Found...)
	box := func(w device.Widget) image.Rectangle { return tree.Box(w.Area, viewport) }
	var top device.Widget
	for _, w := range all { // the later is drawn over the earlier
		b := box(w)
		if w.Reach != device.Reachable && w.Reach != device.Disabled || !at.In(b) || area(b) > area(viewport)/4 {
			continue
		}
		// A button's own label or icon stands for the button.
		if !strings.Contains(strings.ToLower(top.Kind), "button") || !strings.HasPrefix(string(w.Path), string(top.Path)+"/") || strings.Contains(strings.ToLower(w.Kind), "button") {
			top = w
		} else if top.Text == "" {
			top.Text = w.Text
		}
	}
	if top.Path == "" {
		return Named{}, false
	}
	named, names := Named{Path: top.Path, Box: box(top), Text: top.Text}, way(top.Path)
	for i := len(names) - 1; i >= 0; i-- {
		short := device.WidgetPath(strings.Join(names[i:], "/"))
		if !slices.ContainsFunc(all, func(w device.Widget) bool { return w.Path != top.Path && short.Names(way(w.Path)) }) {
			named.Path = short
			break
		}
	}
	if same := slices.DeleteFunc(verdict.Drawn(all), func(w device.Widget) bool { return w.Path != top.Path }); len(same) > 1 {
		vision.InReadingOrder(same, box)
		named.Index = 1 + slices.IndexFunc(same, func(w device.Widget) bool { return w.Area == top.Area })
	}
	return named, true
}

func way(path device.WidgetPath) []string {
	return strings.Split(strings.TrimPrefix(string(path), "/"), "/")
}
