package client

import (
	"context"
	"fmt"
	"time"

	"midwatch/internal/event"
)

// A noteKey is the same for notes that tell of the same thing.
type noteKey struct {
	kind   event.NoteKind
	device string
	cycle  int
	at     int64 // of an outage
}

func keyOf(n event.Note) noteKey {
	k := noteKey{kind: n.Kind, device: n.Device, cycle: n.Cycle}
	if n.Kind == event.HubAway {
		k.at = n.At.UnixMicro()
	}
	return k
}

// note records what has not been noted before.
func (c *Client) note(ctx context.Context, n event.Note) error {
	if c.noted[keyOf(n)] {
		return nil
	}
	err := c.append(ctx, n)
	c.noted[keyOf(n)] = err == nil
	return err
}

// noteLeases tells of each lane that lost a cycle to another, without having given it back.
func (c *Client) noteLeases(ctx context.Context, latest *attempt, others []*attempt) error {
	for _, loser := range others {
		taker := latest
		if taker.At.Before(loser.At) { // its word was held up
			loser, taker = taker, loser
		}
		if loser.returned {
			continue
		}
		if err := c.note(ctx, event.Note{Kind: event.LeaseLost, At: taker.At, Device: loser.key, Cycle: loser.Cycle, Detail: taker.key + " took the cycle over"}); err != nil {
			return err
		}
	}
	return nil
}

// noteOutages tells of each time that the hub was away, once it is back.
func (c *Client) noteOutages(ctx context.Context) error {
	for _, o := range c.Conn.Outages() {
		if o.To.IsZero() {
			continue
		}
		detail := fmt.Sprintf("the host that collects the run could not reach it for %s", o.To.Sub(o.From).Round(100*time.Millisecond))
		if err := c.note(ctx, event.Note{Kind: event.HubAway, At: o.From, Detail: detail}); err != nil {
			return err
		}
	}
	return nil
}

// noteLosses tells of the lanes whose workers have fallen silent. Until all
// of the log is read, such a lane may yet turn out to have ended. One that has
// spoken since the workers were listed is of a worker that has come back.
func (c *Client) noteLosses(ctx context.Context, allRead bool) error {
	c.caughtUp = c.caughtUp || allRead
	for _, w := range c.workers {
		for key, l := range c.lanes {
			if c.caughtUp && w.Lost && l.worker == w.Name && l.started && l.end == nil && l.seen.Before(c.polled) {
				if err := c.noteLoss(ctx, key, l, c.polled.Add(-w.Silent)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// noteLoss tells of a lane's worker once, in whichever cycle it was last heard.
func (c *Client) noteLoss(ctx context.Context, key string, l *lane, at time.Time) error {
	for k := range c.noted {
		if k.kind == event.WorkerLost && k.device == key {
			return nil
		}
	}
	n := event.Note{Kind: event.WorkerLost, At: at, Device: key, Detail: "the worker " + l.worker + " fell silent"}
	if l.open != nil {
		n.Cycle = l.open.Cycle
	}
	return c.note(ctx, n)
}
