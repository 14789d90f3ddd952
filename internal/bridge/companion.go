package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
)

var errUntimed = fmt.Errorf("neither the bridge nor the device tells frame times (%w)", errors.ErrUnsupported)

// A Companion is a bridge beside a device. It finds widgets, and probes and
// times the game; where it cannot, it asks the device. It is used from the
// device's goroutine.
type Companion struct {
	meter
	dev     device.Device
	way     Way
	talk    *talk // nil with no launch behind it
	game    *stay
	untimed bool // this bridge tells no frame times
}

// Beside puts a bridge, reached in a way, beside a device. The game must be
// launched through [Companion.Launch].
func Beside(dev device.Device, way Way) *Companion { return &Companion{dev: dev, way: way} }

// A stay is the life of a game that a device runs.
type stay struct {
	done chan struct{}
	exit event.Exit
}

func (s *stay) Done() <-chan struct{} { return s.done }
func (s *stay) Exit() event.Exit      { return s.exit }

// Launch is [device.Device.Launch] for a game that is ready only when its bridge
// has answered. Each launch has a link of its own.
func (c *Companion) Launch(ctx context.Context, how device.Launch) (<-chan event.Exit, error) {
	if c.talk != nil {
		if err := errors.Join(c.dev.Stop(ctx), c.Close()); err != nil {
			return nil, err
		}
	}
	game := &stay{done: make(chan struct{})}
	talk, err := c.way(ctx, game.done)
	if err != nil {
		return nil, err
	}
	how.Env = slices.Concat(talk.env, how.Env)
	exit, err := c.dev.Launch(ctx, how)
	if err != nil {
		return nil, errors.Join(err, talk.end())
	}
	exited := make(chan event.Exit, 1)
	go func() {
		game.exit = <-exit
		close(game.done)
		exited <- game.exit
	}()
	if err := shakeHands(ctx, game, talk.greet, talk.remedy); err != nil {
		stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTime)
		defer cancel()
		return nil, errors.Join(err, c.dev.Stop(stopping), talk.end())
	}
	c.talk, c.game = talk, game
	return exited, nil
}

// stopTime bounds the end of a game whose launch has run out of time. A phone
// cannot be told to end it under a context that is over.
const stopTime = 5 * time.Second

// Close ends the link, and leaves the device alone.
func (c *Companion) Close() error {
	if c.talk == nil {
		return nil
	}
	defer func() { c.talk = nil }()
	return c.talk.end()
}

func (c *Companion) running() bool { return c.talk != nil && !ended(c.game.done) }

// Widgets implements [device.Locator].
func (c *Companion) Widgets(ctx context.Context, paths ...device.WidgetPath) (device.Layout, error) {
	if !c.running() {
		return device.Layout{}, errNotRunning
	}
	defer c.count(time.Now())
	return c.talk.Widgets(ctx, paths...)
}

// Tree implements [device.Locator].
func (c *Companion) Tree(ctx context.Context) (device.Layout, error) {
	if !c.running() {
		return device.Layout{}, errNotRunning
	}
	defer c.count(time.Now())
	return c.talk.Tree(ctx)
}

// Ping implements [device.Prober].
func (c *Companion) Ping(ctx context.Context) error {
	if !c.running() {
		return errNotRunning
	}
	own := func(context.Context) error { return errors.ErrUnsupported }
	if prober, ok := c.dev.(device.Prober); ok {
		own = prober.Ping
	}
	began := time.Now()
	// The device is free while the bridge is waited for.
	err := probe(ctx, c.talk, func(ctx context.Context) bool { return errors.Is(own(ctx), device.ErrSuspended) })
	if errors.Is(err, errors.ErrUnsupported) {
		return own(ctx)
	}
	c.count(began)
	return err
}

// FrameTimes implements [device.FrameTimer].
func (c *Companion) FrameTimes(ctx context.Context, after device.FrameMark) ([]time.Duration, device.FrameMark, error) {
	if !c.running() {
		return nil, 0, errNotRunning
	}
	if timer, ok := c.talk.peer.(device.FrameTimer); ok && !c.untimed {
		began := time.Now()
		times, mark, err := timer.FrameTimes(ctx, after)
		if c.count(began); !errors.Is(err, errors.ErrUnsupported) {
			return times, mark, err
		}
	}
	c.untimed = true
	if timer, ok := c.dev.(device.FrameTimer); ok {
		return timer.FrameTimes(ctx, after)
	}
	return nil, 0, errUntimed
}

// FramePace implements [device.FrameTimer].
func (c *Companion) FramePace() time.Duration {
	if timer, ok := c.dev.(device.FrameTimer); ok && c.untimed {
		return timer.FramePace()
	}
	return 0
}
