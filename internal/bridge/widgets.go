package bridge

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
)

// Widgets implements [device.Locator].
func (ask client) Widgets(ctx context.Context, paths ...device.WidgetPath) (device.Layout, error) {
	if len(paths) == 0 {
		return device.Layout{}, nil
	}
	return ask.layout(ctx, wire.Request{Op: wire.Widgets, Paths: paths})
}

// Tree implements [device.Locator].
func (ask client) Tree(ctx context.Context) (device.Layout, error) {
	return ask.layout(ctx, wire.Request{Op: wire.Tree})
}

func (ask client) layout(ctx context.Context, req wire.Request) (device.Layout, error) {
	reply, err := ask.optional(ctx, req, "widgets")
	if err != nil {
		return device.Layout{}, err
	}
	layout, err := readLayout(req.Paths, reply)
	if err != nil {
		return device.Layout{}, unreadable(req.Op, err)
	}
	return layout, nil
}

// readLayout checks a reply for the paths, or with none for the tree. It takes
// nothing on trust, since what it lets through may be pressed.
func readLayout(paths []device.WidgetPath, reply wire.Reply) (device.Layout, error) {
	layout := device.Layout{Size: image.Pt(reply.Width, reply.Height), Found: make([][]device.Widget, max(1, len(paths)))}
	if len(reply.Found) != len(layout.Found) {
		return layout, fmt.Errorf("`found` has %d lists in place of %d", len(reply.Found), len(layout.Found))
	}
	if reply.Width < 1 || reply.Height < 1 {
		return layout, fmt.Errorf("no window is %dx%d", reply.Width, reply.Height)
	}
	for i, told := range reply.Found {
		layout.Found[i] = make([]device.Widget, len(told))
		for j, w := range told {
			var err error
			if layout.Found[i][j], err = readWidget(w, layout.Size); err != nil {
				return layout, fmt.Errorf("the widget %.200q: %w", w.Path, err)
			}
			if len(paths) > 0 && !paths[i].Names(strings.Split(string(w.Path[1:]), "/")) {
				return layout, fmt.Errorf("the list for %q holds %.200q", paths[i], w.Path)
			}
		}
	}
	return layout, nil
}

func readWidget(w wire.Widget, window image.Point) (none device.Widget, err error) {
	if !strings.HasPrefix(string(w.Path), "/") {
		return none, errors.New("its path does not start at the root")
	}
	if len(w.Rect) != 4 || w.Rect[2] < 0 || w.Rect[3] < 0 {
		return none, errors.New("its rect is not x, y, width and height")
	}
	width, height := float64(window.X), float64(window.Y)
	area := device.Area{X: w.Rect[0] / width, Y: w.Rect[1] / height, W: w.Rect[2] / width, H: w.Rect[3] / height}
	switch w.Reach {
	case device.Reachable:
		if x, y := area.X+area.W/2, area.Y+area.H/2; min(area.W, area.H) == 0 || min(x, y) < 0 || max(x, y) >= 1 {
			w.Reach = device.OffScreen // there is nowhere to press it
		}
	case device.Hidden, device.OffScreen, device.Covered, device.Disabled:
	default:
		return none, fmt.Errorf("its reach is %.40q", w.Reach)
	}
	return device.Widget{Path: w.Path, Kind: w.Kind, Area: area, Text: w.Text, Reach: w.Reach, By: w.By}, nil
}
