// Package lab is what the hosts of a lab say to each other. JetStream does all
// the queueing, leasing and storing, and only this package names its subjects.
//
// A client puts a suite's files in the [Shared] store, calls [Conn.Submit], and
// calls [Conn.Read] until the [Backlog] is over and every lane has ended or is
// lost. It then calls [Conn.End], writes the report, and calls [Conn.Clear].
//
// A worker calls [Conn.Announce] each [Beat] and looks through [Conn.Orders].
// For each device that fits one, it calls [Conn.Join] and takes cycles. It puts
// their evidence in the run's store, ships their events, and only then settles
// the lease.
//
// A call tries once, and fails soon if the hub is away; each may be repeated
// safely. Only [Queue.Take] waits for the hub to come back.
package lab

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// callTime bounds one request. An answer takes milliseconds, and one that a
	// partition swallowed never comes.
	callTime = 5 * time.Second
	// retryTime is the pause before what failed is tried again.
	retryTime = 250 * time.Millisecond
	// Three pings without an answer tell of a partition in about a lease.
	pingTime = 3 * time.Second
)

// ErrGone means that the hub does not have the run: it was collected, or never sent.
var ErrGone = errors.New("the hub has no such run")

// An Outage is a time for which the hub could not be reached.
type Outage struct {
	From, To time.Time // To is zero while it lasts
}

// A Conn is a link to the hub, which mends itself until it is closed. It is safe for concurrent use.
type Conn struct {
	nc              *nats.Conn
	js              jetstream.JetStream
	orders, workers jetstream.KeyValue
	replicas        int
	beats           sync.Map // by receipt, what ends the heartbeat of a lease

	mu      sync.Mutex
	outages []Outage
}

// Dial connects to a hub, and sets up what a lab needs on it.
func Dial(ctx context.Context, a Access) (*Conn, error) {
	c := &Conn{replicas: cmp.Or(a.Replicas, 1)}
	var err error
	c.nc, err = a.connect(nats.Name("midwatch"), nats.Timeout(callTime),
		nats.MaxReconnects(-1), nats.ReconnectWait(retryTime), nats.ReconnectJitter(retryTime, retryTime), nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(pingTime), nats.FlusherTimeout(2*callTime),
		nats.ReconnectBufSize(-1), // what was not sent fails, and is not sent late
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}), // the calls fail, and say why
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(*nats.Conn, error) { c.mark(false) }),
		nats.ReconnectHandler(func(*nats.Conn) { c.mark(true) }))
	if err != nil {
		return nil, err
	}
	if err := c.furnish(ctx); err != nil {
		c.Close()
		return nil, fmt.Errorf("%w: %s answers, but its JetStream does not: %w; see that it is enabled there", ErrAway, a.URL, err)
	}
	return c, nil
}

func (c *Conn) furnish(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, 3*callTime)
	defer cancel()
	if c.js, err = jetstream.New(c.nc); err != nil {
		return err
	}
	if c.orders, err = c.bucket(ctx, "midwatch-orders", 0); err != nil {
		return err
	}
	c.workers, err = c.bucket(ctx, "midwatch-workers", forgetTime)
	return err
}

func (c *Conn) bucket(ctx context.Context, name string, life time.Duration) (jetstream.KeyValue, error) {
	kv, err := c.js.KeyValue(ctx, name)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		return c.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name, TTL: life, Replicas: c.replicas})
	}
	return kv, err
}

// beneath returns the stream that holds a bucket, and what stands before a key in its subjects.
func (c *Conn) beneath(ctx context.Context, kv jetstream.KeyValue) (stream jetstream.Stream, prefix string, err error) {
	stream, err = c.js.Stream(ctx, "KV_"+kv.Bucket())
	return stream, "$KV." + kv.Bucket() + ".", err
}

// Close ends the link. Leases that it held lapse.
func (c *Conn) Close() { c.nc.Close() }

// Connected reports whether the hub is within reach, as far as is known.
func (c *Conn) Connected() bool { return c.nc.IsConnected() }

// Outages lists the times for which this link was down, oldest first.
func (c *Conn) Outages() []Outage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.outages)
}

func (c *Conn) mark(up bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := len(c.outages) - 1
	switch down := last >= 0 && c.outages[last].To.IsZero(); {
	case up && down:
		c.outages[last].To = time.Now()
	case !up && !down:
		c.outages = append(c.outages, Outage{From: time.Now()})
	}
}

// token turns any name into one that is safe in a subject, a key and a stream's name.
func token(name string) string {
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:10])
}

// gone turns the lack of one of a run's parts into ErrGone.
func gone(err error) error {
	for _, lack := range []error{jetstream.ErrStreamNotFound, jetstream.ErrConsumerNotFound, jetstream.ErrBucketNotFound, jetstream.ErrKeyNotFound} {
		if errors.Is(err, lack) {
			return ErrGone
		}
	}
	return err
}
