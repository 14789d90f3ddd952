package engine

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"midwatch/internal/bridge/wire"
)

// companion returns what serves a bridge beside the game's window, once a frame,
// or nil if midwatch asked for none.
func companion(ctx context.Context, l *loop) (func() error, error) {
	s := &server{loop: l, folder: wire.Folder(os.Getenv(wire.EnvFolder))}
	for _, arg := range os.Args {
		if port, ok := strings.CutPrefix(arg, wire.PortFlag); ok {
			return s.listen(ctx, port)
		}
	}
	if s.folder == "" {
		return nil, nil
	}
	return func() error {
		s.clock()
		req, ok, err := s.folder.Take()
		if !ok {
			return err
		}
		return s.folder.Answer(s.inspect(req))
	}, nil
}

// listen takes requests at a port until the context ends. Only the game's own
// loop answers them.
func (s *server) listen(ctx context.Context, port string) (func() error, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", port))
	if err != nil {
		return nil, fmt.Errorf("the bridge cannot listen: %w", err)
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	chores := make(chan func())
	hear := func(conn net.Conn) {
		defer conn.Close()
		for lines := wire.Lines(conn); lines.Scan(); {
			req, err := wire.Decode[wire.Request]("the line", lines.Bytes())
			if err != nil {
				return
			}
			reply := make(chan wire.Reply, 1)
			select {
			case chores <- func() { reply <- s.inspect(req) }:
				_ = wire.WriteLine(conn, <-reply) // the next read tells
			case <-ctx.Done():
				return
			}
		}
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go hear(conn)
		}
	}()
	return func() error {
		s.clock()
		select {
		case chore := <-chores:
			chore()
		default:
		}
		return nil
	}, nil
}

// inspect answers a request that needs neither a picture nor an input.
func (s *server) inspect(req wire.Request) wire.Reply {
	reply := wire.Reply{ID: req.ID, Frame: s.frames}
	switch req.Op {
	case wire.Hello:
		reply.Protocol = wire.Version
	case wire.Ping:
	case wire.Frames:
		reply.FrameMicros, s.untold = s.untold, nil
	case wire.Widgets, wire.Tree:
		if err := s.locate(req, &reply); err != nil {
			reply.Error = err.Error()
		}
	default:
		reply.Error = fmt.Sprintf("unknown op %q", req.Op)
	}
	return reply
}

func (s *server) locate(req wire.Request, reply *wire.Reply) error {
	game, ok := s.game.(Furnished)
	if !ok {
		return errors.New("this game has no widgets")
	}
	all := append([]wire.Widget{}, game.Widgets()...)
	reply.Width, reply.Height = s.game.Size().X, s.game.Size().Y
	if req.Op == wire.Tree {
		reply.Found = [][]wire.Widget{all}
	}
	for _, path := range req.Paths {
		named := []wire.Widget{}
		for _, w := range all {
			if path.Names(strings.Split(string(w.Path), "/")[1:]) {
				named = append(named, w)
			}
		}
		reply.Found = append(reply.Found, named)
	}
	return nil
}
