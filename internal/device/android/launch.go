package android

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/pause"
)

const (
	// transition is about as long as Android takes to change windows.
	transition = 300 * time.Millisecond
	// launchLook spaces the looks at a game that is starting or stopping.
	launchLook = 50 * time.Millisecond
	// obstinate is how long something else may stay in front of a new game before it is moved.
	obstinate = 5 * time.Second
)

// Launch implements [device.Device]. The game is ready once it has the focus. It
// gets the environment as string extras of its intent.
func (d *Device) Launch(ctx context.Context, how device.Launch) (<-chan event.Exit, error) {
	d.dismissGame()
	for _, step := range []func(context.Context) error{d.resolve, d.forceStop, d.unlock} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	_ = d.log.CatchUp(ctx) // so that no word of an earlier process is taken for this one's; its reader reports trouble
	g, exit := d.follow()
	command := []string{"am", "start"} // without -W, which can hang
	for _, pair := range how.Env {
		name, value, _ := strings.Cut(pair, "=")
		command = append(command, "--es", name, value)
	}
	said, err := d.link.run(ctx, append(command, "-n", d.component)...)
	if complaint().MatchString(strings.ReplaceAll(said, d.component, "")) {
		err = fmt.Errorf("`am start` said %.300q: check `package` and `activity`", strings.TrimSpace(said))
	}
	if err == nil {
		err = d.awaitFront(ctx, g, exit)
	}
	if err != nil {
		return nil, errors.Join(err, d.Stop(ctx))
	}
	return exit, nil
}

// follow begins to listen for a new process, and to watch for its end.
func (d *Device) follow() (*game, <-chan event.Exit) {
	ctx, dismiss := context.WithCancel(context.Background())
	g := newGame(d.config.Package, d.log.pass, d.log.Add)
	g.dismiss = dismiss
	d.game, d.screen.size = g, image.Point{}
	d.log.locked(func() {
		d.log.game = g
		d.log.Add(device.Chunk{Fresh: true})
	})
	exit := make(chan event.Exit, 1)
	go func() {
		how := d.watch(ctx, g)
		close(g.ended)
		exit <- how
	}()
	return g, exit
}

func (d *Device) awaitFront(ctx context.Context, g *game, exit <-chan event.Exit) error {
	obstacle := errors.New("the game's process did not start; see `adb logcat`")
	for moved := time.Now(); ; {
		pids, err := d.pids(ctx)
		if len(pids) > 0 {
			d.log.locked(func() { g.adopt(pids[0]) })
			if _, err = d.inFront(ctx); err == nil {
				return d.greet(ctx)
			}
			if errors.Is(err, device.ErrCovered) {
				if obstacle, err = err, nil; time.Since(moved) > obstinate {
					_, moved = d.uncover(ctx, d.inFront), time.Now() // the next look tells
				}
			}
		}
		if err != nil && ctx.Err() == nil {
			return err
		}
		select {
		case how := <-exit:
			return &device.ExitError{Exit: how}
		case <-ctx.Done():
			return fmt.Errorf("%v (%w)", obstacle, ctx.Err()) //nolint:errorlint // it is no input that was refused
		case <-time.After(launchLook):
		}
	}
}

// greet gets ready to look at a game that has come up.
func (d *Device) greet(ctx context.Context) error {
	err := d.survey(ctx)
	if err == nil && len(d.screen.methods) == 0 {
		if err = d.timeMethods(ctx); !errors.Is(err, device.ErrLost) {
			err = ctx.Err() // the first capture tries again, and says what is wrong
		}
	}
	return err
}

// dismissGame stops watching the game, which tells of its end.
func (d *Device) dismissGame() {
	if d.game != nil {
		d.game.dismiss()
		<-d.game.ended
		d.game = nil
	}
}

// Stop implements [device.Device]. Android has no way to ask a game to end.
func (d *Device) Stop(ctx context.Context) error {
	if d.game == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), silence)
	defer cancel()
	defer d.dismissGame()
	return d.forceStop(ctx)
}

func (d *Device) forceStop(ctx context.Context) error {
	if _, err := d.link.run(ctx, "am", "force-stop", d.config.Package); err != nil {
		return err
	}
	for {
		if pids, err := d.pids(ctx); len(pids) == 0 {
			return err
		}
		if err := pause.For(ctx, launchLook); err != nil {
			return fmt.Errorf("the game outlived `am force-stop`: %w", err)
		}
	}
}
