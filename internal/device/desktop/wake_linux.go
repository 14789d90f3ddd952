package desktop

import (
	"context"
	"errors"

	"github.com/jezek/xgb/dpms"
	"github.com/jezek/xgb/xproto"

	"midwatch/internal/device"
)

// Wake implements [device.Waker].
func (d *Device) Wake(ctx context.Context) error {
	if err := d.Check(ctx); err != nil {
		return err
	}
	c := d.conn
	xproto.ForceScreenSaver(c.x, xproto.ScreenSaverReset)
	if c.has("DPMS") {
		dpms.ForceLevel(c.x, dpms.DPMSModeOn) // refused, harmlessly, where DPMS is off
	}
	_, err := d.reach(ctx)
	if !errors.Is(err, device.ErrNoGame) || d.ended() || !d.minimised(ctx) {
		return err
	}
	// By the ICCCM, mapping is how an iconic window is made normal.
	xproto.MapWindow(c.x, d.shown)
	c.bringForward(view{main: window{id: d.shown}})
	return d.awaitReturn(ctx)
}

// leave takes the focus away, which needs no window manager.
func (d *Device) leave(ctx context.Context, _ view) error {
	xproto.SetInputFocus(d.conn.x, xproto.InputFocusNone, xproto.WindowNone, xproto.TimeCurrentTime)
	return d.conn.sync(ctx)
}

// minimised reports whether a window manager has put the game's window away, as
// an icon or on another desktop. A window that the game hid itself stays hidden.
func (d *Device) minimised(ctx context.Context) bool {
	const withdrawn = 0 // in WM_STATE
	c, id := d.conn, d.shown
	managed, err := await(ctx, c, func() (bool, error) {
		state := c.property(id, c.atoms.state)
		return len(state) > 0 && state[0] != withdrawn, nil
	})
	return err == nil && managed
}
