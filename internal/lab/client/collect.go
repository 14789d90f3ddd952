package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/lab"
	"midwatch/internal/record"
)

const (
	// widestGap bounds the numbers that are passed over when entries are missing from the log.
	widestGap = 1 << 20
	// largestBatch keeps a write short, since other runs may be waiting for the record.
	largestBatch = 1024
)

// A collector is what has been read of a run's log.
type collector struct {
	position lab.Position
	lanes    map[string]*lane   // by key
	attempts map[int][]*attempt // by cycle
	noted    map[noteKey]bool
	kept     int64 // bytes of evidence
	full     bool  // it has been said that the budget is spent
}

// A lane is one device's share of the run.
type lane struct {
	journal      *record.Journal
	name, worker string // as the hub knows them
	read, stored int    // the numbers of the last entries

	started bool
	end     *event.RunEnded
	open    *attempt  // nil between cycles
	latest  time.Time // when its last cycle began, by its worker's clock
	seen    time.Time // when it last showed life
}

// An attempt is a lane's go at a cycle.
type attempt struct {
	event.CycleStarted
	key      string
	returned bool // the lane gave the cycle back itself
}

func newCollector(known event.Run) collector {
	c := collector{lanes: map[string]*lane{}, attempts: map[int][]*attempt{}, noted: map[noteKey]bool{}}
	for _, n := range known.Notes {
		c.noted[keyOf(n)] = true
	}
	return c
}

// takeSome records the first of some entries, and says how many. As far as they are in
// order they share one write to the disk; anything amiss is left to [Client.take].
func (c *Client) takeSome(ctx context.Context, entries []lab.Entry) (int, error) {
	batch, err := c.inOrder(ctx, entries[:min(len(entries), largestBatch)])
	if err != nil {
		return 0, err
	}
	entries = entries[:max(len(batch), 1)]
	writing, cancel := context.WithTimeout(ctx, writeTime)
	defer cancel()
	if len(batch) == 0 || c.Journal.ReplayTogether(writing, batch) != nil {
		for _, entry := range entries {
			if err := c.take(ctx, entry); err != nil {
				return 0, err
			}
		}
		return len(entries), nil
	}
	for i, entry := range entries {
		key := record.LaneKey(entry.Lane)
		l := c.lanes[key]
		c.stored(key, l, entry.Number, batch[i].Event)
		if err := c.follow(ctx, key, l, entry.Number, batch[i].Event); err != nil {
			return 0, err
		}
	}
	return len(entries), nil
}

// inOrder decodes entries, and fetches their evidence, for as long as each is the next that its lane lacks.
func (c *Client) inOrder(ctx context.Context, entries []lab.Entry) (batch []record.Numbered, err error) {
	ahead := map[*lane]int{}
	for _, entry := range entries {
		e, unreadable := event.Decode(entry.Event)
		if unreadable != nil && len(entry.Event) > 0 || entry.GivenUp != nil {
			break
		}
		l, err := c.lane(ctx, record.LaneKey(entry.Lane), entry)
		if err != nil {
			return nil, err
		}
		if ahead[l]++; entry.Number != l.stored+ahead[l] || entry.Number <= l.read {
			break
		}
		if err := c.fetch(ctx, l.journal.Dir, entry.Files); err != nil && len(batch) == 0 {
			return nil, err
		} else if err != nil {
			break // the next call meets it
		}
		batch = append(batch, record.Numbered{Lane: l.journal, Number: uint64(entry.Number), Event: e})
	}
	return batch, nil //nolint:nilerr // the next call begins with the entry that failed
}

// take records an entry, after its evidence. After an error it may be given the entry again.
func (c *Client) take(ctx context.Context, entry lab.Entry) error {
	if g := entry.GivenUp; g != nil {
		return c.note(ctx, event.Note{Kind: event.GivenUp, At: g.At, Cycle: g.Cycle, Detail: g.Why})
	}
	key := record.LaneKey(entry.Lane)
	l, err := c.lane(ctx, key, entry)
	if err != nil || entry.Number <= l.read {
		return err
	}
	var e event.Event
	if len(entry.Event) > 0 {
		if e, err = event.Decode(entry.Event); err != nil {
			e = lostEvent(key, err)
		}
	}
	if entry.Number > l.stored {
		if err := c.fetch(ctx, l.journal.Dir, entry.Files); err != nil {
			return err
		}
		if err := c.store(ctx, key, l, entry.Number, e); err != nil {
			return fmt.Errorf("%w; %w", err, errRecord)
		}
	}
	return c.follow(ctx, key, l, entry.Number, e)
}

func (c *Client) lane(ctx context.Context, key string, entry lab.Entry) (*lane, error) {
	if l := c.lanes[key]; l != nil {
		return l, nil
	}
	ctx, cancel := context.WithTimeout(ctx, writeTime)
	defer cancel()
	var stored uint64
	journal, err := c.Journal.Lane(ctx, key)
	if err == nil {
		stored, err = journal.Replayed(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; %w", err, errRecord)
	}
	c.lanes[key] = &lane{journal: journal, name: entry.Lane, worker: entry.Worker, stored: int(stored)}
	return c.lanes[key], nil
}

// store records a lane's event, which may be nil. What the record refuses, or
// the log lacks, gives way to a note that keeps the run from passing.
func (c *Client) store(ctx context.Context, key string, l *lane, number int, e event.Event) error {
	ctx, cancel := context.WithTimeout(ctx, writeTime)
	defer cancel()
	if gap := number - l.stored - 1; gap > 0 {
		err := c.note(ctx, lostEvent(key, fmt.Errorf("the hub lacks its entries %d to %d", l.stored+1, number-1)))
		if err != nil || gap > widestGap {
			return err
		}
		if err := l.journal.Replay(ctx, uint64(l.stored+1), make([]event.Event, gap)...); err != nil {
			return err
		}
	}
	if err := l.journal.Replay(ctx, uint64(number), e); err != nil {
		// If the fault is the disk's, the event must stay unread, for the next attach.
		if errors.Is(err, context.DeadlineExceeded) || record.Unwritable(err) {
			return err
		}
		e = lostEvent(key, err)
		if err := l.journal.Replay(ctx, uint64(number), e); err != nil {
			return err
		}
	}
	c.stored(key, l, number, e)
	return nil
}

// stored shows an event that is now on record.
func (c *Client) stored(key string, l *lane, number int, e event.Event) {
	l.stored = number
	if n, ok := e.(event.Note); ok {
		n.Device = key
		c.noted[keyOf(n)] = true
		c.Show("", n)
	} else if e != nil {
		c.Show(key, e)
	}
}

func lostEvent(key string, why error) event.Note {
	return event.Note{Kind: event.EventsLost, At: time.Now(), Device: key, Detail: why.Error()}
}

// follow keeps track of where a lane is.
func (c *Client) follow(ctx context.Context, key string, l *lane, number int, e event.Event) error {
	l.read, l.seen = number, time.Now()
	switch e := e.(type) {
	case event.RunStarted:
		l.started, l.latest = true, e.At
	case event.CycleStarted:
		l.open, l.latest = &attempt{CycleStarted: e, key: key}, e.At
		others := c.attempts[e.Cycle]
		c.attempts[e.Cycle] = append(others, l.open)
		return c.noteLeases(ctx, l.open, others)
	case event.CaseEnded:
		if l.open != nil && e.Result.Reason == event.Interrupted {
			l.open.returned = true
		}
	case event.CycleEnded:
		if l.open != nil && e.Abandoned {
			l.open.returned = true
		}
		l.open = nil
	case event.RunEnded:
		l.end = &e
	}
	return nil
}
