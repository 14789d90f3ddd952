package desktop

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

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
			return view{}, fmt.Errorf("%w: %s, even after raising the game; close that window or unlock the screen, or set `headless: WxH` for a private display", device.ErrRefused, obstacle)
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

// showsGame reports whether a press at this place on the screen would land in
// one of the game's windows.
func (c *conn) showsGame(v view, at image.Point) bool {
	for id := c.root; id != xproto.WindowNone; {
		if v.holds(id) {
			return true
		}
		under, err := xproto.TranslateCoordinates(c.x, c.root, id, int16(at.X), int16(at.Y)).Reply()
		if err != nil {
			break
		}
		id = under.Child
	}
	return false
}

func (c *conn) focusInGame(v view) bool {
	focus, err := xproto.GetInputFocus(c.x).Reply()
	if err != nil {
		return false
	}
	for id := focus.Focus; id > xproto.InputFocusPointerRoot; {
		if v.holds(id) {
			return true
		}
		tree, err := xproto.QueryTree(c.x, id).Reply()
		if err != nil {
			break
		}
		id = tree.Parent
	}
	return false
}

// bringForward raises the game's windows in their order, so that its dialogs
// stay on top, and focuses the main one.
func (c *conn) bringForward(v view) {
	const fromPager = 2 // the user's own wish, which no focus-stealing rule holds back
	c.message(c.root, xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify, v.main.id, c.atoms.active, [5]uint32{fromPager})
	for _, w := range v.windows {
		xproto.ConfigureWindow(c.x, w.id, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
	}
	xproto.SetInputFocus(c.x, xproto.InputFocusParent, v.main.id, xproto.TimeCurrentTime)
}
