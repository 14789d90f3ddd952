package lab

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// largestMessage is well under the 1 MiB that a server takes by default.
	largestMessage = 512 << 10
	// readBatch is the most messages that one Read takes.
	readBatch = 128
)

func logOf(run string) string { return "midwatch-log-" + token(run) }

// An Entry is one item of a run's log. All of it is a worker's word, to be checked before use as a path.
type Entry struct {
	Lane   string
	Worker string `json:",omitempty"`
	// Number counts a lane's entries from 1. A reader meets them in order, but may meet some again.
	Number int             `json:",omitempty"`
	Event  json.RawMessage `json:",omitempty"` // as package event encodes it
	Files  []File          `json:",omitempty"` // evidence, already in the run's store
	// GivenUp is set on the queue's own entries, which have no number and no event.
	GivenUp *GivenUp `json:",omitempty"`
}

// A File is a piece of evidence.
type File struct {
	Path string // with slashes, from the lane's folder
	Hash Hash
}

// GivenUp tells that a cycle is handed out no more. An attempt at it may count all the same.
type GivenUp struct {
	Cycle int
	Why   string
	At    time.Time
}

// A shipment is one message of the log. Entries too large for one are in the store.
type shipment struct {
	Entries json.RawMessage `json:",omitempty"`
	Stored  Hash            `json:",omitempty"`
}

// Ship adds entries of any size to a run's log, all or none, for one write to
// the hub's disk. They are safe there when it returns nil.
func (c *Conn) Ship(ctx context.Context, run string, entries ...Entry) error {
	all, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	s := shipment{Entries: all}
	if len(all) > largestMessage {
		s = shipment{Stored: HashOf(all)}
		if err := c.Put(ctx, run, s.Stored, bytes.NewReader(all)); err != nil {
			return err
		}
	}
	body, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return c.publish(ctx, run, logOf(run)+".entries", body)
}

func (c *Conn) publish(ctx context.Context, run, subject string, body []byte) error {
	call, cancel := context.WithTimeout(ctx, 2*callTime)
	defer cancel()
	_, err := c.js.Publish(call, subject, body)
	if errors.Is(err, jetstream.ErrNoStreamResponse) {
		return c.unheard(ctx, run, err)
	}
	return err
}

// unheard tells a run that is gone from a hub that is not ready.
func (c *Conn) unheard(ctx context.Context, run string, err error) error {
	if _, lack := c.Order(ctx, run); errors.Is(lack, ErrGone) {
		return ErrGone
	}
	return err
}

// A Position is how far a run's log has been read. Zero is its start.
type Position uint64

// Read returns the next entries of a run's log, and the position after them. It
// does not wait: no entries and no error mean that all so far has been read.
func (c *Conn) Read(ctx context.Context, run string, from Position) ([]Entry, Position, error) {
	call, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	stream, err := c.js.Stream(call, logOf(run))
	if err != nil {
		return nil, from, gone(err)
	}
	var entries []Entry
	at, last := from, Position(stream.CachedInfo().State.LastSeq)
	for ; at < last && (at < from+readBatch || len(entries) == 0); at++ {
		more, err := c.shipment(ctx, run, stream, at+1)
		if err != nil && len(entries) == 0 {
			return nil, from, err
		} else if err != nil {
			break // the next call meets it
		}
		entries = append(entries, more...)
	}
	return entries, at, nil
}

func (c *Conn) shipment(ctx context.Context, run string, stream jetstream.Stream, at Position) ([]Entry, error) {
	call, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	msg, err := stream.GetMsg(call, uint64(at))
	if err != nil {
		return nil, gone(err)
	}
	var s shipment
	if err := json.Unmarshal(msg.Data, &s); err != nil {
		return nil, fmt.Errorf("message %d of the run's log: %w", at, err)
	}
	if s.Stored != "" {
		var stored bytes.Buffer
		if err := c.Get(ctx, run, s.Stored, &stored); err != nil {
			return nil, err
		}
		s.Entries = stored.Bytes()
	}
	var entries []Entry
	err = json.Unmarshal(s.Entries, &entries)
	return entries, err
}
