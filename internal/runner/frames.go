package runner

import (
	"context"
	"errors"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/player"
	"midwatch/internal/suite"
)

const (
	// frameReading bounds the wait for frame times, which holds up the next case.
	frameReading = time.Second
	// frameBatch spaces the readings of a timer that keeps every frame until it is asked.
	frameBatch = 10 * time.Second
	// mostMisses is how many readings in a row may fail before a cycle does without.
	mostMisses = 3
)

// A stopwatch gathers the frame times of a cycle.
type stopwatch struct {
	mark device.FrameMark
	next time.Time // the earliest for another reading
	due  time.Time // until then, a reading may be put off
	owed bool      // one has been

	times   event.Histogram
	sampled time.Duration
	misses  int
}

// timeFrames takes the game's latest frame times after a case, unless they will keep.
func (c *cycle) timeFrames(ctx context.Context) {
	if c.frames.owed = time.Now().Before(c.frames.due); !c.frames.owed {
		c.readFrames(ctx)
	}
}

// saveFrames takes a reading that was put off, ahead of the game's end.
func (c *cycle) saveFrames(ctx context.Context) {
	if c.frames.owed && c.player.Life() != player.Frozen {
		c.readFrames(ctx)
	}
	c.frames.owed = false
}

// endsGame reports whether the steps expect the game to exit.
func endsGame(steps []suite.Step) bool {
	for step := range suite.Walk(steps) {
		if e, ok := step.Action.(suite.Expect); ok && e.Exit != nil {
			return true
		}
	}
	return false
}

func (c *cycle) readFrames(ctx context.Context) {
	w := &c.frames
	timer, ok := c.Rig.FrameTimer()
	if !ok || w.misses == mostMisses || time.Now().Before(w.next) || !c.running() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, min(c.Suite.Limits.React, frameReading))
	defer cancel()
	times, mark, err := timer.FrameTimes(ctx, w.mark)
	w.next = time.Now().Add(timer.FramePace())
	if err != nil { // a game or a device in trouble is for the next case to find
		if w.misses++; errors.Is(err, errors.ErrUnsupported) {
			w.misses = mostMisses
		}
		return
	}
	if timer.FramePace() == 0 {
		w.due = time.Now().Add(frameBatch)
	}
	if c.Suite.Keep && c.nth > 1 && w.mark == 0 && mark != 0 {
		times = nil // with no mark to go by, the cycle before may have counted these
	}
	if w.mark, w.misses = mark, 0; w.times == nil {
		w.times = event.Histogram{}
	}
	w.times.Add(times...)
	for _, took := range times {
		w.sampled += took
	}
}

// recordFrames emits the cycle's frame times.
func (c *cycle) recordFrames(ctx context.Context) {
	c.readFrames(ctx) // of a game that is kept
	w := &c.frames
	if len(w.times) > 0 {
		c.emit(ctx, event.NewFrames(c.n, w.times, w.sampled))
	}
	*w = stopwatch{mark: w.mark, next: w.next}
}
