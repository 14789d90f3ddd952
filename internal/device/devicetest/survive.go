package devicetest

import (
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"midwatch/internal/device"
)

// ability returns the device as an optional interface, or skips the part.
func ability[T any](t *trial) T {
	t.Helper()
	dev, ok := t.dev.(T)
	if !ok {
		t.Skip("the device lacks this ability")
	}
	return dev
}

func suspendedGame(t *trial) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells of a suspended process")
	}
	// Through a script, which stops the game, its child, once the file exists.
	stop := filepath.Join(t.TempDir(), "stop")
	t.game.Command = append([]string{"sh", "-c",
		`"$@" & until [ -e "$0" ]; do sleep 0.02; done; kill -STOP $!; echo suspended; wait`, stop}, t.game.Command...)
	t.use(t.game)
	prober := ability[device.Prober](t)
	exited := t.launch()
	t.must("Ping", prober.Ping(t.ctx))
	t.must("suspending", os.WriteFile(stop, nil, 0o600))
	t.await("suspended")
	err := prober.Ping(t.ctx)
	for err == nil { // the signal is on its way
		err = prober.Ping(t.ctx)
	}
	if !errors.Is(err, device.ErrSuspended) || t.ctx.Err() != nil {
		t.Errorf("Ping: %v, want ErrSuspended before the context ends", err)
	}
	t.blamesNoRig()
	if repairer, ok := t.dev.(device.Repairer); ok {
		t.must("Check", repairer.Check(t.ctx))
	}
	t.must("Stop", t.dev.Stop(t.ctx))
	t.awaitExit(exited)
}

// blamesNoRig makes calls on a game that does not run. Each may succeed, or use
// up its time, but nothing else.
func (t *trial) blamesNoRig() {
	t.Helper()
	text := device.Text("勇")
	if slices.Contains(t.lacks, Unicode) {
		text = "b"
	}
	for what, call := range map[string]func(context.Context) error{
		"Capture": func(ctx context.Context) error { return t.dev.Capture(ctx, new(image.RGBA)) },
		"a key":   func(ctx context.Context) error { return t.dev.Send(ctx, device.Keystroke{Keys: []device.Key{"a"}}) },
		"a text":  func(ctx context.Context) error { return t.dev.Send(ctx, text) },
	} {
		if err := t.briefly(what, call); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s on a frozen game: %v, want the context's error", what, err)
		}
	}
}

func staleInput(t *trial) {
	t.launch(EnvOnPress+"="+string(Freeze), EnvFile+"="+filepath.Join(t.TempDir(), "never"))
	_ = t.interrupt(device.Stroke{From: image.Pt(9, 9), To: image.Pt(9, 9), For: time.Hour}, "frozen")
	t.blamesNoRig()
	_ = t.briefly("a tap", func(ctx context.Context) error { return t.dev.Send(ctx, device.Stroke{}) })
	if prober, ok := t.dev.(device.Prober); ok {
		if err := t.briefly("Ping", prober.Ping); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Ping on a frozen game: %v, want the context's error", err)
		}
	}
	t.launch(EnvNote + "=again")
	t.await("start again")
	t.noInput()
}

// noInput demands that the game has had no input, beyond the pointer's moves.
func (t *trial) noInput() {
	t.Helper()
	if lines := slices.DeleteFunc(t.sinceLast(), func(line string) bool { return strings.HasPrefix(line, "move ") }); len(lines) != 1 {
		t.Errorf("the game printed %q, want only the last press", lines)
	}
}

func wake(t *trial) {
	waker := ability[device.Waker](t)
	if err := waker.Wake(t.ctx); err != nil && !errors.Is(err, device.ErrNoGame) {
		t.Errorf("Wake with no game: %v", err)
	}
	t.noGame()
	t.launch(EnvNote + "=awake")
	t.await("start awake")
	t.must("Wake", waker.Wake(t.ctx))
	t.noInput()
}

func repair(t *trial) {
	repairer := ability[device.Repairer](t)
	t.must("Check with no game", repairer.Check(t.ctx))
	exited := t.launch()
	t.must("Check", repairer.Check(t.ctx))
	t.must("Repair", repairer.Repair(t.ctx))
	t.awaitExit(exited)
	t.noGame()
	t.launch()
	t.awaitPicture(new(image.RGBA), 0)
}
