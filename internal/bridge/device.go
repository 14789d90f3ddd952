// Package bridge talks to code inside a game: as a device by itself, or as a
// companion beside one. docs/bridge.md describes the protocol.
package bridge

import (
	"context"
	"errors"
	"image"
	"os"
	"slices"
	"time"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
	"midwatch/internal/device/process"
	"midwatch/internal/event"
)

// A Device launches a game that carries a bridge, and sees and plays it through
// that alone.
type Device struct {
	client
	meter
	spec    process.Spec
	scratch string
	output  *process.Output
	game    *process.Process // nil when stopped
	link    *link            // to game

	released time.Time
	gripped  *image.Point // where the pointer is held down
}

var (
	_ device.Device  = (*Device)(nil)
	_ device.Hoverer = (*Device)(nil)
	_ device.Locator = (*Device)(nil)
	_ device.Prober  = (*Device)(nil)
)

// Open prepares to run the game. Nothing starts until [Device.Launch]. The
// bridge's folders are made in scratch, or if that is empty in the system's
// temporary folder.
func Open(spec process.Spec, scratch string) (*Device, error) {
	if len(spec.Command) == 0 {
		return nil, errors.New("a bridge needs the command that starts the game")
	}
	d := &Device{spec: spec, scratch: scratch, output: process.NewOutput()}
	d.client = func(ctx context.Context, req wire.Request) (wire.Reply, error) {
		reply, _, err := d.call(ctx, req)
		return reply, err
	}
	return d, nil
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
	folder, err := newFolder(d.scratch)
	if err != nil {
		return nil, err
	}
	spec := d.spec
	spec.Env = slices.Concat(spec.Env, []string{wire.EnvFolder + "=" + string(folder), wire.EnvBeside + "="}, how.Env)
	game, err := process.Start(spec, d.output)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(string(folder)))
	}
	d.game, d.link = game, &link{folder: folder, ended: game.Done()}
	if err := shakeHands(ctx, game, client(d.link.ask).hello, folderRemedy); err != nil {
		return nil, errors.Join(err, d.Stop(ctx))
	}
	return game.Exited(), nil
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
	return probe(ctx, d.client, func(context.Context) bool { return d.game != nil && d.game.Suspended() })
}

func (d *Device) call(ctx context.Context, req wire.Request) (reply wire.Reply, taken bool, err error) {
	if d.link == nil {
		return reply, false, errNotRunning
	}
	defer d.count(time.Now())
	return d.link.call(ctx, req)
}
