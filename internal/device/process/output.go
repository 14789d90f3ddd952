package process

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"midwatch/internal/device"
)

const (
	// maxPending is minutes of the most talkative game; readers come far
	// more often than that.
	maxPending = 16 << 20
	// maxDrain is more than the system can hold for a terminal. A drain that
	// stops there has all that was written before it began, and a game that
	// prints without pause cannot keep it going.
	maxDrain = 2 << 20
)

// Output is what a series of processes print, as a [device.Log].
type Output struct {
	wake chan struct{}

	mu      sync.Mutex
	term    *terminal // of the latest process, until it is stopped
	pending []device.Chunk
	size    int // bytes in pending
	scratch [32 << 10]byte
}

// NewOutput returns an empty Output, to be passed to [Start].
func NewOutput() *Output { return &Output{wake: make(chan struct{}, 1)} }

// Name implements [device.Log].
func (*Output) Name() string { return "output" }

// Read implements [device.Log]. It never fails.
func (o *Output) Read(_ context.Context, deliver func(device.Chunk)) error {
	o.mu.Lock()
	o.drain()
	chunks := o.pending
	o.pending, o.size = nil, 0
	select {
	case <-o.wake:
	default:
	}
	o.mu.Unlock()

	for _, chunk := range chunks {
		deliver(chunk)
	}
	return nil
}

// Wait implements [device.Log].
func (o *Output) Wait(ctx context.Context) {
	select {
	case <-o.wake:
	case <-ctx.Done():
	}
}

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
	o.pending = append(o.pending, device.Chunk{Fresh: true})
	o.notify()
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

// drain moves what the terminal holds to pending, and reports whether it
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
		o.keep(o.scratch[:n])
		total += n
	}
	return true
}

func (o *Output) keep(data []byte) {
	if o.size+len(data) > maxPending {
		// The newest output is kept: it is where a crash is told.
		o.pending, o.size = []device.Chunk{{
			Fresh: slices.ContainsFunc(o.pending, func(c device.Chunk) bool { return c.Fresh }),
			Gap:   fmt.Sprintf("the game printed over %d MiB between two reads; make its log less verbose", maxPending>>20),
		}}, 0
	}
	if len(o.pending) == 0 {
		o.pending = append(o.pending, device.Chunk{})
	}
	last := &o.pending[len(o.pending)-1]
	last.Data = append(last.Data, data...)
	o.size += len(data)
	o.notify()
}

func (o *Output) notify() {
	select {
	case o.wake <- struct{}{}:
	default:
	}
}
