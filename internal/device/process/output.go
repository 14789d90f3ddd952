package process

import (
	"context"
	"sync"

	"midwatch/internal/device"
)

// maxDrain is more than the system can hold for a terminal. A drain that stops
// there has all that was written before it began, and a game that prints
// without pause cannot keep it going.
const maxDrain = 2 << 20

// Output is what a series of processes print, as a [device.Log].
type Output struct {
	queue *device.Queue

	mu      sync.Mutex
	term    *terminal // of the latest process, until it is stopped
	scratch [32 << 10]byte
}

// NewOutput returns an empty Output, to be passed to [Start].
func NewOutput() *Output { return &Output{queue: device.NewQueue()} }

// Name implements [device.Log].
func (*Output) Name() string { return "output" }

// Read implements [device.Log]. It never fails.
func (o *Output) Read(_ context.Context, deliver func(device.Chunk)) error {
	o.mu.Lock()
	o.drain()
	o.mu.Unlock()
	o.queue.Drain(deliver)
	return nil
}

// Wait implements [device.Log].
func (o *Output) Wait(ctx context.Context) { o.queue.Wait(ctx) }

// attach makes term the source. The earlier one is closed first, so nothing
// that a leftover of the earlier process prints can pass for the new one's.
func (o *Output) attach(term *terminal) {
	o.mu.Lock()
	earlier := o.term
	o.mu.Unlock()
	if earlier != nil {
		o.detach(earlier)
	}

	o.mu.Lock()
	defer o.mu.Unlock()
	o.term = term
	o.queue.Add(device.Chunk{Fresh: true})
	go term.follow(func() bool {
		o.mu.Lock()
		defer o.mu.Unlock()
		return o.term == term && o.drain()
	})
}

// detach takes the last of term's output and closes it, if it is the source.
func (o *Output) detach(term *terminal) {
	o.mu.Lock()
	current := o.term == term
	if current {
		o.drain()
		o.term = nil
	}
	o.mu.Unlock()
	if current {
		term.close() // waits for the follower, which may be waiting for the lock
	}
}

// drain moves what the terminal holds to the queue, and reports whether it
// stopped short. The caller holds the lock.
func (o *Output) drain() (more bool) {
	if o.term == nil {
		return false
	}
	for total := 0; total < maxDrain; {
		n := o.term.read(o.scratch[:])
		if n == 0 {
			return false
		}
		o.queue.Add(device.Chunk{Data: o.scratch[:n]})
		total += n
	}
	return true
}
