package bridge

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
)

// A link is the conversation with one process, one request at a time.
type link struct {
	folder     wire.Folder
	ended      <-chan struct{}
	lastID     int
	unanswered []string // requests whose replies may yet come, though nobody waits
}

// call posts a request and waits for its reply. If it gives up, it withdraws the
// request; taken tells whether the game got to it first.
func (l *link) call(ctx context.Context, req wire.Request) (reply wire.Reply, taken bool, err error) {
	// Whatever is still waiting is a release, which must not be replaced.
	err = l.pause(ctx, 0)
	if err == nil {
		err = l.poll(ctx, func() bool { return !l.folder.Waiting() })
	}
	if err != nil {
		return reply, false, err
	}
	id, err := l.post(req)
	if err != nil {
		return reply, false, err
	}
	reply, err = l.await(ctx, id, req.Op)
	if err != nil && l.folder.Withdraw() {
		l.unanswered = l.unanswered[:len(l.unanswered)-1]
		return reply, false, err
	}
	return reply, true, err
}

// ask is call for a request that does not act on the game.
func (l *link) ask(ctx context.Context, req wire.Request) (wire.Reply, error) {
	reply, _, err := l.call(ctx, req)
	return reply, err
}

// insist is call for a request that the game must get however late: it is
// posted even if the context has ended, and never withdrawn. It may only follow
// a call that found the folder free.
func (l *link) insist(ctx context.Context, req wire.Request) error {
	id, err := l.post(req)
	if err != nil {
		return err
	}
	_, err = l.await(ctx, id, req.Op)
	return err
}

func (l *link) post(req wire.Request) (id string, err error) {
	l.lastID++
	req.ID = strconv.Itoa(l.lastID)
	if err := l.folder.Post(req); err != nil {
		return "", fmt.Errorf("%w: check that the bridge's folder still exists and its disk has room: %w", device.ErrLost, err)
	}
	l.unanswered = append(l.unanswered, req.ID)
	return req.ID, nil
}

// await waits for the reply to the latest request.
func (l *link) await(ctx context.Context, id string, op wire.Op) (wire.Reply, error) {
	var (
		reply wire.Reply
		bad   error
	)
	err := l.poll(ctx, func() (came bool) {
		reply, came, bad = l.folder.Collect(id)
		return came || bad != nil
	})
	if err != nil {
		return reply, fmt.Errorf("no reply to %s from the game's bridge: %w", op, err)
	}
	if bad != nil {
		return reply, unreadable(op, bad)
	}
	// The game answers in order, so any late replies have come by now.
	for _, late := range l.unanswered[:len(l.unanswered)-1] {
		l.folder.Discard(late)
	}
	l.unanswered = l.unanswered[:0]
	return reply, refusal(op, reply)
}

// poll waits until done. It looks once more after the game or the context has
// ended, since a game may answer and then quit.
func (l *link) poll(ctx context.Context, done func() bool) error {
	start := time.Now()
	var err error
	for !done() {
		if err != nil {
			return err
		}
		err = l.pause(ctx, wire.Pause(time.Since(start)))
	}
	return nil
}

// pause waits for a time, unless the game or the context ends or has ended.
func (l *link) pause(ctx context.Context, d time.Duration) error {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-l.ended:
		case <-ctx.Done():
		}
	}
	if ended(l.ended) {
		return fmt.Errorf("%w: it has ended", device.ErrNoGame)
	}
	return ctx.Err()
}
