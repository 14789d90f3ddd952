//go:build linux

package godot_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"
)

func TestPort(t *testing.T) {
	t.Parallel()
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	address := free.Addr().String()
	must(t, free.Close())
	_, port, err := net.SplitHostPort(address)
	must(t, err)
	spec := project(t, "traps.gd", "800x600", stretch("2d", "keep"))
	spec.Command = append(spec.Command, "--midwatch-bridge="+port)
	ctx, log := start(t, spec)
	await(ctx, t, log, "bridge running: True")

	for range 2 { // the second connection replaces the first, which stays open
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		must(t, conn.SetDeadline(time.Now().Add(time.Minute)))
		replies := bufio.NewReader(conn)
		for _, c := range []struct{ request, want string }{
			{`"hello","protocol":1`, `"protocol":1`},
			{`"widgets","paths":["Tür勇者"]`, `"text":"Schließen"`},
			{`"tree"`, `Cell299`},
			{`"frames"`, `"frame_us":[`},
			{`"dance"`, `"error":"unknown op dance"`},
			{`"input","events":[{"type":"dance"}]`, `"error":"unknown event type dance"`},
			{`"input","events":[{"type":"press","x":800,"y":0}]`, `outside the window of 800x600`},
		} {
			_, err := fmt.Fprintf(conn, `{"id":"7","op":%s}`+"\n", c.request)
			must(t, err)
			reply, err := replies.ReadString('\n')
			must(t, err)
			if !json.Valid([]byte(reply)) || !strings.Contains(reply, c.want) || !strings.Contains(reply, `"id":"7"`) {
				t.Errorf("%s was answered with %s, want %s in it", c.request, reply, c.want)
			}
		}
	}
}

func TestInertUnlessSwitchedOn(t *testing.T) {
	t.Parallel()
	ctx, log := start(t, project(t, "traps.gd", "800x600", ""))
	await(ctx, t, log, "bridge running: False")
}
