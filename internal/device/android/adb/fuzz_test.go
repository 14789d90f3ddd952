package adb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"
)

// FuzzReplies holds that every call ends when the server does, and that a reply
// that is cut short never passes for another whole one.
func FuzzReplies(f *testing.F) {
	const accepted = "OKAYOKAY"
	calls := []struct {
		reply string
		call  func(context.Context, Phone) (string, error)
	}{
		{"OKAY0014a\tdevice\nb\toffline\n\n", func(ctx context.Context, p Phone) (string, error) {
			phones, err := p.Server.Phones(ctx)
			return fmt.Sprint(phones), err
		}},
		{accepted + "\x01\x02\x00\x00\x00hi\x02\x01\x00\x00\x00!\x03\x01\x00\x00\x00\x07", func(ctx context.Context, p Phone) (string, error) {
			var stdout, stderr strings.Builder
			status, err := p.Shell(ctx, "true", &stdout, &stderr)
			return fmt.Sprintf("%d %q %q", status, &stdout, &stderr), err
		}},
		{accepted + "STA2" + strings.Repeat("\x00", 68), func(ctx context.Context, p Phone) (string, error) {
			stat, err := p.Stat(ctx, "/a")
			if stat.Size < 0 {
				return "", errImpossible
			}
			return fmt.Sprint(stat), err
		}},
		{accepted + "DENT............\x01\x00\x00\x00aDONE................", func(ctx context.Context, p Phone) (string, error) {
			names, err := p.List(ctx, "/")
			return fmt.Sprintf("%q", names), err
		}},
		{accepted + "OKAY\x00\x00\x00\x00", func(ctx context.Context, p Phone) (string, error) {
			return "", p.Push(ctx, strings.NewReader("a"), "/a")
		}},
	}
	for i, c := range calls {
		for _, reply := range []string{c.reply, "OKAYFAIL0002no", accepted + "FAIL\x02\x00\x00\x00no"} {
			f.Add([]byte(reply), uint8(i), uint16(len(reply)-1))
		}
	}
	f.Add([]byte(accepted+"STA2\x00\x00\x00\x00"+strings.Repeat("\xff", 64)), uint8(2), uint16(0)) // a size of -1
	server, err := new(net.ListenConfig).Listen(f.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		f.Fatal(err)
	}
	defer server.Close()
	f.Fuzz(func(t *testing.T, reply []byte, which uint8, cutAt uint16) {
		hear := func(reply []byte) (string, error) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			go replyOnce(server, reply)
			got, err := calls[int(which)%len(calls)].call(ctx, Phone{Server{server.Addr().String()}, "a"})
			if ctx.Err() != nil || errors.Is(err, errImpossible) {
				t.Fatalf("%q gave %v", reply, err)
			}
			return got, err
		}
		whole, err := hear(reply)
		if part, partErr := hear(reply[:int(cutAt)%(len(reply)+1)]); partErr == nil && (err != nil || part != whole) {
			t.Errorf("cut short it gives %s, and whole %s, %v", part, whole, err)
		}
	})
}

var errImpossible = errors.New("a value that no phone has")

// replyOnce sends a reply whatever is asked, and then ends its side.
func replyOnce(server net.Listener, reply []byte) {
	socket, err := server.Accept()
	if err != nil {
		return
	}
	defer socket.Close()
	_, _ = socket.Write(reply) // the client may have heard enough
	if tcp, ok := socket.(*net.TCPConn); ok && tcp.CloseWrite() == nil {
		_, _ = io.Copy(io.Discard, socket)
	}
}
