// Package bridge drives a game through code inside it, by files in a folder, on
// any operating system. docs/bridge.md describes the protocol.
package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"time"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
	"midwatch/internal/device/process"
	"midwatch/internal/event"
)

// doubt is how long a game with a stopped process gets to answer a ping: the
// process may be only a helper.
const doubt = 500 * time.Millisecond

// A Device launches a game that carries a bridge, and sees and plays it through
// that alone.
type Device struct {
	spec    process.Spec
	scratch string
	output  *process.Output
	game    *process.Process // nil when stopped
	link    *link            // to game

	released time.Time
}

var (
	_ device.Device  = (*Device)(nil)
	_ device.Hoverer = (*Device)(nil)
	_ device.Prober  = (*Device)(nil)
)

// Open prepares to run the game. Nothing starts until [Device.Launch]. The
// bridge's folders are made in scratch, or if that is empty in the system's
// temporary folder.
func Open(spec process.Spec, scratch string) (*Device, error) {
	if len(spec.Command) == 0 {
		return nil, errors.New("a bridge needs the command that starts the game")
	}
	return &Device{spec: spec, scratch: cmp.Or(scratch, os.TempDir()), output: process.NewOutput()}, nil
}

// Name implements [device.Device].
func (d *Device) Name() string { return "bridge" }

// Output implements [device.Device].
func (d *Device) Output() device.Log { return d.output }

// Launch implements [device.Device]. The game is ready when it has answered the
// handshake.
func (d *Device) Launch(ctx context.Context, how device.Launch) (<-chan event.Exit, error) {
	if err := d.Stop(ctx); err != nil {
		return nil, err
	}
	// A folder for each launch holds nothing from an earlier game. Its path is
	// made absolute because the game has a working folder of its own.
	parent, err := filepath.Abs(d.scratch)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp(parent, "midwatch-bridge-")
	if err != nil {
		return nil, fmt.Errorf("the bridge needs a temporary folder that can be written: %w", err)
	}
	spec := d.spec
	spec.Env = slices.Concat(spec.Env, []string{wire.EnvFolder + "=" + folder}, how.Env)
	game, err := process.Start(spec, d.output)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	d.game, d.link = game, &link{folder: wire.Folder(folder), ended: game.Done()}
	if err := d.shakeHands(ctx); err != nil {
		return nil, errors.Join(err, d.Stop(ctx))
	}
	return game.Exited(), nil
}

func (d *Device) shakeHands(ctx context.Context) error {
	reply, _, err := d.link.call(ctx, wire.Request{Op: wire.Hello, Protocol: wire.Version})
	switch {
	case errors.Is(err, device.ErrNoGame):
		return &device.ExitError{Exit: d.game.Exit()}
	case err != nil && errors.Is(err, ctx.Err()):
		return fmt.Errorf("the game runs but never answered the bridge's handshake (%w): "+
			"check that this build has the bridge, that its log shows no error in loading it, "+
			"and that the variable %s reaches it", ctx.Err(), wire.EnvFolder)
	case err != nil:
		return err
	case reply.Protocol != wire.Version:
		return fmt.Errorf("the game's bridge speaks protocol %d and midwatch speaks %d: update the older of the two",
			reply.Protocol, wire.Version)
	}
	return nil
}

// Stop implements [device.Device].
func (d *Device) Stop(ctx context.Context) error {
	if d.game == nil {
		return nil
	}
	err := errors.Join(d.game.Stop(ctx), os.RemoveAll(string(d.link.folder)))
	d.game, d.link = nil, nil
	return err
}

// Close implements [device.Device].
func (d *Device) Close(ctx context.Context) error { return d.Stop(ctx) }

// Capture implements [device.Device].
func (d *Device) Capture(ctx context.Context, frame *image.RGBA) error {
	reply, _, err := d.call(ctx, wire.Request{Op: wire.Capture})
	if err != nil {
		return err
	}
	if err := d.link.folder.ReadPicture(image.Pt(reply.Width, reply.Height), frame); err != nil {
		return unreadable(wire.Capture, err)
	}
	return nil
}

// Ping implements [device.Prober].
func (d *Device) Ping(ctx context.Context) error {
	asking, giveUp := context.WithCancel(ctx)
	defer giveUp()
	game := d.game
	suspended := func() bool { return game != nil && game.Suspended() }
	watch := time.AfterFunc(doubt, func() {
		if suspended() {
			giveUp()
		}
	})
	defer watch.Stop()
	_, _, err := d.call(asking, wire.Request{Op: wire.Ping})
	if err != nil && asking.Err() != nil && (ctx.Err() == nil || suspended()) {
		return device.ErrSuspended
	}
	return err
}

func (d *Device) call(ctx context.Context, req wire.Request) (reply wire.Reply, taken bool, err error) {
	if d.link == nil {
		return reply, false, fmt.Errorf("%w: it is not running", device.ErrNoGame)
	}
	return d.link.call(ctx, req)
}
