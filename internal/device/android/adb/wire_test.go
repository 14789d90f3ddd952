package adb

import (
	"context"
	"errors"
	"net"
	"testing"
	"time"
)

// late is a context whose deadline has passed, and whose timer has yet to fire.
type late struct{ context.Context }

func (late) Deadline() (time.Time, bool) { return time.Unix(1, 0), true }

func TestACallersDeadlineIsNoLostLink(t *testing.T) {
	server, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	err = Server{Address: server.Addr().String()}.talk(late{ctx}, nil, func(conn) error { return nil })
	if _, lost := errors.AsType[*LinkError](err); lost || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
