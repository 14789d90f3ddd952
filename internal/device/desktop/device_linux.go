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
	"time"

	"github.com/jezek/xgb/xproto"

	"midwatch/internal/device"
	"midwatch/internal/device/process"
	"midwatch/internal/event"
)

// poll is how often a window is looked for while it is awaited: a fraction of a
// frame, at a cost of a few round trips.
const poll = 4 * time.Millisecond

// A Device is an X display and the game on it. It implements [device.Device],
// [device.Hoverer], [device.Prober], [device.Waker] and [device.Repairer].
type Device struct {
	config  Config
	private image.Point // the size of the private display; zero on the user's own
	out     *process.Output

	display display
	server  *xvfb // nil on the user's display
	conn    *conn // nil while disconnected
	game    *process.Process
	moved   time.Time     // when the pointer was last moved
	shown   xproto.Window // the game's main window when it was last seen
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

// Output implements [device.Device].
func (d *Device) Output() device.Log { return d.out }

// Launch implements [device.Device]. The game is ready once it has a window
// with the keyboard's focus.
func (d *Device) Launch(ctx context.Context, how device.Launch) (<-chan event.Exit, error) {
	if err := d.Repair(ctx); err != nil {
		return nil, err
	}
	spec := d.config.Spec
	spec.Env = slices.Concat(x11Env(), spec.Env, d.display.env(), how.Env)
	var err error
	if d.game, err = process.Start(spec, d.out); err != nil {
		return nil, err
	}
	if err := d.awaitWindow(ctx); err != nil {
		return nil, errors.Join(err, d.Stop(ctx))
	}
	return d.game.Exited(), nil
}

// x11Env keeps a game off Wayland, and its keys away from an input method.
func x11Env() []string {
	return []string{
		"WAYLAND_DISPLAY=", // unset, it would mean wayland-0
		"XDG_SESSION_TYPE=x11",
		"SDL_VIDEODRIVER=x11", "SDL_VIDEO_DRIVER=x11", "GDK_BACKEND=x11", "QT_QPA_PLATFORM=xcb",
		"XMODIFIERS=@im=none",
	}
}

func (d *Device) awaitWindow(ctx context.Context) error {
	obstacle := errors.New("the game showed no window: see its output, and check that the command opens one and stays in the foreground")
	for {
		// Noted before the look, so that a game which ended because the
		// display did is not blamed.
		ended := d.ended()
		v, err := d.reach(ctx)
		switch {
		case err == nil:
			return d.checkFit(v)
		case errors.Is(err, device.ErrLost):
			return err
		case ended:
			return &device.ExitError{Exit: d.game.Exit()}
		case errors.Is(err, device.ErrRefused):
			obstacle = err
		}
		if err := d.pause(ctx, poll); err != nil {
			return fmt.Errorf("%w (%w)", obstacle, err)
		}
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

func (d *Device) ended() bool {
	if d.game == nil {
		return true
	}
	select {
	case <-d.game.Done():
		return true
	default:
		return false
	}
}

// pause waits for the time, but no longer than the game runs: a key held past
// its end would repeat into the next window.
func (d *Device) pause(ctx context.Context, length time.Duration) error {
	timer := time.NewTimer(length)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-d.game.Done():
	case <-d.conn.lost.Done():
		return context.Cause(d.conn.lost)
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Stop implements [device.Device].
func (d *Device) Stop(ctx context.Context) error {
	if d.game == nil {
		return nil
	}
	if err := d.game.Stop(ctx); err != nil {
		return err
	}
	d.game, d.shown = nil, xproto.WindowNone
	d.conn.returnKeys()
	d.conn.flush(ctx)
	return nil
}

// Close implements [device.Device].
func (d *Device) Close(ctx context.Context) error {
	err := d.Stop(ctx)
	d.game = nil // even one that cannot be killed: there is no display to ask about it
	return errors.Join(err, d.disconnect(ctx))
}
