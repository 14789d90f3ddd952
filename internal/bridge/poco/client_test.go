package poco_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"midwatch/internal/bridge/poco"
	"midwatch/internal/device"
	"midwatch/internal/testgame/pocosdk"
)

var (
	node  = pocosdk.Node
	lobby = node("<Root>", "", node("Lobby", "", node("Start", `"text":"开始 #"`)))
)

func clientOf(tb testing.TB, s *pocosdk.Server) *poco.Client {
	c := poco.New(s.Start(tb).Dial)
	tb.Cleanup(func() {
		if c.Close(); s.Count(pocosdk.Malformed) > 0 {
			tb.Error("a request would have choked a real server")
		}
	})
	return c
}

func within(t *testing.T, d time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), d)
	t.Cleanup(cancel)
	return ctx
}

func wantStart(t *testing.T, c *poco.Client, text string) device.Layout {
	t.Helper()
	l, err := c.Widgets(t.Context(), "Lobby/Start", "Missing")
	if err != nil || len(l.Found[0]) != 1 || l.Found[0][0].Text != "开始 "+text || len(l.Found[1]) != 0 {
		t.Fatalf("%+v, %v", l, err)
	}
	return l
}

func TestEachEngine(t *testing.T) {
	t.Parallel()
	for engine, ping := range map[pocosdk.Engine]error{
		pocosdk.Unity: nil, pocosdk.Lua: nil, pocosdk.Creator: nil, pocosdk.Unreal: errors.ErrUnsupported, pocosdk.Native: errors.ErrUnsupported,
	} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			s := &pocosdk.Server{Engine: engine, Dump: lobby, Size: "[1280.0,720.0]"}
			c := clientOf(t, s)
			for range 2 {
				if l := wantStart(t, c, "#"); (l.Size == image.Pt(1280, 720)) != (engine == pocosdk.Unity) {
					t.Errorf("size %v", l.Size)
				}
				if err := c.Ping(t.Context()); !errors.Is(err, ping) {
					t.Errorf("ping: %v", err)
				}
			}
			if dumps, versions := s.Count("Dump"), s.Count("GetSDKVersion"); dumps != 2 || ping != nil && versions != 1 {
				t.Errorf("%d dumps and %d requests for the version", dumps, versions)
			}
		})
	}
}

// troubled numbers its dumps, and leaves the second to f.
func troubled(engine pocosdk.Engine, f func(*pocosdk.Call)) *pocosdk.Server {
	return &pocosdk.Server{Engine: engine, Dump: lobby, Answer: func(c *pocosdk.Call) {
		if c.Reply = strings.Replace(c.Reply, "#", fmt.Sprint(c.Number), 1); c.Method == "Dump" && c.Number == 2 {
			f(c)
		} else {
			c.Send(c.Reply)
		}
	}}
}

func TestALookOutlastsAFaultOfTheLink(t *testing.T) {
	t.Parallel()
	for name, s := range map[string]*pocosdk.Server{
		"a withheld reply":      troubled(pocosdk.Unity, func(*pocosdk.Call) {}),
		"a half-dead link":      troubled(pocosdk.Lua, func(*pocosdk.Call) { <-t.Context().Done() }),
		"a half-dead WebSocket": troubled(pocosdk.Creator, func(*pocosdk.Call) { <-t.Context().Done() }),
		"a reply cut short":     troubled(pocosdk.Unity, func(c *pocosdk.Call) { fmt.Fprint(c.Socket, "\x40\x00\x00\x00{"); c.Socket.Close() }),
		"a reply to another id": troubled(pocosdk.Unity, func(c *pocosdk.Call) { c.Send(strings.Replace(c.Reply, "midwatch", "other", 1)) }),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := clientOf(t, s)
			for _, dump := range []string{"1", "3", "4"} {
				wantStart(t, c, dump)
			}
		})
	}
}

func TestALateReplyAnswersNoLaterLook(t *testing.T) {
	t.Parallel()
	ctx, giveUp := context.WithCancel(t.Context())
	late := make(chan struct{})
	c := clientOf(t, troubled(pocosdk.Unity, func(c *pocosdk.Call) { giveUp(); <-late; c.Send(c.Reply) }))
	wantStart(t, c, "1")
	if _, err := c.Tree(ctx); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	close(late)
	wantStart(t, c, "3")
}

func TestAPingTellsAFrozenGameFromADeadLink(t *testing.T) {
	t.Parallel()
	var frozen atomic.Bool
	c := clientOf(t, &pocosdk.Server{Engine: pocosdk.Unity, Answer: func(c *pocosdk.Call) {
		if c.Number != 2 && !frozen.Load() {
			c.Send(c.Reply)
		}
	}})
	if err := errors.Join(c.Ping(t.Context()), c.Ping(t.Context())); err != nil {
		t.Fatal(err)
	}
	frozen.Store(true)
	if err := c.Ping(within(t, 600*time.Millisecond)); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	if frozen.Store(false); c.Ping(t.Context()) != nil {
		t.Error("no answer after the thaw")
	}
}

func TestAForwardThatAcceptsAndCloses(t *testing.T) {
	t.Parallel()
	s := (&pocosdk.Server{Engine: pocosdk.Unity, Dump: lobby}).Start(t)
	var up atomic.Bool
	c := poco.New(func(ctx context.Context) (net.Conn, error) {
		if up.Load() {
			return s.Dial(ctx)
		}
		near, far := net.Pipe()
		return near, far.Close()
	})
	defer c.Close()
	_, err := c.Tree(within(t, 300*time.Millisecond))
	for _, err := range []error{err, c.Ping(t.Context())} {
		if errors.Is(err, context.DeadlineExceeded) || !strings.Contains(fmt.Sprint(err), "check the port") {
			t.Errorf("it is no frozen game, but: %v", err)
		}
	}
	time.AfterFunc(300*time.Millisecond, func() { up.Store(true) })
	wantStart(t, c, "#")
}

func TestABadReplyFailsOnlyItsOwnLook(t *testing.T) {
	t.Parallel()
	instead := func(body string) func(*pocosdk.Call) {
		return func(c *pocosdk.Call) { c.Send(strings.Split(c.Reply, `"result"`)[0] + body + "}") }
	}
	for want, f := range map[string]func(*pocosdk.Call){
		"claims 2147483647 bytes": func(c *pocosdk.Call) { fmt.Fprint(c.Socket, "\xff\xff\xff\x7f") },
		"claims 4294967295 bytes": func(c *pocosdk.Call) { fmt.Fprint(c.Socket, "\xff\xff\xff\xff") },
		"not in Poco's protocol":  instead("oops"),
		"NullReference":           instead(`"error":{"code":1,"message":"NullReference"}`),
		"with no widgets":         instead(`"result":"1.0"`),
		"no widgets":              instead(`"neither":0`),
		"between scenes":          func(c *pocosdk.Call) { c.Send("") },
	} {
		c := clientOf(t, troubled(pocosdk.Native, f))
		wantStart(t, c, "1")
		if _, err := c.Tree(t.Context()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q in: %v", want, err)
		}
		wantStart(t, c, "3")
	}
}
