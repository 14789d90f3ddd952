package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"midwatch/internal/lab"
	"midwatch/internal/pause"
)

const (
	// retryTime is the pause before the hub is tried again.
	retryTime = 500 * time.Millisecond
	// lookTime is how often a lane looks whether the hub has caught up with it.
	lookTime = 10 * time.Millisecond
)

// A shipper takes one lane's letters from the outbox to the hub, in order.
type shipper struct {
	*worker
	berth
	posted    chan struct{} // holds a signal if there is a new letter; closed after the last
	confirmed atomic.Int64  // the number of the last letter that the hub has
	gone      atomic.Bool   // the hub no longer has the run
	ended     chan struct{}
}

// startShipper ships until the lane has no more to post and the hub has it all, or the worker must stop.
func (w *worker) startShipper(b berth) *shipper {
	s := &shipper{worker: w, berth: b, posted: make(chan struct{}, 1), ended: make(chan struct{})}
	w.tasks.Go(func() {
		defer close(s.ended)
		if err := s.work(w.lastCall); err != nil {
			w.unsent.Store(true)
			w.Warn(fmt.Errorf("the hub does not have all of %s yet (%w); start the worker again with the same --data to send the rest", b, err))
		}
	})
	return s
}

func (b berth) String() string { return fmt.Sprintf("run %s on %s", b.run, b.key) }

func (s *shipper) wake() {
	select {
	case s.posted <- struct{}{}:
	default:
	}
}

func (s *shipper) work(ctx context.Context) error {
	for more := true; more; {
		_, more = <-s.posted
		if s.gone.Load() {
			continue
		}
		err := s.insist(ctx, "send "+s.String(), func() error { return s.drain(ctx) })
		if errors.Is(err, lab.ErrGone) {
			s.gone.Store(true)
		} else if err != nil {
			return err
		}
	}
	if s.gone.Load() {
		if err := s.salvage(ctx, s.berth); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(s.laneDir(s.berth)); err != nil {
		s.Warn(err)
	}
	return s.outbox.remove(ctx, s.berth)
}

// drain ships all that waits. Each step may be done again after a failure.
func (s *shipper) drain(ctx context.Context) error {
	for {
		letters, err := s.outbox.waiting(ctx, s.berth, 0)
		if err != nil || len(letters) == 0 {
			return err
		}
		if err := s.ship(ctx, letters); err != nil {
			return err
		}
		last := letters[len(letters)-1].N
		if err := s.outbox.strike(ctx, s.berth, last); err != nil {
			return err
		}
		s.confirmed.Store(int64(last))
		for _, l := range letters {
			for _, f := range l.Files {
				if !f.Growing {
					_ = os.Remove(s.file(f)) // at worst it goes with the lane's folder
				}
			}
		}
	}
}

func (s *shipper) file(f enclosure) string {
	return filepath.Join(s.laneDir(s.berth), filepath.FromSlash(f.Path))
}

// ship sends the evidence, then the events that name it, and only then settles their cycles.
func (s *shipper) ship(ctx context.Context, letters []letter) error {
	var entries []lab.Entry
	for _, l := range letters {
		entry := lab.Entry{Lane: s.key, Worker: s.Name, Number: l.N, Event: l.Event}
		for _, f := range l.Files {
			hash, err := s.put(ctx, f)
			if _, local := errors.AsType[*fs.PathError](err); local {
				s.Warn(fmt.Errorf("%s goes without a file: %w", s.berth, err)) // which must not cost its verdicts
			} else if err != nil {
				return err
			} else {
				entry.Files = append(entry.Files, lab.File{Path: f.Path, Hash: hash})
			}
		}
		entries = append(entries, entry)
	}
	if err := s.hub.Ship(ctx, s.run, entries...); err != nil {
		return err
	}
	for _, l := range letters {
		if l.Settle != nil {
			if err := s.settle(ctx, *l.Settle); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *shipper) put(ctx context.Context, f enclosure) (lab.Hash, error) {
	file, err := os.Open(s.file(f))
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash, err := lab.HashFrom(io.NewSectionReader(file, 0, f.Size))
	if err != nil {
		return "", err
	}
	return hash, s.hub.Put(ctx, s.run, hash, io.NewSectionReader(file, 0, f.Size))
}

func (s *shipper) settle(ctx context.Context, with settlement) error {
	switch with.Fate {
	case handedBack:
		return s.hub.HandBack(ctx, with.Lease)
	case released:
		return s.hub.Release(ctx, with.Lease)
	default:
		return s.hub.Done(ctx, with.Lease)
	}
}

// catchUp waits until the hub has the letter of that number, and reports whether it does.
func (s *shipper) catchUp(ctx context.Context, n int) bool {
	for s.confirmed.Load() < int64(n) {
		if s.gone.Load() || pause.For(ctx, lookTime) != nil {
			return false
		}
	}
	return true
}

// insist repeats a call to the hub until it works, the run is gone or the context ends.
// A failure that an outage does not explain is told once.
func (w *worker) insist(ctx context.Context, what string, call func() error) error {
	for failures := 1; ; failures++ {
		err := call()
		if err == nil || errors.Is(err, lab.ErrGone) {
			return err
		}
		if !w.hub.Connected() {
			failures, err = 0, lab.ErrAway // the library's own words speak of buffers
		} else if failures == 5 {
			w.Warn(fmt.Errorf("cannot %s, and will keep trying: %w", what, err))
		}
		if pause.For(ctx, retryTime) != nil {
			return err
		}
	}
}
