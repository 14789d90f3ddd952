package poco

import (
	"context"
	"errors"
	"fmt"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/pause"
)

const (
	// callLimit bounds a call, as it does in Poco's own client.
	callLimit = 30 * time.Second
	// leastPatience and usualPatience bound the wait before a request is repeated.
	leastPatience = 250 * time.Millisecond
	usualPatience = time.Second
	// unrealSleep is how long that server sleeps after each request.
	unrealSleep = time.Second
	// redial is the pause between connections to a game that does not listen yet.
	redial = 200 * time.Millisecond
)

// A request only reads, so it is safe to repeat.
type request struct {
	method  method
	persist bool          // it waits for a game that does not listen
	usual   time.Duration // how long it takes, if known
}

// patience is how long a connection may stay silent before another is tried.
func (c *Client) patience(ctx context.Context, req request) time.Duration {
	deadline, _ := ctx.Deadline()
	wait := max(min(usualPatience, time.Until(deadline)/2), leastPatience, 2*req.usual)
	if c.engine == unreal {
		wait += unrealSleep
	}
	return wait
}

// call makes a request, and makes it again if its connection fails.
func call[T any](ctx context.Context, c *Client, req request) (reply[T], error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	var refusal error
	for {
		stale := c.link != nil
		r, err := hedge[T](ctx, c, req)
		switch {
		case err == nil || errors.Is(err, device.ErrLost):
			return r, err
		case errors.Is(err, errGarbled):
			return r, fmt.Errorf("%w; check that the port is the Poco SDK's", err)
		case ctx.Err() != nil && (refusal == nil || c.link != nil):
			return r, fmt.Errorf("the game's Poco SDK did not answer %s: %w", req.method, ctx.Err())
		case ctx.Err() == nil:
			refusal = err
		}
		if stale {
			continue // the game may have been launched again
		}
		if req.persist && pause.For(ctx, redial) == nil {
			continue
		}
		return r, fmt.Errorf("no Poco SDK takes the connection (%w); check the port, and that this build starts the SDK", refusal)
	}
}

// hedge makes a request and, after a silence, once more on a new connection. It
// listens on both, since a slow game looks like a lost request or a dead link.
func hedge[T any](ctx context.Context, c *Client, req request) (reply[T], error) {
	type outcome struct {
		link  *link
		reply reply[T]
		err   error
	}
	racing, stop := context.WithCancel(ctx)
	defer stop()
	outcomes, running, known := make(chan outcome), 0, c.framing
	start := func(l *link) {
		running++
		go func() {
			l, r, err := attempt[T](racing, c.dial, known, l, req.method)
			outcomes <- outcome{l, r, err}
		}()
	}
	start(c.link)
	c.link = nil
	var last outcome
	for silence, won := time.After(c.patience(ctx, req)), false; running > 0; {
		select {
		case <-silence:
			start(nil)
		case o := <-outcomes:
			running--
			if won {
				o.link.close()
				continue
			}
			if last = o; o.link != nil { // answered, or given up while it may yet be
				c.link.close()
				c.link = o.link
			}
			if won = o.err == nil; won {
				c.framing, silence = o.link.framing, nil
				stop()
			}
		}
	}
	return last.reply, last.err
}

// attempt asks on l, or without it on a new link, which it returns unless that has failed.
func attempt[T any](ctx context.Context, dial dialer, known framing, l *link, m method) (_ *link, r reply[T], err error) {
	fresh := l == nil
	if fresh {
		if l, err = connect(ctx, dial, known); err != nil {
			return nil, r, err
		}
	}
	if r, err = ask[T](ctx, l, m); err == nil || ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return l, r, err
	}
	l.close()
	// The other order would be harmful: the SDK takes "GET " for a length of 542 MB.
	if fresh && known == undecided && !errors.Is(err, errGarbled) {
		bounded, cancel := context.WithTimeout(ctx, usualPatience)
		defer cancel()
		if l, refused := connect(bounded, dial, webSocket); refused == nil {
			return attempt[T](ctx, dial, webSocket, l, m)
		}
	}
	return nil, r, err
}
