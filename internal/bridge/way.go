package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	"midwatch/internal/bridge/poco"
	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
	"midwatch/internal/pause"
)

const (
	// knockPause spaces the tries at a port that the game has yet to open.
	knockPause = 50 * time.Millisecond
	// vacancy is how long a port gets to come free of the game before.
	vacancy = time.Second
)

// A Way readies the link to a game that is about to be launched. The channel
// closes when that game ends.
type Way func(ctx context.Context, ended <-chan struct{}) (*talk, error)

type peer interface {
	device.Locator
	device.Prober
}

// A talk is the link to one launch of a game.
type talk struct {
	peer
	env    []string                    // what the game must be told
	greet  func(context.Context) error // waits until the bridge answers
	remedy string                      // if it never does
	end    func() error
}

// ByFolder is the way through a folder, which is made in scratch.
func ByFolder(scratch string) Way {
	return func(_ context.Context, ended <-chan struct{}) (*talk, error) {
		folder, err := newFolder(scratch)
		if err != nil {
			return nil, err
		}
		ask := client((&link{folder: folder, ended: ended}).ask)
		return &talk{
			peer: ask, env: []string{wire.EnvFolder + "=" + string(folder), wire.EnvBeside + "=1"},
			greet: ask.hello, remedy: folderRemedy, end: func() error { return os.RemoveAll(string(folder)) },
		}, nil
	}
}

// ByPort is the way to this package's protocol at a port of the device.
func ByPort(dev device.Device, port int) Way {
	return overPort(dev, port, func(dial Dial) *talk {
		s := &socket{dial: dial}
		ask := client(s.call)
		return &talk{
			peer: ask, end: func() error { s.hangUp(); return nil },
			greet: knock(ask.hello, func(err error) bool { return errors.Is(err, errDown) }),
			remedy: fmt.Sprintf("check that this build has the bridge, that its log shows no error in loading it, "+
				"and that it is started with %s%d", wire.PortFlag, port),
		}
	})
}

// ByPoco is the way to the Poco SDK at a port of the device.
func ByPoco(dev device.Device, port int) Way {
	return overPort(dev, port, func(dial Dial) *talk {
		sdk := poco.New(dial)
		dump := func(ctx context.Context) error { // the one call that every SDK has
			_, err := sdk.Tree(ctx)
			return err
		}
		return &talk{
			peer: sdk, end: sdk.Close, greet: knock(dump, func(error) bool { return true }),
			remedy: fmt.Sprintf("check that this build starts the Poco SDK, and that its log says that it listens on port %d", port),
		}
	})
}

func overPort(dev device.Device, port int, open func(Dial) *talk) Way {
	remote, isRemote := dev.(device.Dialer)
	dial := func(ctx context.Context) (net.Conn, error) {
		if isRemote {
			return remote.Dial(ctx, port)
		}
		return new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	}
	return func(ctx context.Context, _ <-chan struct{}) (*talk, error) {
		// On a phone the game itself may be up from before, until the launch ends it.
		if !isRemote && taken(ctx, dial) {
			return nil, fmt.Errorf("something already listens on port %d, and would be taken for the game: end it, or give the bridge another port", port)
		}
		t := open(dial)
		if !isRemote { // only a game on this machine inherits the variable
			t.env = []string{wire.EnvFolder + "="}
		}
		return t, nil
	}
}

// taken reports whether something listens, and goes on doing so.
func taken(ctx context.Context, dial Dial) bool {
	ctx, cancel := context.WithTimeout(ctx, vacancy)
	defer cancel()
	for answered := false; ; answered = true {
		conn, err := dial(ctx)
		if err != nil {
			return answered && (ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded) || os.IsTimeout(err))
		}
		_ = conn.Close()
		_ = pause.For(ctx, vacancy/4)
	}
}

// knock repeats a greeting for as long as its error says that it came too early.
func knock(greet func(context.Context) error, early func(error) bool) func(context.Context) error {
	return func(ctx context.Context) error {
		var last error
		for {
			err := greet(ctx)
			if err != nil && ctx.Err() != nil {
				return cmp.Or(last, err) // a try that was cut short says less
			}
			if last = err; err == nil || !early(err) {
				return err
			}
			_ = pause.For(ctx, knockPause)
		}
	}
}
