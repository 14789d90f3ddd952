package devicetest

import (
	"bytes"
	"context"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/device/process"
	"midwatch/internal/event"
)

const (
	// patience bounds one part of the contract. Only a failure uses it up, so
	// it can allow for a badly loaded machine.
	patience = time.Minute
	// brief is the deadline of a call that is meant to run into it.
	brief = 100 * time.Millisecond
	// prompt is how long after its deadline a call may still return: generous
	// for a loaded machine, yet far short of waiting for the game.
	prompt = 5 * time.Second
)

// A trial is one part of the contract, with a device of its own.
type trial struct {
	*testing.T
	ctx   context.Context
	game  process.Spec
	open  Opener
	lacks []Lack
	dev   device.Device

	output  []byte // read from the game, and not yet looked at
	freshes int
}

// use opens the device that the trial goes on with.
func (t *trial) use(game process.Spec) {
	dev := t.open(t.T, game)
	t.dev = dev
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(t.ctx), patience)
		defer cancel()
		if err := dev.Close(ctx); err != nil {
			t.Errorf("Close: %v", err)
		}
	})
}

func (t *trial) must(what string, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%s: %v", what, err)
	}
}

func (t *trial) launch(env ...string) <-chan event.Exit {
	t.Helper()
	exited, err := t.dev.Launch(t.ctx, device.Launch{Env: env})
	t.must("Launch", err)
	return exited
}

func (t *trial) send(in device.Input) {
	t.Helper()
	t.must("Send", t.dev.Send(t.ctx, in))
}

func (t *trial) tap(x, y int) {
	t.Helper()
	t.send(device.Stroke{From: image.Pt(x, y), To: image.Pt(x, y)})
}

func (t *trial) awaitExit(exited <-chan event.Exit) event.Exit {
	t.Helper()
	select {
	case exit := <-exited:
		return exit
	case <-t.ctx.Done():
		t.Fatal("the game's end was never reported")
		return event.Exit{}
	}
}

// read reads the output once, and reports whether the line has come. If so it
// returns the lines up to that one, and forgets them.
func (t *trial) read(line string) (lines []string, came bool) {
	t.Helper()
	if courier, ok := t.dev.Output().(device.Courier); ok {
		t.must("CatchUp", courier.CatchUp(t.ctx))
	}
	t.must("Read", t.dev.Output().Read(t.ctx, func(c device.Chunk) {
		if c.Fresh {
			t.freshes++
		}
		t.output = append(t.output, c.Data...)
	}))
	rest := t.output
	for {
		next, after, whole := bytes.Cut(rest, []byte("\n"))
		if !whole {
			return nil, false
		}
		rest, lines = after, append(lines, strings.TrimRight(string(next), "\r"))
		if lines[len(lines)-1] == line {
			t.output = rest
			return lines, true
		}
	}
}

// printed demands a line without waiting for it.
func (t *trial) printed(line string) {
	t.Helper()
	if _, came := t.read(line); !came {
		t.Fatalf("one Read did not return %q, which was printed before it; got %q", line, t.output)
	}
}

// await waits for a line, and returns the lines up to it.
func (t *trial) await(line string) []string {
	t.Helper()
	for {
		if lines, came := t.read(line); came {
			return lines
		}
		if t.dev.Output().Wait(t.ctx); t.ctx.Err() != nil {
			t.Fatalf("the game never printed %q; got %q", line, t.output)
		}
	}
}

// expect waits for the last of the lines, and demands that the game printed just
// these, among lines that start with the same words.
func (t *trial) expect(want ...string) {
	t.Helper()
	got := slices.DeleteFunc(t.await(want[len(want)-1]), func(line string) bool {
		word, _, _ := strings.Cut(line, " ")
		return !slices.ContainsFunc(want, func(w string) bool { return strings.HasPrefix(w+" ", word+" ") })
	})
	if !slices.Equal(got, want) {
		t.Fatalf("the game printed %q, want %q", got, want)
	}
}

// sinceLast returns what the game printed for the inputs so far, which may be
// anything: a tap marks the end.
func (t *trial) sinceLast() []string {
	t.Helper()
	t.tap(1, 2)
	lines := t.await("press 1,2")
	t.await("free")
	return lines
}

// awaitPicture captures until the game shows the picture for so many presses.
func (t *trial) awaitPicture(frame *image.RGBA, presses int) {
	t.Helper()
	want := image.NewRGBA(image.Rectangle{Max: Size()})
	Paint(want, presses)
	for {
		err := t.dev.Capture(t.ctx, frame)
		if err == nil && frame.Rect == want.Rect && frame.Stride == want.Stride && bytes.Equal(frame.Pix, want.Pix) {
			return
		}
		if t.ctx.Err() != nil {
			t.Fatalf("the picture is %v with %v at 5,9; want %v with %v", frame.Rect, frame.At(5, 9), want.Rect, want.At(5, 9))
		}
		t.must("Capture", err)
		pause, cancel := context.WithTimeout(t.ctx, 10*time.Millisecond) // leaves the game a core
		<-pause.Done()
		cancel()
	}
}

// briefly makes a call that is given little time, and must not overstay it.
func (t *trial) briefly(what string, call func(context.Context) error) error {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.ctx, brief)
	defer cancel()
	start := time.Now()
	err := call(ctx)
	if took := time.Since(start); took > brief+prompt {
		t.Fatalf("%s took %v with a deadline of %v", what, took, brief)
	}
	return err
}

// interrupt sends an input, and cancels it once the game has printed the line.
func (t *trial) interrupt(in device.Input, line string) error {
	t.Helper()
	ctx, cancel := context.WithCancel(t.ctx)
	result := make(chan error, 1)
	go func() { result <- t.dev.Send(ctx, in) }()
	func() {
		defer cancel()
		t.await(line)
	}()
	select {
	case err := <-result:
		return err
	case <-time.After(prompt):
		t.Fatal("Send went on after its context was cancelled")
		return nil
	}
}
