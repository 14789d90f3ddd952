package lab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"midwatch/internal/event"
)

const (
	// DefaultLease is how long a silent worker keeps its cycle.
	DefaultLease = 15 * time.Second
	// ShortestLease leaves time for a heartbeat to arrive.
	ShortestLease = time.Second
	// MostCycles bounds a plan with a count, all of which is queued at once.
	MostCycles = 100_000
)

// ErrTaken means that an order of another time has the run's name.
var ErrTaken = errors.New("the hub already has a run")

// Labels describe a device, or what an order asks of one.
type Labels map[string]string

// Fit reports whether a device with these labels has all that are wanted.
func (l Labels) Fit(wanted Labels) bool {
	for key, want := range wanted {
		if has, ok := l[key]; !ok || has != want {
			return false
		}
	}
	return true
}

// An Ending is why a run hands out no more cycles.
type Ending string

// The endings. A run that goes on has none.
const (
	Finished  Ending = "finished"  // lanes end after the cycle in hand
	Cancelled Ending = "cancelled" // lanes stop at once, and ship what they have
)

// An Order is a run as workers see it.
type Order struct {
	Run      string
	Suite    string // its name, for people
	Platform string
	Phones   bool   `json:",omitempty"` // the platform is for phones, not for hosts
	Labels   Labels // what a device must have
	// Plan.Cycles is for all devices together. Without it, workers queue each
	// next number themselves until Plan.Until, so that no client need be there.
	Plan  event.Plan
	Lease time.Duration // zero means DefaultLease
	At    time.Time     // when it was sent
	// Job is the suite's parcel and the run's options, which only client and worker read.
	Job   json.RawMessage `json:",omitempty"`
	Ended Ending          `json:",omitempty"`
}

// Submit queues a run's cycles, and then shows its order to the workers.
func (c *Conn) Submit(ctx context.Context, o Order) error {
	o.Lease = cmp.Or(o.Lease, DefaultLease)
	switch {
	case o.Lease < ShortestLease:
		return fmt.Errorf("a lease of %s is too short; choose %s or more", o.Lease, ShortestLease)
	case o.Plan.Cycles > MostCycles:
		return fmt.Errorf("a lab queues at most %d cycles for a run; ask for fewer, or use --until", MostCycles)
	case o.Plan.Cycles <= 0 && o.Plan.Until.IsZero():
		return errors.New("a run in a lab needs an end; use --cycles, --until or --for")
	}
	body, err := json.Marshal(o)
	if err != nil {
		return err
	}
	if err := c.claim(ctx, o); err != nil {
		return err
	}
	if _, err := c.Order(ctx, o.Run); !errors.Is(err, ErrGone) {
		return err // nil if it was sent before
	}
	if err = c.prepare(ctx, o); err == nil {
		err = c.fill(ctx, o)
	}
	if err != nil {
		_ = c.Clear(context.WithoutCancel(ctx), o.Run) // without an order, nobody else would
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	_, err = c.orders.Create(ctx, token(o.Run), body)
	return err
}

// claim makes a run's log. That fails if another order, even at this moment, has taken the name.
func (c *Conn) claim(ctx context.Context, o Order) error {
	ctx, cancel := context.WithTimeout(ctx, 2*callTime)
	defer cancel()
	_, err := c.js.CreateStream(ctx, jetstream.StreamConfig{
		Name: logOf(o.Run), Subjects: []string{logOf(o.Run) + ".*"}, Replicas: c.replicas, Description: o.At.UTC().Format(time.RFC3339Nano),
	})
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		return fmt.Errorf("%w %s; start this one again", ErrTaken, o.Run)
	}
	return err
}

// prepare makes a run's queue and store.
func (c *Conn) prepare(ctx context.Context, o Order) error {
	ctx, cancel := context.WithTimeout(ctx, 4*callTime)
	defer cancel()
	if _, err := c.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: storeOf(o.Run), Replicas: c.replicas}); err != nil {
		return err
	}
	// Tickets stay when they are done, one to a subject, so that none is ever queued twice.
	queue, err := c.js.CreateStream(ctx, jetstream.StreamConfig{
		Name: queueOf(o.Run), Subjects: []string{queueOf(o.Run) + ".>"}, Replicas: c.replicas,
		MaxMsgsPerSubject: 1, Discard: jetstream.DiscardNew, DiscardNewPerSubject: true, AllowAtomicPublish: true,
	})
	if err != nil {
		return err
	}
	_, err = queue.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: takers, AckPolicy: jetstream.AckExplicitPolicy, AckWait: o.Lease, MaxAckPending: -1, MaxWaiting: 8192,
	})
	return err
}

// Order returns one run's order, or ErrGone.
func (c *Conn) Order(ctx context.Context, run string) (Order, error) {
	o, _, err := c.order(ctx, token(run))
	return o, err
}

func (c *Conn) order(ctx context.Context, key string) (o Order, revision uint64, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	entry, err := c.orders.Get(ctx, key)
	if err != nil {
		return o, 0, gone(err)
	}
	err = json.Unmarshal(entry.Value(), &o)
	return o, entry.Revision(), err
}

// Orders lists the runs on the hub, oldest first, with those that have ended and are not cleared.
func (c *Conn) Orders(ctx context.Context) ([]Order, error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	// Every worker asks often, and a listing by the bucket would make a consumer each time.
	stream, prefix, err := c.beneath(ctx, c.orders)
	if err != nil {
		return nil, err
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(prefix+">"))
	if err != nil {
		return nil, err
	}
	var orders []Order
	for subject := range info.State.Subjects {
		switch o, _, err := c.order(ctx, strings.TrimPrefix(subject, prefix)); {
		case err == nil:
			orders = append(orders, o)
		case !errors.Is(err, ErrGone):
			return nil, err
		}
	}
	slices.SortFunc(orders, func(a, b Order) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Run, b.Run)) })
	return orders, nil
}

// End stops the handing out of a run's cycles. Its log and store still take what lanes ship.
func (c *Conn) End(ctx context.Context, run string, why Ending) error {
	o, revision, err := c.order(ctx, token(run))
	if err != nil || o.Ended == why || o.Ended == Cancelled {
		return err
	}
	o.Ended = why
	body, err := json.Marshal(o)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	_, err = c.orders.Update(ctx, token(run), body, revision)
	return err
}

// Clear removes all of a run from the hub. Whoever then asks for it gets ErrGone.
func (c *Conn) Clear(ctx context.Context, run string) error {
	ctx, cancel := context.WithTimeout(ctx, 4*callTime)
	defer cancel()
	// The order goes last, so that what a failure leaves can still be seen.
	for _, err := range []error{c.js.DeleteStream(ctx, queueOf(run)), c.js.DeleteStream(ctx, logOf(run)), c.js.DeleteObjectStore(ctx, storeOf(run))} {
		if err != nil && !errors.Is(gone(err), ErrGone) {
			return err
		}
	}
	stream, prefix, err := c.beneath(ctx, c.orders)
	if err != nil {
		return err
	}
	return stream.Purge(ctx, jetstream.WithPurgeSubject(prefix+token(run))) // the bucket's own purge leaves a marker for ever
}
