package desktop

import (
	"context"
	"errors"
	"fmt"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/device/process"
	"midwatch/internal/device/win32"
)

// A host is what is kept between pictures.
type host struct {
	method   string        // how the last one was taken
	printing chan struct{} // holds a value while a window is being asked to draw itself
}

// A conn is the desktop of midwatch's own session.
type conn struct {
	name    string
	lost    context.Context // never ends: a locked desktop can come back
	refusal error           // of an input since the last sync
	aimed   mouseInput      // the last move
	moved   time.Time
	usable  time.Time // when the session was last found so
}

// SharedDisplay names the desktop, which a game on Windows never has to itself.
func (Config) SharedDisplay() string { return fmt.Sprintf("Windows session %d", sessionID()) }

// Open takes the desktop as it is. Check tells whether it can be used.
func Open(_ context.Context, config Config) (*Device, error) {
	win32.UseRealPixels()
	return &Device{
		host: host{method: fromScreen, printing: make(chan struct{}, 1)}, config: config, out: process.NewOutput(),
		conn: &conn{name: config.SharedDisplay(), lost: context.Background()},
	}, nil
}

// Sweep has nothing to do: there are no private displays.
func Sweep(context.Context, string) {}

// Name implements [device.Device].
func (d *Device) Name() string { return d.conn.name }

func (*Device) isPrivate() bool     { return false }
func (*Device) checkFit(view) error { return nil }
func (d *Device) env() []string     { return d.config.Env }

// Check implements [device.Repairer]. A desktop that is locked or disconnected is lost.
func (d *Device) Check(ctx context.Context) error {
	bar, err := await(ctx, d.conn, func() (barrier, error) { return sessionBarrier(), nil })
	if err == nil && bar != (barrier{}) {
		return fmt.Errorf("%w: %s. %s", device.ErrLost, bar.seen, bar.remedy)
	}
	return err
}

// checkLately is Check for each look, which spares the session manager most of them.
func (d *Device) checkLately(ctx context.Context) error {
	const lately = 100 * time.Millisecond
	if time.Since(d.conn.usable) < lately {
		return nil
	}
	err := d.Check(ctx)
	if err == nil {
		d.conn.usable = time.Now()
	}
	return err
}

// Repair implements [device.Repairer]. Only a person can unlock a desktop.
func (d *Device) Repair(ctx context.Context) error {
	if err := d.Stop(ctx); err != nil {
		return err
	}
	return d.Check(ctx)
}

// Close implements [device.Device].
func (d *Device) Close(ctx context.Context) error { return d.Stop(ctx) }

// await runs ask, and returns as soon as it does or the context ends. Since ask
// may outlive the call, it must change nothing that is used afterwards.
func await[T any](ctx context.Context, _ *conn, ask func() (T, error)) (T, error) {
	var none, answer T
	if err := ctx.Err(); err != nil {
		return none, err
	}
	done := make(chan error, 1)
	go func() {
		var err error
		answer, err = ask()
		done <- err
	}()
	select {
	case err := <-done:
		return answer, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// sync tells whether the inputs so far were taken. None is ever left on its way.
func (c *conn) sync(ctx context.Context) error {
	err := errors.Join(c.refusal, ctx.Err())
	c.refusal = nil
	return err
}

func (c *conn) flush(context.Context) { c.refusal = nil }
func (*conn) tidy(context.Context)    {}
