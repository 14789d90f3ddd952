package love_test

import (
	"fmt"
	"image"
	"image/color"
	"net"
	"strings"
	"testing"
	"time"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
)

func widgets(paths ...device.WidgetPath) wire.Request {
	return wire.Request{Op: "widgets", Paths: paths}
}

func input(events ...wire.Event) wire.Request { return wire.Request{Op: wire.Input, Events: events} }

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (p *probe) text(path device.WidgetPath) string { return p.ask(widgets(path)).Found[0][0].Text }

func (p *probe) places(path device.WidgetPath) string {
	var all []string
	for _, w := range p.ask(widgets(path)).Found[0] {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s %v %s %s", w.Path, w.Rect, w.Reach, w.By)))
	}
	return strings.Join(all, "; ")
}

func TestInertUnlessSwitchedOn(t *testing.T) {
	p := launch(t, []string{wire.EnvFolder + "="})
	p.output.Scan()
	want(t, "output", p.output.Text(), "untouched")
}

func TestPicturesAndFrames(t *testing.T) {
	p := launch(t, nil)
	want(t, "protocol", p.ask(wire.Request{Op: wire.Hello}).Protocol, wire.Version)
	want(t, "refusal", p.ask(wire.Request{Op: "dance"}).Error, "unknown op dance")

	reply := p.ask(wire.Request{Op: wire.Capture})
	var picture image.RGBA
	must(t, p.folder.ReadPicture(image.Pt(reply.Width, reply.Height), &picture))
	want(t, "top left", picture.RGBAAt(0, 0), color.RGBA{R: 255, A: 255})
	want(t, "bottom left", picture.RGBAAt(0, 299), color.RGBA{B: 255, A: 255})

	first, second := p.ask(wire.Request{Op: wire.Frames}), p.ask(wire.Request{Op: wire.Frames})
	want(t, "frames told first", int64(len(first.FrameMicros)), first.Frame-1)
	want(t, "frames told next", int64(len(second.FrameMicros)), second.Frame-first.Frame)
	want(t, "a frame outlasts its sleep", second.FrameMicros[0] >= 4000, true)
}

func TestWidgets(t *testing.T) {
	p := launch(t, nil)
	for path, places := range map[device.WidgetPath]string{
		"Polled":  "/Polled [0 0 10 10] reachable",
		"Map":     "/Hud/Map [0 0 10 10] hidden /Hud",
		"Buy (1)": "/Shop/Buy (1) [20 0 10 10] disabled",
		"/Shop/*": "/Shop/Buy (1) [20 0 10 10] disabled; /Shop/Sell [40 0 10 10] covered /Dialog",
		"Away":    "/Away [500 0 10 10] off_screen",
		"Clipped": "/Clipped [10 20 5 10] reachable",
		"Canvas":  "/Canvas [120 70 10 10] reachable",
		"Turned":  "/Turned [40 40 20 40] reachable",
		"/Map":    "",
		"ap":      "",
	} {
		want(t, string(path), p.places(path), places)
	}
	want(t, "size of the tree", len(p.ask(wire.Request{Op: "tree"}).Found[0]), 13)
}

func TestDenseScreen(t *testing.T) {
	p := launch(t, []string{"DENSE=1"})
	want(t, "place", p.places("Turned"), "/Turned [80 80 40 80] reachable")
	p.ask(input(wire.Event{Kind: wire.Move, X: 100, Y: 120}))
	want(t, "polled", p.text("Polled"), "50,60 false false false")
}

func TestInputReachesEventsAndPolls(t *testing.T) {
	p := launch(t, nil)
	p.ask(input(wire.Event{Kind: wire.Press, X: 7, Y: 9}, wire.Event{Kind: wire.KeyDown, Key: "ctrl"}, wire.Event{Kind: wire.KeyDown, Key: "enter"}))
	want(t, "held", p.text("Polled"), "7,9 true true true")

	refused := p.ask(input(wire.Event{Kind: wire.KeyUp, Key: "ctrl"}, wire.Event{Kind: wire.Move, X: 400}))
	want(t, "refusal", refused.Error, "the point 400,0 is outside the 400x300 window")
	want(t, "still held", p.text("Polled"), "7,9 true true true")

	p.ask(input(wire.Event{Kind: wire.Release, X: 7, Y: 9}, wire.Event{Kind: wire.KeyUp, Key: "ctrl"}, wire.Event{Kind: wire.KeyUp, Key: "enter"},
		wire.Event{Kind: wire.Wheel, X: 1, Y: 2, DY: 3}, wire.Event{Kind: wire.Text, Text: `<"\é😀`}))
	want(t, "released", p.text("Polled"), "1,2 false false false")
	want(t, "events", p.text("Events"), "mousepressed 7 9; keypressed lctrl lctrl; keypressed return return; "+
		`mousereleased 7 9; wheelmoved 0 -3; <; "; \; é; 😀`)
}

func TestErrorIsToldAndSilencesTheBridge(t *testing.T) {
	for name, env := range map[string][]string{"default handler": nil, "own handler": {"OWN_HANDLER=1"}} {
		t.Run(name, func(t *testing.T) {
			p := launch(t, env)
			p.post(input(wire.Event{Kind: wire.KeyDown, Key: "f12"}))
			for !strings.HasPrefix(p.output.Text(), "Error: ") && p.output.Scan() {
				t.Log(p.output.Text())
			}
			want(t, "output", p.output.Text(), "Error: main.lua:28: the hull is breached")
			p.post(wire.Request{Op: wire.Ping})
			time.Sleep(500 * time.Millisecond) // five frames of the error screen
			_, answered, err := p.folder.Collect("1")
			must(t, err)
			want(t, "answered", answered || !p.folder.Waiting(), false)
		})
	}
}

func TestPort(t *testing.T) {
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	launch(t, []string{wire.EnvFolder + "="}, fmt.Sprint("--midwatch-bridge=", free.Addr().(*net.TCPAddr).Port))
	for range 2 { // the second connection replaces the first
		var conn net.Conn
		for start := time.Now(); conn == nil && time.Since(start) < patience; time.Sleep(10 * time.Millisecond) {
			conn, err = new(net.Dialer).DialContext(t.Context(), "tcp", free.Addr().String())
		}
		must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		for _, piece := range []string{`{"id":"\ud83d\ude00", "new":[null,true], "op":"wid`, `gets","paths":["Sell"]}` + "\n"} {
			_, err = conn.Write([]byte(piece))
			must(t, err)
			time.Sleep(50 * time.Millisecond)
		}
		lines := wire.Lines(conn)
		lines.Scan()
		reply, err := wire.Decode[wire.Reply]("the port", lines.Bytes())
		must(t, err)
		want(t, "id", reply.ID, "😀")
		want(t, "cover", reply.Found[0][0].By, "/Dialog")
	}
}
