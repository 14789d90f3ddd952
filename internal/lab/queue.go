package lab

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"midwatch/internal/pause"
)

const (
	// takers is the one consumer that all of a run's lanes share.
	takers = "lanes"
	// pullTime is how long a lane asks for work before it looks whether any can still come.
	pullTime = time.Second
	// fillBatch is half of what a server takes in one batch by default.
	fillBatch = 500
)

// ErrNoMore means that a run has no further cycle to give.
var ErrNoMore = errors.New("the run has no more cycles")

func queueOf(run string) string { return "midwatch-queue-" + token(run) }

// A Ticket is a cycle in the queue. One that is put back is a new ticket, of the next round.
type Ticket struct {
	Cycle int
	Round int      `json:",omitempty"`
	Tried []string `json:",omitempty"` // the lanes that handed it back
	Lost  int      `json:",omitempty"` // how many leases on it have lapsed
}

func (t Ticket) message(run string) (subject string, body []byte) {
	body, _ = json.Marshal(t) // numbers and strings cannot fail
	return fmt.Sprintf("%s.%d.%d", queueOf(run), t.Round, t.Cycle), body
}

// unlessQueued forgives the refusal of a ticket that the queue has already.
func unlessQueued(err error) error {
	if api, ok := errors.AsType[*jetstream.APIError](err); ok && strings.Contains(api.Description, "maximum messages per subject") {
		return nil
	}
	return err
}

func (c *Conn) enqueue(ctx context.Context, run string, t Ticket) error {
	subject, body := t.message(run)
	return unlessQueued(c.publish(ctx, run, subject, body))
}

// fill queues the cycles that are known at the start.
func (c *Conn) fill(ctx context.Context, o Order) error {
	for first, last := 1, max(o.Plan.Cycles, 1); first <= last; first += fillBatch {
		if err := c.batch(ctx, o.Run, first, min(first+fillBatch-1, last)); unlessQueued(err) != nil {
			return err
		}
	}
	return nil
}

// batch queues some cycles, all or none, for one write to the hub's disk.
func (c *Conn) batch(ctx context.Context, run string, first, last int) error {
	ctx, cancel := context.WithTimeout(ctx, 4*callTime)
	defer cancel()
	id := rand.Text()
	for n := first; ; n++ {
		msg := &nats.Msg{Header: nats.Header{"Nats-Batch-Id": {id}, "Nats-Batch-Sequence": {strconv.Itoa(n - first + 1)}}}
		msg.Subject, msg.Data = Ticket{Cycle: n}.message(run)
		if n == last {
			msg.Header.Set("Nats-Batch-Commit", "1")
			_, err := c.js.PublishMsg(ctx, msg)
			return err
		}
		if err := c.nc.PublishMsg(msg); err != nil {
			return err
		}
	}
}

// A Backlog is what is left of a run's queue.
type Backlog struct {
	Waiting, Leased int
	// Over means that no cycle will begin any more. Lanes may still be in one:
	// after Plan.Until, or if another lane settled it first.
	Over bool
}

// Backlog looks at a run's queue.
func (c *Conn) Backlog(ctx context.Context, o Order) (Backlog, error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	consumer, err := c.js.Consumer(ctx, queueOf(o.Run), takers)
	if err != nil {
		return Backlog{}, gone(err)
	}
	info := consumer.CachedInfo()
	b := Backlog{Waiting: int(info.NumPending), Leased: info.NumAckPending}
	b.Over = o.Ended != "" || o.Plan.Cycles > 0 && b.Waiting+b.Leased == 0 || o.late() && info.Delivered.Stream > 0
	return b, nil
}

func (o Order) late() bool { return !o.Plan.Until.IsZero() && !time.Now().Before(o.Plan.Until) }

// A Queue is one lane's end of a run's queue. One goroutine takes from it.
type Queue struct {
	conn      *Conn
	order     Order
	lane      string
	attempted func(cycle int) bool
	consumer  jetstream.Consumer

	life  context.Context // of the heartbeats
	close context.CancelFunc
	held  sync.Map // the cycles whose leases are kept alive
}

// Join opens a run's queue for a lane, whose name is unique in the run.
// Attempted tells whether the lane has begun a cycle before, for then it is not given it again.
func (c *Conn) Join(ctx context.Context, run, lane string, attempted func(cycle int) bool) (*Queue, error) {
	o, err := c.Order(ctx, run)
	if err != nil {
		return nil, err
	}
	q := &Queue{conn: c, order: o, lane: lane, attempted: attempted}
	call, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	if q.consumer, err = c.js.Consumer(call, queueOf(run), takers); err != nil {
		return nil, gone(err)
	}
	q.life, q.close = context.WithCancel(context.WithoutCancel(ctx))
	return q, nil
}

// Close lets the leases lapse that are not settled. They can be settled all the same.
func (q *Queue) Close() { q.close() }

// Take waits for a cycle, through any outage, and keeps its lease alive until
// that is settled or the queue is closed. It waits as long as any lane holds a
// lease, this one too, as that cycle may come back. The error is ErrNoMore or the context's.
func (q *Queue) Take(ctx context.Context) (Lease, error) {
	for ctx.Err() == nil {
		l, err := q.try(ctx)
		switch {
		case errors.Is(err, ErrGone), errors.Is(err, ErrNoMore), q.conn.nc.IsClosed():
			return Lease{}, ErrNoMore
		case err != nil && q.order.late():
			return Lease{}, ErrNoMore
		case err != nil:
			_ = pause.For(ctx, retryTime)
		case l.Cycle > 0:
			return q.hold(l), nil
		}
	}
	return Lease{}, context.Cause(ctx)
}

// try asks once, and returns a zero lease if there is nothing for this lane yet.
func (q *Queue) try(ctx context.Context) (Lease, error) {
	o, err := q.conn.Order(ctx, q.order.Run)
	if err != nil {
		return Lease{}, err
	}
	if o.Ended != "" {
		return Lease{}, ErrNoMore
	}
	if o.Plan.Cycles == 0 || o.late() {
		b, err := q.conn.Backlog(ctx, o)
		if err == nil && b.Over {
			err = ErrNoMore
		} else if err == nil && b.Waiting == 0 {
			err = q.extend(ctx)
		}
		if err != nil {
			return Lease{}, err
		}
	}
	msg, err := q.pull()
	if err != nil {
		return Lease{}, err
	}
	if msg == nil {
		b, err := q.conn.Backlog(ctx, o)
		if err == nil && b.Over {
			err = ErrNoMore
		}
		return Lease{}, err
	}
	l := Lease{Run: o.Run, Lane: q.lane, Receipt: msg.Reply()}
	meta, err := msg.Metadata()
	if err != nil {
		return Lease{}, err
	}
	if json.Unmarshal(msg.Data(), &l.Ticket) != nil || l.Cycle < 1 {
		return Lease{}, msg.Term()
	}
	l.Lost += int(meta.NumDelivered) - 1
	_, mine := q.held.Load(l.Cycle)
	switch {
	case !o.Plan.Allows(l.Cycle, time.Now()):
		return Lease{}, ErrNoMore
	case mine && !slices.Contains(l.Tried, q.lane) && meta.NumDelivered > 1:
		return Lease{}, nil // it lapsed while the hub was away; the first receipt still settles it
	case l.Lost >= mostLost:
		return Lease{}, q.conn.giveUp(ctx, l, fmt.Sprintf("its lease was lost %d times", l.Lost))
	case mine || slices.Contains(l.Tried, q.lane) || q.attempted(l.Cycle):
		return Lease{}, q.decline(ctx, l)
	case ctx.Err() != nil:
		return Lease{}, q.conn.Release(context.WithoutCancel(ctx), l)
	}
	return l, nil
}

// pull is not cut short by a context, lest a cycle be leased to nobody.
func (q *Queue) pull() (jetstream.Msg, error) {
	wait := pullTime
	if q.order.Plan.Cycles == 0 {
		wait = retryTime // another lane may have taken the ticket that this one queued
	}
	batch, err := q.consumer.Fetch(1, jetstream.FetchMaxWait(wait))
	if err != nil {
		return nil, err
	}
	if msg := <-batch.Messages(); msg != nil {
		return msg, nil
	}
	return nil, batch.Error()
}

// extend queues the next number of a run that ends by the clock. Lanes that race queue it once.
func (q *Queue) extend(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	stream, err := q.conn.js.Stream(ctx, queueOf(q.order.Run))
	if err != nil {
		return gone(err)
	}
	last, err := stream.GetLastMsgForSubject(ctx, queueOf(q.order.Run)+".0.*")
	if err != nil {
		return err
	}
	var t Ticket
	if err := json.Unmarshal(last.Data, &t); err != nil {
		return err
	}
	return q.conn.enqueue(ctx, q.order.Run, Ticket{Cycle: t.Cycle + 1})
}

// decline leaves a cycle that this lane has attempted to another, or gives it up if there is none.
func (q *Queue) decline(ctx context.Context, l Lease) error {
	l.Tried = l.tried()
	workers, err := q.conn.Workers(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(workers, func(w Worker) bool { return w.couldTake(l) }) {
		return q.conn.giveUp(ctx, l, "no other device was there to try it")
	}
	if err := q.conn.Release(ctx, l); err != nil {
		return err
	}
	if q.order.Plan.Cycles == 0 && !q.order.late() {
		// This ticket keeps the queue from looking empty, and the lane must have work.
		if err := q.extend(ctx); err != nil {
			return err
		}
	}
	return pause.For(ctx, pullTime)
}
