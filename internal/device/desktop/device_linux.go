package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"slices"
	"strings"

	"midwatch/internal/device"
	"midwatch/internal/device/process"
)

// A host is the X server that shows the game.
type host struct {
	private image.Point // the size of the private display; zero on the user's own
	display display
	server  *xvfb // nil on the user's display
}

// SharedDisplay names the user's display, the same however DISPLAY spells it. It
// is empty if the game gets a private one.
func (c Config) SharedDisplay() string {
	name := os.Getenv("DISPLAY")
	if c.Headless != (image.Point{}) {
		return ""
	}
	// The screens of one display share a pointer and a keyboard.
	if a, err := (display{name: name}).address(); err == nil {
		return fmt.Sprintf("%s:%d", strings.TrimPrefix(a.host, "localhost"), a.number)
	}
	return name
}

// Open connects to the user's display, or starts a private one.
func Open(ctx context.Context, config Config) (*Device, error) {
	d := &Device{config: config, out: process.NewOutput()}
	if config.SharedDisplay() == "" {
		d.private = cmp.Or(config.Headless, config.Screen, image.Pt(1920, 1080))
	} else {
		d.display = userDisplay()
	}
	if err := d.connect(ctx); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Device) isPrivate() bool { return d.private != image.Point{} }

func (d *Device) connect(ctx context.Context) (err error) {
	if d.isPrivate() {
		if d.server, err = startXvfb(ctx, d.private, d.config); err != nil {
			return err
		}
		d.display = d.server.display
	}
	if d.conn, err = dial(ctx, d.display); err != nil {
		return errors.Join(err, d.disconnect(ctx))
	}
	return nil
}

func (d *Device) disconnect(ctx context.Context) (err error) {
	if d.conn != nil {
		d.conn.close()
	}
	if d.server != nil {
		err = d.server.stop(ctx)
	}
	d.conn, d.server = nil, nil
	return err
}

// Check implements [device.Repairer].
func (d *Device) Check(ctx context.Context) error {
	if d.conn == nil {
		return fmt.Errorf("%w: there is no connection to display %s", device.ErrLost, d.display.name)
	}
	return d.conn.sync(ctx)
}

// Repair implements [device.Repairer]. Unless the server is well, it connects
// afresh, to a new server if it is private.
func (d *Device) Repair(ctx context.Context) error {
	if err := d.Stop(ctx); err != nil {
		return err
	}
	if err := d.Check(ctx); !errors.Is(err, device.ErrLost) {
		return err
	}
	err := d.disconnect(ctx)
	if err == nil {
		err = d.connect(ctx)
	}
	if err != nil && ctx.Err() == nil && !errors.Is(err, device.ErrLost) {
		return fmt.Errorf("%w: %w", device.ErrLost, err)
	}
	return err
}

// Name implements [device.Device].
func (d *Device) Name() string {
	if d.isPrivate() {
		return fmt.Sprintf("Xvfb %dx%d", d.private.X, d.private.Y)
	}
	return "X11 " + d.display.name
}

func (d *Device) env() []string { return slices.Concat(x11Env(), d.config.Env, d.display.env()) }

// x11Env keeps a game off Wayland, and its keys away from an input method.
func x11Env() []string {
	return []string{
		"WAYLAND_DISPLAY=", // unset, it would mean wayland-0
		"XDG_SESSION_TYPE=x11",
		"SDL_VIDEODRIVER=x11", "SDL_VIDEO_DRIVER=x11", "GDK_BACKEND=x11", "QT_QPA_PLATFORM=xcb",
		"XMODIFIERS=@im=none",
	}
}

// checkFit refuses a window that a private display cannot show. A part of each
// picture would be black, and the images there would take the blame.
func (d *Device) checkFit(v view) error {
	size := v.main.area.Size()
	if !d.isPrivate() || size.X <= d.private.X && size.Y <= d.private.Y {
		return nil
	}
	return fmt.Errorf("the game's %dx%d window does not fit the %dx%d private display: set `headless: %dx%d`, or have the game open a smaller window",
		size.X, size.Y, d.private.X, d.private.Y, max(size.X, d.private.X), max(size.Y, d.private.Y))
}

// Close implements [device.Device].
func (d *Device) Close(ctx context.Context) error {
	err := d.Stop(ctx)
	d.game = nil // even one that cannot be killed: there is no display to ask about it
	return errors.Join(err, d.disconnect(ctx))
}
