package engine_test

import (
	"context"
	"image"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
	"midwatch/internal/engine"
)

// A recorder is a game that quits on a typed text.
type recorder struct {
	inputs []engine.Input
	draws  int
}

func (r *recorder) Size() image.Point { return image.Pt(4, 3) }
func (r *recorder) Draw(*image.RGBA)  { r.draws++ }
func (r *recorder) Update(_ time.Duration, inputs []engine.Input) bool {
	r.inputs = append(r.inputs, inputs...)
	return len(inputs) == 0 || inputs[0].Action != engine.Typed
}

func TestServe(t *testing.T) {
	folder := wire.Folder(t.TempDir())
	t.Setenv(wire.EnvFolder, string(folder))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var game recorder
	done := make(chan error, 1)
	go func() { done <- engine.Run(ctx, &game, engine.Options{}) }()

	var frame int64
	for _, c := range []struct {
		op      wire.Op
		events  []wire.Event
		refusal string
	}{
		{wire.Ping, nil, ""},
		{"dance", nil, `unknown op "dance"`},
		{wire.Input, []wire.Event{{Kind: "pinch"}}, `unknown event type "pinch"`},
		{wire.Input, []wire.Event{{Kind: wire.Press}, {Kind: wire.Move, X: 4}}, "4,0 is outside the 4x3 picture"},
		{wire.Input, []wire.Event{{Kind: wire.KeyDown, Key: "escape"}}, ""},
		{wire.Capture, nil, ""},
		{wire.Input, []wire.Event{{Kind: wire.Text, Text: "quit"}}, ""},
	} {
		if err := folder.Post(wire.Request{ID: "x", Op: c.op, Events: c.events}); err != nil {
			t.Fatal(err)
		}
		reply, came, err := folder.Collect("x")
		for ; !came && err == nil && ctx.Err() == nil; time.Sleep(time.Millisecond) {
			reply, came, err = folder.Collect("x")
		}
		if !came || reply.Error != c.refusal {
			t.Fatalf("%+v: got %+v, %v", c, reply, err)
		}
		if c.op == wire.Input && c.refusal == "" && reply.Frame <= frame {
			t.Errorf("%+v was answered with no new frame", c)
		}
		frame = reply.Frame
	}
	if err := <-done; err != nil || ctx.Err() != nil {
		t.Fatalf("Run did not end with the game: %v", err)
	}
	want := []engine.Input{{Action: engine.KeyDown, Key: device.Back}, {Action: engine.Typed, Text: "quit"}}
	if diff := cmp.Diff(want, game.inputs); diff != "" {
		t.Error(diff)
	}
	if game.draws != 1 {
		t.Errorf("drew %d times for one picture", game.draws)
	}
}

func TestServeEndsWithItsContext(t *testing.T) {
	t.Setenv(wire.EnvFolder, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := engine.Run(ctx, new(recorder), engine.Options{}); err != nil {
		t.Error(err)
	}
}

func TestServeWithoutFolder(t *testing.T) {
	t.Setenv(wire.EnvFolder, filepath.Join(t.TempDir(), "gone"))
	err := engine.Run(t.Context(), new(recorder), engine.Options{})
	if err == nil || !strings.Contains(err.Error(), wire.EnvFolder) {
		t.Errorf("got %v, want an error that names the variable", err)
	}
}
