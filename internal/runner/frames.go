package runner

import (
	"context"
	"errors"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
)

const (
	// frameReading bounds the wait for frame times, which holds up the next case.
	frameReading = time.Second
	// mostMisses is how many readings in a row may fail before a cycle does without.
	mostMisses = 3
)

// A stopwatch gathers the frame times of a cycle.
type stopwatch struct {
	mark device.FrameMark
	next time.Time // the earliest for another reading

	times   event.Histogram
	sampled time.Duration
	misses  int
}

// timeFrames takes the game's latest frame times, after a case.
func (c *cycle) timeFrames(ctx context.Context) {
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
	if c.Suite.Keep && c.n > 1 && w.mark == 0 && mark != 0 {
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
	c.timeFrames(ctx) // of a game that is kept
	w := &c.frames
	if len(w.times) > 0 {
		c.emit(ctx, event.NewFrames(c.n, w.times, w.sampled))
	}
	*w = stopwatch{mark: w.mark, next: w.next}
}
