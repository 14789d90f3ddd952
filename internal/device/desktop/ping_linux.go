package desktop

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"midwatch/internal/device"
	"midwatch/internal/device/process"
)

// Ping implements [device.Prober] with _NET_WM_PING, which a window answers from
// its event loop, with or without a window manager.
func (d *Device) Ping(ctx context.Context) error {
	v, err := d.lookRunning(ctx)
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
			if now, err := d.lookRunning(ctx); err != nil || !now.holds(v.main.id) {
				return err // a window that is gone reads nothing more
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// lookRunning is look for a game that the system has not stopped.
func (d *Device) lookRunning(ctx context.Context) (view, error) {
	v, err := d.look(ctx)
	if (err == nil || errors.Is(err, device.ErrNoGame)) && !d.ended() && d.suspended(v.main) {
		return view{}, device.ErrSuspended
	}
	return v, err
}

// suspended goes by the window's own process where that is known, since a
// healthy game may keep a helper stopped.
func (d *Device) suspended(w window) bool {
	if i := slices.IndexFunc(w.pids, d.game.Owns); i >= 0 {
		return process.Stopped(w.pids[i])
	}
	return d.game.Suspended()
}
