// Package client follows a run in a lab. It replays what the workers ship into
// the run's record, notes what befalls them, and decides when the run is over.
package client

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/lab"
	"midwatch/internal/record"
	"midwatch/internal/suite"
)

const (
	// pollTime is the pause between looks at a log that had nothing new.
	pollTime = 200 * time.Millisecond
	// writeTime bounds a write to the record, which may wait its turn behind another run's.
	writeTime = time.Minute
	// owedTime is how long the hub keeps a run that is over, for what a lost worker may yet send.
	owedTime = 14 * 24 * time.Hour
)

// A Client follows one run. Following it again reads on, and records nothing twice.
type Client struct {
	Conn    *lab.Conn
	Order   lab.Order
	Journal *record.Journal // has the run's start
	Known   event.Run       // what the record holds so far
	Limits  suite.Limits
	Budget  int64 // for all lanes' evidence, in bytes; zero means no bound
	// Show is given each event once it is on record. The lane is empty for the run's own.
	Show func(lane string, e event.Event)
	// Say is given what a person who is watching should know.
	Say func(string)

	collector
	watch
}

// An Ending says what is left on the hub when [Client.Follow] returns.
type Ending int

// The endings.
const (
	Collected Ending = iota // the record has all, so the hub may forget the run
	Owed                    // the run is over, but a lane has not sent its last word
	Parted                  // the run may still be going on
)

// errRecord marks a fault on this host, which waiting for the hub will not mend.
var errRecord = errors.New("the run stays on the hub")

// errNoLink stands for the library's own words, which speak of buffers.
var errNoLink = errors.New("the link to it is down")

// Follow collects the run until it is over, and records its end. When the
// context ends, it stops the workers, and collects what they have.
func (c *Client) Follow(interrupt context.Context) (Ending, error) {
	ctx := context.WithoutCancel(interrupt) // each call below has its own deadline
	c.collector, c.watch = newCollector(c.Known), newWatch()
	c.kept = sizeOf(filepath.Join(c.Journal.Dir, event.LanesDir))
	for reached, wake := time.Now(), interrupt.Done(); ; {
		if interrupt.Err() != nil {
			c.stop("it was interrupted")
		}
		busy, over, err := c.round(ctx)
		why := err
		if !c.Conn.Connected() {
			why = errNoLink
		}
		switch {
		case over:
			return c.finish(ctx)
		case errors.Is(err, errRecord):
			return Parted, err
		case errors.Is(err, lab.ErrGone):
			return Collected, c.end(ctx, time.Now(), "the hub no longer has it; unless it was dropped, see that the hub keeps its data folder")
		case err == nil:
			reached, c.away = time.Now(), false
		case time.Since(reached) > c.Limits.Offline || interrupt.Err() != nil && time.Since(reached) > lab.LostAfter:
			c.Say("The workers could not be told to stop, and may go on.")
			return Parted, errors.Join(c.noteOutages(ctx), c.end(ctx, time.Now(), fmt.Sprintf("the hub gave no answer for %s: %v", round(time.Since(reached)), why)))
		case !c.away && time.Since(reached) > lab.Beat:
			c.away = true
			c.Say(fmt.Sprintf("The hub does not answer (%v). Waiting up to %s for it.", why, c.Limits.Offline))
		}
		if !busy {
			select {
			case <-time.After(pollTime):
			case <-wake:
				wake = nil // the loop goes on, to collect what the workers have
			}
		}
	}
}

// round looks at the queue and the workers before it reads the log, so that
// all that they were settled on has been read when the run is found to be over.
func (c *Client) round(ctx context.Context) (busy, over bool, err error) {
	if c.cut != "" && c.Order.Ended == "" {
		if err := c.Conn.End(ctx, c.Order.Run, lab.Cancelled); err != nil {
			return false, false, err
		}
		c.Order.Ended = lab.Cancelled
	}
	if c.backlog, err = c.Conn.Backlog(ctx, c.Order); err != nil {
		return false, false, err
	}
	if time.Since(c.polled) > lab.Beat/2 || c.backlog.Over {
		workers, err := c.Conn.Workers(ctx)
		if err != nil {
			return false, false, err
		}
		c.workers, c.polled = workers, time.Now()
	}
	entries, next, err := c.Conn.Read(ctx, c.Order.Run, c.position)
	if err != nil {
		return false, false, err
	}
	for rest := entries; len(rest) > 0; {
		taken, err := c.takeSome(ctx, rest)
		if err != nil {
			return false, false, err
		}
		rest, c.heard, c.manned = rest[taken:], time.Now(), time.Now()
	}
	c.position = next
	if err := errors.Join(c.noteOutages(ctx), c.noteLosses(ctx, len(entries) == 0)); err != nil {
		return false, false, err
	}
	if len(entries) > 0 {
		return true, false, nil
	}
	if !c.backlog.Over {
		c.mindIdleness()
		return false, false, nil
	}
	if c.awaited() {
		return false, false, nil
	}
	if c.Order.Ended != "" || c.closed {
		return false, true, nil
	}
	// A lane ships its start before it asks for a cycle. So a read that follows
	// the order's end meets every lane that can ever have a verdict.
	err = c.Conn.End(ctx, c.Order.Run, lab.Finished)
	c.closed = err == nil
	return c.closed, false, err
}

// stop ends the run early. The first reason stands, and none does once the queue is done.
func (c *Client) stop(why string) {
	if c.stopped.IsZero() {
		c.stopped = time.Now()
		if c.Order.Ended == "" && !c.drained() {
			c.cut = why
			c.Say("Stopping, as " + why + ". Collecting what the workers have.")
		}
	}
}

// drained reports whether every cycle of a counted plan is settled.
func (c *Client) drained() bool {
	return c.Order.Plan.Cycles > 0 && c.backlog.Over && c.backlog.Waiting+c.backlog.Leased == 0
}

// finish records the end of a run whose queue is done.
func (c *Client) finish(ctx context.Context) (Ending, error) {
	ending, at, lasted := Collected, c.Order.At, false
	for key, l := range c.lanes {
		if l.end != nil {
			at, lasted = event.Later(at, l.end.At), lasted || l.end.Cut == ""
		} else if l.started {
			ending, at = Owed, event.Later(at, l.latest)
			if err := c.noteLoss(ctx, key, l, time.Now()); err != nil {
				return Parted, err
			}
		}
	}
	if c.Known.End != nil && c.cut == "" && c.Order.Ended != "" {
		return ending, nil // it ended before, and has only been read on
	}
	// The lanes tell when it ended: that may have been long before anyone attached.
	at = event.Earlier(at, time.Now())
	switch {
	case c.cut != "":
		at = time.Now()
	case c.Order.Ended == lab.Cancelled:
		c.cut = "it was stopped"
	case c.drained():
	case lasted:
		at = event.Later(at, c.Order.Plan.Until)
	default:
		c.cut = "no device lasted until its planned end"
	}
	return ending, c.end(ctx, at, c.cut)
}

func (c *Client) end(ctx context.Context, at time.Time, cut string) error {
	return c.append(ctx, event.RunEnded{At: at, Cut: cut})
}

// append records and shows an event of the run's own.
func (c *Client) append(ctx context.Context, e event.Event) error {
	ctx, cancel := context.WithTimeout(ctx, writeTime)
	defer cancel()
	if err := c.Journal.Append(ctx, e); err != nil {
		return fmt.Errorf("%w; %w", err, errRecord)
	}
	c.Show("", e)
	return nil
}

// Sweep clears the runs that were left on the hub for a lost worker, once it is too late for that.
func Sweep(ctx context.Context, conn *lab.Conn) error {
	orders, err := conn.Orders(ctx)
	for _, o := range orders {
		if o.Ended != "" && time.Since(event.Later(o.At, o.Plan.Until)) > owedTime {
			err = errors.Join(err, conn.Clear(ctx, o.Run))
		}
	}
	return err
}

func round(d time.Duration) time.Duration { return d.Round(time.Second) }
