package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"midwatch/internal/event"
	"midwatch/internal/pause"
)

const (
	// mostLost leases end a cycle: it may be what kills the workers.
	mostLost = 5
)

// A Lease is a lane's hold on a cycle. It can be stored as JSON and settled
// after a restart, or after it has lapsed: by Done, HandBack or Release.
type Lease struct {
	Ticket
	Run, Lane string
	Receipt   string
}

// hold starts a lease's heartbeat.
func (q *Queue) hold(l Lease) Lease {
	ctx, cancel := context.WithCancel(q.life)
	q.held.Store(l.Cycle, true)
	q.conn.beats.Store(l.Receipt, func() { cancel(); q.held.Delete(l.Cycle) })
	go func() {
		defer q.conn.beats.Delete(l.Receipt)
		for pause.For(ctx, max(q.order.Lease/5, 100*time.Millisecond)) == nil && !q.conn.nc.IsClosed() {
			_ = q.conn.nc.Publish(l.Receipt, []byte("+WPI")) // "in progress"; the next may get through
		}
	}()
	return l
}

// Done settles a cycle for good. All of its events and evidence must be on the hub.
func (c *Conn) Done(ctx context.Context, l Lease) error {
	call, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	_, err := c.nc.RequestWithContext(call, l.Receipt, []byte("+ACK"))
	if errors.Is(err, nats.ErrNoResponders) {
		err = c.unheard(ctx, l.Run, err)
	}
	if err == nil || errors.Is(err, ErrGone) {
		if stop, ok := c.beats.LoadAndDelete(l.Receipt); ok {
			stop.(func())()
		}
	}
	return err
}

// HandBack settles a cycle that the lane abandoned with no PASS or FAIL. It
// goes to another lane, or is given up if that has been tried enough.
func (c *Conn) HandBack(ctx context.Context, l Lease) error {
	if l.Tried = l.tried(); len(l.Tried) >= event.MostAttempts {
		return c.giveUp(ctx, l, fmt.Sprintf("%d devices abandoned it", len(l.Tried)))
	}
	return c.Release(ctx, l)
}

// Release puts a cycle back in the queue, and holds nothing against it.
func (c *Conn) Release(ctx context.Context, l Lease) error {
	next := l.Ticket
	next.Round++
	if err := c.enqueue(ctx, l.Run, next); err != nil {
		return err
	}
	return c.Done(ctx, l)
}

func (c *Conn) giveUp(ctx context.Context, l Lease, why string) error {
	if err := c.Ship(ctx, l.Run, Entry{Lane: l.Lane, GivenUp: &GivenUp{Cycle: l.Cycle, Why: why, At: time.Now()}}); err != nil {
		return err
	}
	return c.Done(ctx, l)
}

// tried lists the lanes that have attempted the cycle, with the lease's own.
func (l Lease) tried() []string {
	if slices.Contains(l.Tried, l.Lane) {
		return l.Tried
	}
	return append(slices.Clone(l.Tried), l.Lane)
}
