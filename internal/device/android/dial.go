package android

import (
	"context"
	"net"

	"midwatch/internal/device/android/adb"
)

// Dial implements [device.Dialer]. It may be called from any goroutine.
func (d *Device) Dial(ctx context.Context, port int) (socket net.Conn, err error) {
	err = d.link.call(ctx, func(ctx context.Context, p adb.Phone) (err error) {
		socket, err = p.Dial(ctx, port)
		return err
	})
	return socket, err
}
