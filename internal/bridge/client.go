package bridge

import (
	"context"
	"errors"
	"fmt"
	"time"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
)

// longestFrame tells a wrong number from a slow frame.
const longestFrame = 24 * time.Hour

var errNotRunning = fmt.Errorf("%w: it is not running", device.ErrNoGame)

// A client asks what is asked alike through a folder and over a port.
type client func(context.Context, wire.Request) (wire.Reply, error)

// hello checks that the game answers, and in this version of the protocol.
func (ask client) hello(ctx context.Context) error {
	reply, err := ask(ctx, wire.Request{Op: wire.Hello, Protocol: wire.Version})
	if err == nil && reply.Protocol != wire.Version {
		return fmt.Errorf("the game's bridge speaks protocol %d and midwatch speaks %d: update the older of the two",
			reply.Protocol, wire.Version)
	}
	return err
}

// Ping implements [device.Prober].
func (ask client) Ping(ctx context.Context) error {
	_, err := ask(ctx, wire.Request{Op: wire.Ping})
	return err
}

// optional asks for something that a bridge need not have.
func (ask client) optional(ctx context.Context, req wire.Request, what string) (wire.Reply, error) {
	reply, err := ask(ctx, req)
	if errors.Is(err, device.ErrRefused) {
		err = fmt.Errorf("the game's bridge tells no %s (%w: it answered %s with %.200q)", what, errors.ErrUnsupported, req.Op, reply.Error)
	}
	return reply, err
}

// FramePace implements [device.FrameTimer]. Asking costs no more than a ping.
func (client) FramePace() time.Duration { return 0 }

// FrameTimes implements [device.FrameTimer]. The game forgets what it has told.
func (ask client) FrameTimes(ctx context.Context, _ device.FrameMark) ([]time.Duration, device.FrameMark, error) {
	reply, err := ask.optional(ctx, wire.Request{Op: wire.Frames}, "frame times")
	if err != nil {
		return nil, 0, err
	}
	times := make([]time.Duration, len(reply.FrameMicros))
	for i, micros := range reply.FrameMicros {
		if micros < 0 || micros > longestFrame.Microseconds() {
			return nil, 0, unreadable(wire.Frames, fmt.Errorf("no frame takes %d microseconds", micros))
		}
		times[i] = time.Duration(micros) * time.Microsecond
	}
	return times, 0, nil
}

// refusal returns the error of a reply that refuses, and else nil.
func refusal(op wire.Op, reply wire.Reply) error {
	if reply.Error == "" {
		return nil
	}
	return fmt.Errorf("%w: the game's bridge answered %s with %q", device.ErrRefused, op, reply.Error)
}

func unreadable(op wire.Op, cause error) error {
	return fmt.Errorf("the game's bridge answered %s wrongly; check it against docs/bridge.md: %w", op, cause)
}
