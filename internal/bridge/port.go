package bridge

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"

	"midwatch/internal/bridge/wire"
)

// A Dial connects to the game's port.
type Dial = func(context.Context) (net.Conn, error)

// errDown marks a port at which nothing took the request.
var errDown = errors.New("the link to the game's bridge is down")

// A socket is the conversation over a port. A call that goes wrong takes its
// connection with it, so that no late reply can answer the next.
type socket struct {
	dial   Dial
	conn   net.Conn // nil until the next call
	lines  *bufio.Scanner
	lastID int
}

func (s *socket) call(ctx context.Context, req wire.Request) (wire.Reply, error) {
	old := s.conn != nil
	reply, err := s.try(ctx, req)
	if old && errors.Is(err, errDown) { // it may have died while idle, and no request here acts on the game
		reply, err = s.try(ctx, req)
	}
	return reply, cmp.Or(err, refusal(req.Op, reply))
}

func (s *socket) try(ctx context.Context, req wire.Request) (wire.Reply, error) {
	reply, err := s.exchange(ctx, req)
	if err == nil {
		return reply, nil
	}
	if s.hangUp(); ctx.Err() != nil {
		err = fmt.Errorf("no reply to %s from the game's bridge: %w", req.Op, ctx.Err())
	}
	return wire.Reply{}, err
}

func (s *socket) exchange(ctx context.Context, req wire.Request) (reply wire.Reply, err error) {
	if s.conn == nil {
		conn, err := s.dial(ctx)
		if err != nil {
			return reply, fmt.Errorf("%w: %w", errDown, err)
		}
		s.conn, s.lines = conn, wire.Lines(conn)
	}
	conn := s.conn
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	s.lastID++
	req.ID = strconv.Itoa(s.lastID)
	if err := wire.WriteLine(conn, req); err != nil {
		return reply, fmt.Errorf("%w: %w", errDown, err)
	}
	if !s.lines.Scan() {
		if errors.Is(s.lines.Err(), bufio.ErrTooLong) {
			return reply, unreadable(req.Op, s.lines.Err())
		}
		return reply, fmt.Errorf("%w: %w", errDown, cmp.Or(s.lines.Err(), io.EOF))
	}
	if reply, err = wire.Decode[wire.Reply]("the line", s.lines.Bytes()); err == nil {
		err = reply.Answers(req.ID)
	}
	if err != nil {
		return reply, unreadable(req.Op, err)
	}
	return reply, nil
}

func (s *socket) hangUp() {
	if s.conn != nil {
		_ = s.conn.Close() // nothing is owed on it
		s.conn = nil
	}
}
