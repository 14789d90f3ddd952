package desktop

import (
	"context"
	"image"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

// The pointer's buttons.
const (
	leftButton = 1
	wheelUp    = 4
	wheelDown  = 5
	wheelLeft  = 6
	wheelRight = 7
)

// fake presses or releases a button or a key.
func (c *conn) fake(action, which byte) {
	xtest.FakeInput(c.x, action, which, 0, xproto.WindowNone, 0, 0, 0)
}

func (c *conn) press()   { c.fake(xproto.ButtonPress, leftButton) }
func (c *conn) release() { c.fake(xproto.ButtonRelease, leftButton) }

// turn turns the wheel by one notch.
func (c *conn) turn(way image.Point) {
	button := map[image.Point]byte{{0, -1}: wheelUp, {0, 1}: wheelDown, {-1, 0}: wheelLeft, {1, 0}: wheelRight}[way]
	c.fake(xproto.ButtonPress, button)
	c.fake(xproto.ButtonRelease, button)
}

func (c *conn) pointsAt(ctx context.Context, at image.Point) (bool, error) {
	pointer, err := await(ctx, c, xproto.QueryPointer(c.x, c.root).Reply)
	return err == nil && pointer.SameScreen && at == image.Pt(int(pointer.RootX), int(pointer.RootY)), err
}

func (c *conn) move(ctx context.Context, at image.Point) error {
	xtest.FakeInput(c.x, xproto.MotionNotify, 0, 0, c.root, int16(at.X), int16(at.Y), 0)
	return c.sync(ctx)
}
