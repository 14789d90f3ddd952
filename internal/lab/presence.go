package lab

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// Beat is how often a worker announces itself.
	Beat = 2 * time.Second
	// LostAfter is the silence after which a worker is taken for lost.
	LostAfter = 5 * Beat
	// forgetTime is how long a lost worker is listed.
	forgetTime = 24 * time.Hour
)

// A Worker is a host, and the devices that it offers.
type Worker struct {
	Name     string
	Instance string `json:",omitempty"` // differs at each start, to tell a restart or two hosts of one name
	Version  string `json:",omitempty"`
	Devices  []Device

	// Workers fills these in, by the hub's clock.
	Silent time.Duration `json:"-"`
	Lost   bool          `json:"-"`
}

// A Device is one thing that a worker can run a lane on.
type Device struct {
	Name    string
	Phone   bool   `json:",omitempty"` // or else it plays desktop and bridge platforms
	Labels  Labels `json:",omitempty"`
	Battery *int   `json:",omitempty"` // percent, if known
	// Run and Lane are set from Join to the lane's end; Cycle and Case while it is in one.
	Run   string `json:",omitempty"`
	Lane  string `json:",omitempty"`
	Cycle int    `json:",omitempty"`
	Case  string `json:",omitempty"`
	// Aside says, by run, why the device takes no more of it.
	Aside map[string]string `json:",omitempty"`
}

// couldTake reports whether a worker has a lane in the lease's run that has not tried its cycle.
func (w Worker) couldTake(l Lease) bool {
	return !w.Lost && slices.ContainsFunc(w.Devices, func(d Device) bool {
		return d.Run == l.Run && d.Aside[l.Run] == "" && !slices.Contains(l.Tried, d.Lane)
	})
}

// Announce tells the lab of a worker as it is now.
func (c *Conn) Announce(ctx context.Context, w Worker) error {
	body, err := json.Marshal(w)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	_, err = c.workers.Put(ctx, token(w.Name), body)
	return err
}

// Leave takes a worker that stops in good order off the list.
func (c *Conn) Leave(ctx context.Context, name string) error {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	return c.workers.Delete(ctx, token(name))
}

// Workers lists the workers by name. Just after an outage none is taken for lost: each needs time to come back.
func (c *Conn) Workers(ctx context.Context) ([]Worker, error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	stream, _, err := c.beneath(ctx, c.workers)
	if err != nil {
		return nil, err
	}
	entries, err := list(ctx, c.workers)
	settled := !slices.ContainsFunc(c.Outages(), func(o Outage) bool { return o.To.IsZero() || time.Since(o.To) < LostAfter })
	var workers []Worker
	for _, entry := range entries {
		var w Worker
		if json.Unmarshal(entry.Value(), &w) == nil {
			w.Silent = max(stream.CachedInfo().TimeStamp.Sub(entry.Created()), 0)
			w.Lost = settled && w.Silent > LostAfter
			workers = append(workers, w)
		}
	}
	slices.SortFunc(workers, func(a, b Worker) int { return cmp.Compare(a.Name, b.Name) })
	return workers, err
}

// list returns all that a bucket holds.
func list(ctx context.Context, kv jetstream.KeyValue) ([]jetstream.KeyValueEntry, error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	watch, err := kv.WatchAll(ctx, jetstream.IgnoreDeletes())
	if err != nil {
		return nil, err
	}
	defer func() { _ = watch.Stop() }()
	var entries []jetstream.KeyValueEntry
	for {
		select {
		case entry, open := <-watch.Updates():
			if !open {
				return nil, ErrAway
			}
			if entry == nil {
				return entries, nil
			}
			entries = append(entries, entry)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
