package device

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// mostQueued is minutes of the most talkative game; readers come far more often than that.
const mostQueued = 16 << 20

// A Queue holds one stream's chunks until its [Log] is read.
type Queue struct {
	wake chan struct{}

	mu     sync.Mutex
	chunks []Chunk
	size   int
}

// NewQueue returns an empty queue.
func NewQueue() *Queue { return &Queue{wake: make(chan struct{}, 1)} }

// Add takes a copy of the chunk.
func (q *Queue) Add(c Chunk) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.size += len(c.Data); q.size > mostQueued {
		// The newest is kept: it is where a crash is told.
		q.chunks, q.size = []Chunk{{
			Fresh: slices.ContainsFunc(q.chunks, func(c Chunk) bool { return c.Fresh }),
			Gap:   fmt.Sprintf("the game printed over %d MiB between two reads; make its log less verbose", mostQueued>>20),
		}}, len(c.Data)
	}
	if n := len(q.chunks); n > 0 && !c.Fresh && c.Gap == "" && c.Early == q.chunks[n-1].Early && c.Header == q.chunks[n-1].Header {
		q.chunks[n-1].Data = append(q.chunks[n-1].Data, c.Data...)
	} else {
		c.Data = slices.Clone(c.Data)
		q.chunks = append(q.chunks, c)
	}
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// Drain passes on all that has been added.
func (q *Queue) Drain(deliver func(Chunk)) {
	q.mu.Lock()
	chunks := q.chunks
	q.chunks, q.size = nil, 0
	select {
	case <-q.wake:
	default:
	}
	q.mu.Unlock()
	for _, c := range chunks {
		deliver(c)
	}
}

// Wait returns when something has been added, or when the context ends.
func (q *Queue) Wait(ctx context.Context) {
	select {
	case <-q.wake:
	case <-ctx.Done():
	}
}
