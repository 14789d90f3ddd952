package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
	"midwatch/internal/event"
)

const (
	// doubt is how long a game with a stopped process gets to answer a ping: the
	// process may be only a helper.
	doubt = 500 * time.Millisecond

	folderRemedy = "check that this build has the bridge, that its log shows no error in loading it, " +
		"and that the variable " + wire.EnvFolder + " reaches it"
)

// newFolder makes the folder for one launch, so it holds nothing from an earlier
// game. Its path is absolute because the game has a working folder of its own.
func newFolder(scratch string) (wire.Folder, error) {
	parent, err := filepath.Abs(cmp.Or(scratch, os.TempDir()))
	if err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(parent, "midwatch-bridge-")
	if err != nil {
		return "", fmt.Errorf("the bridge needs a temporary folder that can be written: %w", err)
	}
	return wire.Folder(folder), nil
}

// A life is one run of a game, as a [process.Process] is.
type life interface {
	Done() <-chan struct{}
	Exit() event.Exit // once done
}

// shakeHands greets a game that has just started, and says why it did not answer.
func shakeHands(ctx context.Context, game life, greet func(context.Context) error, remedy string) error {
	greeting, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		select {
		case <-game.Done():
			stop()
		case <-greeting.Done():
		}
	}()
	err := greet(greeting)
	switch {
	case err == nil:
		return nil
	case ended(game.Done()):
		return &device.ExitError{Exit: game.Exit()}
	case ctx.Err() != nil:
		why := ctx.Err()
		if !errors.Is(err, why) {
			why = fmt.Errorf("%w; the last try: %w", why, err)
		}
		return fmt.Errorf("the game runs but never answered the bridge's handshake (%w): %s", why, remedy)
	}
	return err
}

func ended(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// probe pings a game, and gives up early on one that the system has stopped.
func probe(ctx context.Context, game device.Prober, suspended func(context.Context) bool) error {
	asking, giveUp := context.WithCancelCause(ctx)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		select {
		case <-time.After(doubt):
			if suspended(asking) {
				giveUp(device.ErrSuspended)
			}
		case <-asking.Done():
		}
	}()
	err := game.Ping(asking)
	giveUp(nil)
	<-watched
	if err != nil && (errors.Is(context.Cause(asking), device.ErrSuspended) || ctx.Err() != nil && suspended(ctx)) {
		return device.ErrSuspended
	}
	return err
}

// A meter counts round trips.
type meter struct{ traffic event.Traffic }

func (m *meter) count(since time.Time) {
	m.traffic.Calls++
	m.traffic.Took += time.Since(since)
}

// Traffic returns the round trips since it was last called, less handshakes.
func (m *meter) Traffic() (t event.Traffic) {
	t, m.traffic = m.traffic, t
	return t
}
