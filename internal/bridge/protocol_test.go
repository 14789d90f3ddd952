package bridge_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"midwatch/internal/bridge"
	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
	"midwatch/internal/device/devicetest"
	"midwatch/internal/testgame/echo"
)

// A puppet is a game whose process does nothing, so that the test can play its
// half of the bridge.
type puppet struct {
	*testing.T
	ctx    context.Context
	dev    *bridge.Device
	folder wire.Folder
}

// A call is a method of the device that is under way.
type call struct {
	cancel context.CancelFunc
	result chan error
}

func (c call) wait() error { return <-c.result }

func (c call) abandon() error {
	c.cancel()
	return c.wait()
}

// launchPuppet returns with the handshake waiting.
func launchPuppet(t *testing.T) (*puppet, call) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	p := &puppet{T: t, ctx: ctx, dev: open(t, echo.Spec(t))}
	launch := p.start(func(ctx context.Context) error {
		_, err := p.dev.Launch(ctx, device.Launch{Env: []string{
			devicetest.EnvOnStart + "=" + string(devicetest.Freeze),
			devicetest.EnvFile + "=" + filepath.Join(temp, "never"),
		}})
		return err
	})
	p.until(func() bool {
		found, _ := filepath.Glob(filepath.Join(temp, "*", "request.json"))
		if len(found) > 0 {
			p.folder = wire.Folder(filepath.Dir(found[0]))
		}
		return p.folder != ""
	})
	return p, launch
}

func newPuppet(t *testing.T) *puppet {
	p, launch := launchPuppet(t)
	p.answer(wire.Reply{ID: p.take().ID, Protocol: wire.Version})
	p.must(launch.wait())
	return p
}

func (p *puppet) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *puppet) until(done func() bool) {
	p.Helper()
	for !done() {
		p.must(p.ctx.Err())
		time.Sleep(time.Millisecond)
	}
}

func (p *puppet) start(method func(context.Context) error) call {
	ctx, cancel := context.WithCancel(p.ctx)
	c := call{cancel, make(chan error, 1)}
	go func() { c.result <- method(ctx) }()
	return c
}

func (p *puppet) send(in device.Input) call {
	return p.start(func(ctx context.Context) error { return p.dev.Send(ctx, in) })
}

func (p *puppet) ping() call { return p.start(p.dev.Ping) }

func (p *puppet) capture(frame *image.RGBA) call {
	return p.start(func(ctx context.Context) error { return p.dev.Capture(ctx, frame) })
}

func (p *puppet) take() wire.Request {
	p.Helper()
	p.until(p.folder.Waiting)
	req, _, err := p.folder.Take()
	p.must(err)
	return req
}

func (p *puppet) answer(reply wire.Reply) { p.must(p.folder.Answer(reply)) }

func (p *puppet) write(name string, data []byte) {
	draft := filepath.Join(string(p.folder), "draft")
	p.must(os.WriteFile(draft, data, 0o600))
	p.must(os.Rename(draft, filepath.Join(string(p.folder), name)))
}

// stillWorks also demands that a ping is the very next request, and that
// nothing has piled up in the folder.
func (p *puppet) stillWorks() {
	p.Helper()
	ping := p.ping()
	req := p.take()
	p.answer(wire.Reply{ID: req.ID, Frame: 42})
	if err := ping.wait(); err != nil || req.Op != wire.Ping {
		p.Errorf("a ping came as %+v and gave %v", req, err)
	}
	if left, _ := filepath.Glob(filepath.Join(string(p.folder), "*.json")); len(left) > 0 {
		p.Errorf("left behind: %v", left)
	}
}

func (p *puppet) says(err error, words string) {
	p.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		p.Errorf("got %v, want an error with %q", err, words)
	}
}

func (p *puppet) is(err, want error) {
	p.Helper()
	if !errors.Is(err, want) {
		p.Errorf("got %v, want %v", err, want)
	}
}

func (p *puppet) folderIsGone() {
	p.Helper()
	_, err := os.Stat(string(p.folder))
	p.is(err, os.ErrNotExist)
}

func TestSilentHandshake(t *testing.T) {
	p, launch := launchPuppet(t)
	err := launch.abandon()
	p.is(err, context.Canceled)
	p.says(err, "never answered the bridge's handshake")
	p.folderIsGone()
}

func TestWrongVersion(t *testing.T) {
	p, launch := launchPuppet(t)
	p.answer(wire.Reply{ID: p.take().ID, Protocol: 2})
	p.says(launch.wait(), "speaks protocol 2 and midwatch speaks 1")
	p.folderIsGone()
}

func TestStopRemovesTheFolder(t *testing.T) {
	p := newPuppet(t)
	p.must(p.dev.Stop(p.ctx))
	p.folderIsGone()
}

func TestLostFolder(t *testing.T) {
	p := newPuppet(t)
	p.must(os.RemoveAll(string(p.folder)))
	p.is(p.ping().wait(), device.ErrLost)
}

func TestWithheldReply(t *testing.T) {
	p := newPuppet(t)
	ping := p.ping()
	p.take()
	p.is(ping.abandon(), context.Canceled)
	p.stillWorks()
}

func TestLateReply(t *testing.T) {
	p := newPuppet(t)
	ping := p.ping()
	req := p.take()
	p.is(ping.abandon(), context.Canceled)
	p.answer(wire.Reply{ID: req.ID, Frame: 1, Error: "too late"})
	p.stillWorks()
}

func TestAbandonedPressIsWithdrawn(t *testing.T) {
	p := newPuppet(t)
	tap := p.send(device.Stroke{})
	p.answer(wire.Reply{ID: p.take().ID}) // the move
	p.until(p.folder.Waiting)
	p.is(tap.abandon(), context.Canceled)
	p.stillWorks()
}

func TestReleaseOutlastsLaterCalls(t *testing.T) {
	p := newPuppet(t)
	chord := p.send(device.Keystroke{Keys: []device.Key{"ctrl", "s"}})
	press := p.take()
	p.is(chord.abandon(), context.Canceled)
	ctx, cancel := context.WithTimeout(p.ctx, 20*time.Millisecond)
	defer cancel()
	p.is(p.dev.Send(ctx, device.Text("lost")), context.DeadlineExceeded)

	p.answer(wire.Reply{ID: press.ID})
	release := p.take()
	want := []wire.Event{{Kind: wire.KeyUp, Key: "s"}, {Kind: wire.KeyUp, Key: "ctrl"}}
	if diff := cmp.Diff(want, release.Events); diff != "" {
		t.Error(diff)
	}
	p.answer(wire.Reply{ID: release.ID})
	p.stillWorks()
}

func TestRefusedPressIsNotReleased(t *testing.T) {
	p := newPuppet(t)
	key := p.send(device.Keystroke{Keys: []device.Key{"f5"}})
	p.answer(wire.Reply{ID: p.take().ID, Error: "no such key here"})
	err := key.wait()
	p.is(err, device.ErrRefused)
	p.says(err, "no such key here")
	p.stillWorks()
}

func TestRefusedSwipeIsReleasedWhereItGot(t *testing.T) {
	p := newPuppet(t)
	swipe := p.send(device.Stroke{From: image.Pt(3, 4), To: image.Pt(9000, 4)})
	p.answer(wire.Reply{ID: p.take().ID})
	p.answer(wire.Reply{ID: p.take().ID})
	p.answer(wire.Reply{ID: p.take().ID, Error: "outside"})
	release := p.take()
	if diff := cmp.Diff([]wire.Event{{Kind: wire.Release, X: 3, Y: 4}}, release.Events); diff != "" {
		t.Error(diff)
	}
	p.answer(wire.Reply{ID: release.ID})
	p.is(swipe.wait(), device.ErrRefused)
}

func TestGarbageReply(t *testing.T) {
	p := newPuppet(t)
	for garbage, words := range map[string]string{
		``:                            "unexpected end",
		`{"id": "2", "fra`:            "unexpected end",
		"\x00\xff":                    "invalid character",
		`null`:                        "carries the id",
		`{"id": "other"}`:             `carries the id "other"`,
		`{"frame": "many"}`:           "frame",
		strings.Repeat(" ", 64<<20+1): "limit of 64 MiB",
	} {
		ping := p.ping()
		p.write("reply-"+p.take().ID+".json", []byte(garbage))
		err := ping.wait()
		p.says(err, words)
		p.says(err, "docs/bridge.md")
		p.stillWorks()
	}
}

func TestBadPicture(t *testing.T) {
	p := newPuppet(t)
	for _, c := range []struct {
		width, height, bytes int
		words                string
	}{
		{4, 3, 47, "has 47 bytes, but 4x3 in RGBA takes 48"},
		{4, 3, 49, "has 49 bytes"},
		{0, 0, 0, "from 1 to 8192"},
		{-4, -3, 48, "from 1 to 8192"},
		{1 << 30, 1 << 30, 48, "from 1 to 8192"},
		{8192, 8192, 48, "has 48 bytes"},
	} {
		var frame image.RGBA
		capture := p.capture(&frame)
		id := p.take().ID
		p.write("picture.rgba", make([]byte, c.bytes))
		p.answer(wire.Reply{ID: id, Width: c.width, Height: c.height})
		p.says(capture.wait(), c.words)
		if frame.Pix != nil {
			t.Errorf("memory was taken for a bad picture: %+v", c)
		}
	}
}

// TestBytes holds the files to the text of docs/bridge.md, apart from the Go
// types that both halves here share.
func TestBytes(t *testing.T) {
	p := newPuppet(t)
	expect := func(want, reply string) {
		t.Helper()
		p.until(p.folder.Waiting)
		got, err := os.ReadFile(filepath.Join(string(p.folder), "request.json"))
		p.must(err)
		id := p.take().ID
		if want = fmt.Sprintf(want, id); string(got) != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		p.write("reply-"+id+".json", fmt.Appendf(nil, reply, id))
	}

	scroll := p.send(device.Scroll{At: image.Pt(0, 7), By: image.Pt(0, -2)})
	expect(`{"id":%q,"op":"input","events":[{"type":"move","x":0,"y":7,"dx":0,"dy":0}]}`, `{"id":%q,"frame":8}`)
	expect(`{"id":%q,"op":"input","events":[{"type":"wheel","x":0,"y":7,"dx":0,"dy":-2}]}`, `{"id":%q,"frame":9,"news":[1]}`)
	p.must(scroll.wait())

	var frame image.RGBA
	p.write("picture.rgba", bytes.Repeat([]byte{1, 2, 3, 0}, 5))
	capture := p.capture(&frame)
	expect(`{"id":%q,"op":"capture"}`, `{"id":%q,"frame":10,"width":5,"height":1}`)
	p.must(capture.wait())
	if !bytes.Equal(frame.Pix, bytes.Repeat([]byte{1, 2, 3, 255}, 5)) {
		t.Errorf("the picture is %v, want it opaque", frame.Pix)
	}
}
