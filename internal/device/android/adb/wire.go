// Package adb is a client of the adb server's host protocol. Each call has a
// connection of its own, ends with its context, and notices a stream that is cut.
package adb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"time"
)

// A LinkError reports that the server or the phone could not be reached, or
// went away during a call. What the call was to do may have been done.
type LinkError struct{ Err error }

func (e *LinkError) Error() string { return e.Err.Error() }
func (e *LinkError) Unwrap() error { return e.Err }

// longestRequest is what a request's four hex digits of length can say.
const longestRequest = 0xffff

// talk sends the requests, each of which must be accepted, and leaves the rest
// of the conversation to then.
func (s Server) talk(ctx context.Context, requests []string, then func(conn) error) error {
	socket, err := s.converse(ctx, requests, then)
	if err == nil {
		socket.Close()
	}
	return err
}

// converse is [Server.talk] that leaves the connection open, unless it fails.
func (s Server) converse(ctx context.Context, requests []string, then func(conn) error) (net.Conn, error) {
	for _, request := range requests {
		if len(request) > longestRequest {
			return nil, fmt.Errorf("adb takes requests of up to %d bytes, and this one has %d", longestRequest, len(request))
		}
	}
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", s.Address)
	if err != nil {
		// A dialler can meet its deadline just ahead of the context, with an error of its own.
		if deadline, ok := ctx.Deadline(); ok && !time.Now().Before(deadline) {
			<-ctx.Done()
		}
		err = &LinkError{fmt.Errorf("the adb server does not answer: %w", err)}
	} else {
		defer context.AfterFunc(ctx, func() { socket.Close() })()
		c := conn{socket}
		for _, request := range requests {
			if err == nil {
				err = c.ask(request)
			}
		}
		if err == nil {
			err = then(c)
		}
		if err != nil {
			socket.Close()
		}
	}
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return socket, err
}

// A conn fails only with a *LinkError. The protocol marks each end itself, so
// even a clean end of the stream is a cut.
type conn struct{ socket net.Conn }

func (c conn) Read(p []byte) (int, error) {
	n, err := c.socket.Read(p)
	return n, cut(err)
}

func (c conn) Write(p []byte) (int, error) {
	n, err := c.socket.Write(p)
	return n, cut(err)
}

func cut(err error) error {
	if err == nil {
		return nil
	}
	return &LinkError{errors.New("the connection was cut")}
}

func (c conn) take(n int) ([]byte, error) {
	data := make([]byte, n)
	_, err := io.ReadFull(c, data)
	return data, err
}

func garbled(data []byte) error {
	return &LinkError{fmt.Errorf("the adb server sent %q, which is not its protocol", data)}
}

func (c conn) ask(request string) error {
	if _, err := fmt.Fprintf(c, "%04x%s", len(request), request); err != nil {
		return err
	}
	status, err := c.take(4)
	if err != nil || string(status) == "OKAY" {
		return err
	}
	if string(status) != "FAIL" {
		return garbled(status)
	}
	why, err := c.text()
	if err != nil {
		return err
	}
	return &LinkError{fmt.Errorf("adb says %q", why)}
}

// text reads a reply that has its length in front.
func (c conn) text() (string, error) {
	digits, err := c.take(4)
	if err != nil {
		return "", err
	}
	n, err := strconv.ParseUint(string(digits), 16, 16)
	if err != nil {
		return "", garbled(digits)
	}
	body, err := c.take(int(n))
	return string(body), err
}
