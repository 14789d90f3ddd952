package desktop

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"
)

// pingRecheck is how often a window that has not answered is checked to be
// still there.
const pingRecheck = 50 * time.Millisecond

// Ping implements [device.Prober] with _NET_WM_PING, which a window answers from
// its event loop, with or without a window manager.
func (d *Device) Ping(ctx context.Context) error {
	v, err := d.look(ctx)
	if err != nil {
		return err
	}
	c := d.conn
	protocols, err := await(ctx, c, func() ([]uint32, error) { return c.property(v.main.id, c.atoms.protocols), nil })
	if err != nil {
		return err
	}
	if !slices.Contains(protocols, uint32(c.atoms.ping)) {
		return errors.ErrUnsupported
	}

	for len(c.pongs) > 0 {
		<-c.pongs
	}
	stamp := uint32(time.Now().UnixMicro())
	c.message(v.main.id, xproto.EventMaskNoEvent, v.main.id, c.atoms.protocols, [5]uint32{uint32(c.atoms.ping), stamp, uint32(v.main.id)})
	recheck := time.NewTicker(pingRecheck)
	defer recheck.Stop()
	for {
		select {
		case answered := <-c.pongs:
			if answered == stamp {
				return nil
			}
		case <-recheck.C:
			if now, err := d.look(ctx); err != nil || !now.holds(v.main.id) {
				return err // a window that is gone reads nothing more
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
