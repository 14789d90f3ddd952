//go:build linux || windows

package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"midwatch/internal/device"
)

// raiseWait is how long a window manager gets to bring the game forward: longer
// than its animations.
const raiseWait = time.Second

// reach returns a view in which input would go to the game: it has the focus,
// and nothing foreign covers the points, which are in its main window's
// coordinates. It brings the game forward if need be.
func (d *Device) reach(ctx context.Context, points ...image.Point) (view, error) {
	c := d.conn
	for deadline := time.Now().Add(raiseWait); ; {
		late := time.Now().After(deadline) // first, so that a slow look still gets its raise
		v, err := d.look(ctx)
		if err != nil {
			return view{}, err
		}
		if err := d.checkRights(v); err != nil {
			return view{}, err
		}
		for _, p := range points {
			if err := v.checkBounds(p); err != nil {
				return view{}, err
			}
		}
		obstacle, err := await(ctx, c, func() (string, error) { return c.obstacle(v, points), nil })
		if err != nil || obstacle == "" {
			return v, err
		}
		if late {
			return view{}, fmt.Errorf("%w: %s, even after raising the game; %s", device.ErrRefused, obstacle, coverRemedy)
		}
		c.bringForward(v)
		if err := d.pause(ctx, poll); err != nil {
			return view{}, err
		}
	}
}

func (v view) checkBounds(p image.Point) error {
	switch at, size := v.onScreen(p), v.main.area.Size(); {
	case !at.In(v.main.area):
		return fmt.Errorf("%w: %v is outside the game's %dx%d window; check the point and the suite's screen size", device.ErrRefused, p, size.X, size.Y)
	case !at.In(v.screen):
		return fmt.Errorf("%w: %v is in a part of the game's %dx%d window that is off the %dx%d screen; use a smaller window or a larger display",
			device.ErrRefused, p, size.X, size.Y, v.screen.Dx(), v.screen.Dy())
	}
	return nil
}

func (v view) onScreen(p image.Point) image.Point { return p.Add(v.main.area.Min) }

// obstacle says what would keep input from the game, if anything.
func (c *conn) obstacle(v view, points []image.Point) string {
	if i := slices.IndexFunc(points, func(p image.Point) bool { return !c.showsGame(v, v.onScreen(p)) }); i >= 0 {
		return fmt.Sprintf("another window covers %v", points[i])
	}
	// A screen locker takes all keys without taking the focus. It is told from
	// a mere overlap by covering the middle and every corner.
	if r := v.main.area.Intersect(v.screen).Inset(1); len(points) == 0 && !r.Empty() {
		probes := []image.Point{r.Min.Add(r.Max).Div(2), r.Min, r.Max, {r.Min.X, r.Max.Y}, {r.Max.X, r.Min.Y}}
		if !slices.ContainsFunc(probes, func(at image.Point) bool { return c.showsGame(v, at) }) {
			return "another window covers the game"
		}
	}
	if !c.focusInGame(v) {
		return "another window has the keyboard's focus"
	}
	return ""
}

// awaitReturn waits for a minimised game that has been asked to come back.
func (d *Device) awaitReturn(ctx context.Context) error {
	_, err := d.reach(ctx)
	for deadline := time.Now().Add(raiseWait); errors.Is(err, device.ErrNoGame) && time.Now().Before(deadline); {
		if err = d.pause(ctx, poll); err == nil {
			_, err = d.reach(ctx)
		}
	}
	return err
}
