// Package stream sends a game's live screen and live log to studio's page, over
// WebSockets. The page acknowledges each message, and what happens meanwhile is
// folded into the next: a slow or hidden page costs the sender nothing, and is
// never far behind. The other ends are screen.js and log.js in package web.
package stream

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"
)

const (
	// inFlight messages may be unacknowledged: one is sent while the last is drawn.
	inFlight = 2
	// patience is how long a page may take to read one message.
	patience = 30 * time.Second
)

// A bell wakes one waiter. Ringing never blocks, and rings do not add up.
type bell chan struct{}

func newBell() bell { return make(bell, 1) }

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// A feed is what one page is sent.
type feed struct {
	kind websocket.MessageType
	news bell
	next func() []byte // the news, valid until the next call; nil if there is none
	rest time.Duration // after each message, to let news gather
}

// serve sends the feed until the page leaves or the request's context ends.
func (f feed) serve(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = conn.CloseNow() }()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	unacknowledged := make(chan struct{}, inFlight)
	go func() {
		defer cancel()
		for {
			if _, _, err := conn.Read(ctx); err != nil {
				return
			}
			select {
			case <-unacknowledged:
			default:
			}
		}
	}()
	for {
		select {
		case unacknowledged <- struct{}{}:
		case <-ctx.Done():
			return
		}
		if f.send(ctx, conn) != nil {
			return
		}
	}
}

// send waits for news, and sends it as one message.
func (f feed) send(ctx context.Context, conn *websocket.Conn) error {
	message := f.next()
	for ; message == nil; message = f.next() {
		select {
		case <-f.news:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := conn.Write(ctx, f.kind, message); err != nil {
		return err
	}
	select {
	case <-time.After(f.rest):
	case <-ctx.Done():
	}
	return nil
}
