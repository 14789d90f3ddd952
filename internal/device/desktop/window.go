//go:build linux || windows

package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"midwatch/internal/device"
)

// smallest is the least width and height of a window that can be the game's
// picture. Toolkits keep helper windows of up to 32x32.
const smallest = 48

// A window is an application's visible top-level window, without any frame.
type window struct {
	id   windowID
	area image.Rectangle // on the screen
	pids []int           // who made it, by the system's word and by its own
}

// A view is the display at one instant.
type view struct {
	screen  image.Rectangle
	windows []window // from the bottom of the stack up
	main    window   // the largest
}

func (v view) holds(id windowID) bool {
	return slices.ContainsFunc(v.windows, func(w window) bool { return w.id == id })
}

// look returns a view of the game's windows alone. It is taken afresh for each
// call, because games replace, move and resize their windows.
func (d *Device) look(ctx context.Context) (view, error) {
	if d.game == nil {
		if err := d.Check(ctx); errors.Is(err, device.ErrLost) {
			return view{}, err
		}
		return view{}, fmt.Errorf("%w: it is not running", device.ErrNoGame)
	}
	v, err := d.survey(ctx)
	if err != nil {
		return view{}, err
	}
	if d.ended() {
		return view{}, fmt.Errorf("%w: it %v", device.ErrNoGame, d.game.Exit())
	}
	if !d.isPrivate() {
		v.windows = slices.DeleteFunc(v.windows, func(w window) bool { return !slices.ContainsFunc(w.pids, d.game.Owns) })
	}
	for _, w := range v.windows {
		size, best := w.area.Size(), v.main.area.Size()
		if min(size.X, size.Y) >= smallest && size.X*size.Y >= best.X*best.Y {
			v.main = w
		}
	}
	if v.main.id == 0 {
		return view{}, fmt.Errorf("%w: it is running, but shows nothing on display %s", device.ErrNoGame, d.conn.name)
	}
	d.shown = v.main.id
	return v, nil
}
