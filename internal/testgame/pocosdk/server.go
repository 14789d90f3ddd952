// Package pocosdk stands in for the Poco SDK's servers, each with its quirks.
package pocosdk

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
)

// An Engine is one of the SDK's servers.
type Engine string

// The engines.
const (
	Unity   Engine = "Unity"
	Unreal  Engine = "Unreal"
	Lua     Engine = "Lua"
	Native  Engine = "C++"
	Creator Engine = "Creator"
)

// A Call is one request, on its way to an answer.
type Call struct {
	Method string
	Number int      // among the calls of its method, from 1
	Socket net.Conn // nil over WebSocket
	Reply  string
	Send   func(message string)
}

// A Server answers as its engine's does.
type Server struct {
	Engine Engine
	Dump   string      // the root node
	Size   string      // what GetScreenSize gives
	Answer func(*Call) // in place of sending the reply, if set
	Port   int         // set by Start, if zero

	tb     testing.TB
	mu     sync.Mutex
	counts map[string]int
}

// Start listens on the loopback until the test ends.
func (s *Server) Start(tb testing.TB) *Server {
	listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:"+strconv.Itoa(s.Port))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { listener.Close() })
	s.tb, s.counts, s.Port = tb, map[string]int{}, listener.Addr().(*net.TCPAddr).Port
	go func() {
		if s.Engine == Creator {
			_ = http.Serve(listener, http.HandlerFunc(s.serveWeb)) // until it is closed
		}
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			go s.serveFramed(socket)
		}
	}()
	return s
}

// Dial connects to the server.
func (s *Server) Dial(ctx context.Context) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(s.Port))
}

// Count returns how often a method has been called.
func (s *Server) Count(method string) int { return s.add(method, 0) }

func (s *Server) add(method string, n int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[method] += n
	return s.counts[method]
}

// serveFramed takes each request in one read, as the strictest server does.
func (s *Server) serveFramed(socket net.Conn) {
	defer socket.Close()
	send := func(message string) {
		frame := append(binary.LittleEndian.AppendUint32(nil, uint32(len(message))), message...)
		for _, part := range [][]byte{frame[:2], frame[2 : len(frame)/2], frame[len(frame)/2:]} {
			_, _ = socket.Write(part) // the client may have left
		}
	}
	for chunk := make([]byte, 2048); ; {
		n, err := socket.Read(chunk)
		if err != nil {
			return
		}
		if n < 4 || int(binary.LittleEndian.Uint32(chunk)) != n-4 {
			s.add(Malformed, 1)
			return
		}
		if s.handle(chunk[4:n], &Call{Socket: socket, Send: send}); s.Engine == Unreal {
			<-time.After(time.Second)
		}
	}
}

func (s *Server) serveWeb(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	for ctx := s.tb.Context(); err == nil; {
		var request []byte
		if _, request, err = conn.Read(ctx); err == nil {
			s.handle(request, &Call{Send: func(message string) { _ = conn.Write(ctx, websocket.MessageText, []byte(message)) }})
		}
	}
}

// Malformed stands, in [Server.Count], for requests that some real server would choke on.
const Malformed = "malformed"

func (s *Server) handle(message []byte, c *Call) {
	var request struct {
		ID, Method string
		Params     []bool
	}
	if json.Unmarshal(message, &request) != nil || request.ID == "" || request.Method == "" || request.Params == nil {
		s.add(Malformed, 1)
		return
	}
	version, body := `"2.0"`, `"error":{"message":"No such rpc method"}`
	switch {
	case request.Method == "Dump":
		body = `"result":` + s.Dump
	case s.Engine == Native:
	case request.Method == "GetSDKVersion":
		body = `"result":` + map[Engine]string{Unity: `6`, Unreal: `"1.0"`, Lua: `"1.0.7"`, Creator: `"1.1.0"`}[s.Engine]
	case s.Engine == Unreal: // it would repeat the result before
		s.add(Malformed, 1)
	case s.Size != "":
		body = `"result":` + s.Size
	}
	if s.Engine == Native {
		version = `2.0`
	}
	c.Method, c.Number = request.Method, s.add(request.Method, 1)
	if c.Reply = fmt.Sprintf(`{"id":%q,"jsonrpc":%s,%s}`, request.ID, version, body); s.Answer != nil {
		s.Answer(c)
	} else {
		c.Send(c.Reply)
	}
}
