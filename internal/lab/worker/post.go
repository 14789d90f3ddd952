package worker

import (
	"context"
	"fmt"

	"midwatch/internal/event"
	"midwatch/internal/pause"
)

// A post writes one lane's letters.
type post struct {
	outbox *outbox
	berth
	sweeper
	last int // the number of its last letter
}

// send adds an event to a letter, and returns once the disk has that.
func (p *post) send(ctx context.Context, e event.Event, l letter) error {
	return p.write(ctx, e, l, false)
}

// seal sends the lane's last event, with all the evidence that is left. Nothing writes evidence any more.
func (p *post) seal(ctx context.Context, e event.Event) error {
	return p.write(ctx, e, letter{Files: p.sweep(0, true)}, true)
}

func (p *post) write(ctx context.Context, e event.Event, l letter, seal bool) (err error) {
	if l.Event, err = event.Encode(e); err != nil {
		return err
	}
	n, err := p.outbox.post(ctx, p.berth, l, seal)
	for err != nil && pause.For(ctx, retryTime) == nil { // the shipper may be about to free some of a full disk
		n, err = p.outbox.post(ctx, p.berth, l, seal)
	}
	if err != nil {
		return fmt.Errorf("cannot write the worker's outbox: %w", err)
	}
	p.last = n
	return nil
}

// recall learns which files the letters of an earlier process enclose.
func (p *post) recall(ctx context.Context) error {
	p.listed = map[string]bool{}
	for after := 0; ; {
		letters, err := p.outbox.waiting(ctx, p.berth, after)
		if err != nil || len(letters) == 0 {
			return err
		}
		for _, l := range letters {
			after = l.N
			for _, f := range l.Files {
				p.listed[f.Path] = !f.Growing
			}
		}
	}
}
