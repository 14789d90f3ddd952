package devicetest

import (
	"context"
	"errors"
	"image"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"midwatch/internal/device"
	"midwatch/internal/event"
)

func relaunch(t *trial) {
	t.game.Env = append([]string{EnvNote + "=from the spec"}, t.game.Env...)
	t.use(t.game)
	for i, note := range []string{"it's a=b $c", ""} {
		var exited <-chan event.Exit
		if note == "" {
			exited, note = t.launch(), "from the spec"
		} else {
			exited = t.launch(EnvNote + "=" + note)
		}
		t.printed("start " + note)
		if t.freshes != i+1 {
			t.Errorf("%d chunks were Fresh after %d launches", t.freshes, i+1)
		}
		t.awaitPicture(new(image.RGBA), 0)
		t.tap(3, 4)
		t.expect("press 3,4", "release 3,4")
		t.must("Stop", t.dev.Stop(t.ctx))
		t.awaitExit(exited)
		t.noGame()
	}
}

func (t *trial) noGame() {
	t.Helper()
	if err := t.dev.Capture(t.ctx, new(image.RGBA)); !errors.Is(err, device.ErrNoGame) {
		t.Errorf("Capture with no game: %v, want ErrNoGame", err)
	}
	if err := t.dev.Send(t.ctx, device.Text("a")); !errors.Is(err, device.ErrNoGame) {
		t.Errorf("Send with no game: %v, want ErrNoGame", err)
	}
}

func exitStatus(t *trial) {
	exited := t.launch(EnvOnPress + "=" + string(Quit))
	t.tap(5, 5) // an input that ends the game has succeeded
	if exit := t.awaitExit(exited); exit != (event.Exit{Code: QuitStatus}) {
		t.Errorf("the game %v, want status %d", exit, QuitStatus)
	}
	t.printed("bye")
	t.noGame()
	t.must("Stop after the game's end", t.dev.Stop(t.ctx))
}

func exitSignal(t *trial) {
	exited := t.launch(EnvOnPress + "=" + string(Die))
	t.tap(5, 5)
	want := event.Exit{Code: -1, Signal: "SIGKILL"}
	if runtime.GOOS == "windows" {
		want = event.Exit{Code: 1} // it has no signals
	}
	if exit := t.awaitExit(exited); exit != want {
		t.Errorf("got %#v, want %#v", exit, want)
	}
}

func exitBeforeReady(t *trial) {
	_, err := t.dev.Launch(t.ctx, device.Launch{Env: []string{EnvOnStart + "=" + string(Quit)}})
	if early, ok := errors.AsType[*device.ExitError](err); !ok || early.Exit.Code != QuitStatus {
		t.Fatalf("Launch: %v, want an ExitError with status %d", err, QuitStatus)
	}
	t.printed("bye")
	t.launch()
}

func neverReady(t *trial) {
	never := filepath.Join(t.TempDir(), "never")
	err := t.briefly("Launch", func(ctx context.Context) error {
		_, err := t.dev.Launch(ctx, device.Launch{Env: []string{EnvOnStart + "=" + string(Freeze), EnvFile + "=" + never}})
		return err
	})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("Launch: %v, want the context's error", err)
	}
	t.noGame()
}

func missingProgram(t *trial) {
	t.game.Command = []string{filepath.Join(t.TempDir(), "no-such-game")}
	t.use(t.game)
	if _, err := t.dev.Launch(t.ctx, device.Launch{}); err == nil || !strings.Contains(err.Error(), "no-such-game") {
		t.Fatalf("Launch: %v, want an error that names the program", err)
	}
}

func stop(t *trial) {
	t.must("Stop before any launch", t.dev.Stop(t.ctx))
	t.endsLingerers(t.dev.Stop)
	t.must("Stop again", t.dev.Stop(t.ctx))
	// Out of time, Stop may say so, but must still kill.
	t.endsLingerers(func(context.Context) error {
		_ = t.briefly("Stop", t.dev.Stop)
		return nil
	})
}

func closeDevice(t *trial) {
	exited := t.launch()
	t.must("Close", t.dev.Close(t.ctx))
	t.awaitExit(exited)
}

func (t *trial) endsLingerers(end func(context.Context) error) {
	t.Helper()
	life := flock.New(filepath.Join(t.TempDir(), "alive"))
	defer life.Close()
	exited := t.launch(EnvOnStart+"="+string(Linger), EnvFile+"="+life.Path())
	if free, err := life.TryLock(); free || err != nil {
		t.Fatalf("the game does not hold its lock (%v)", err)
	}
	t.must("Stop", end(t.ctx))
	t.awaitExit(exited)
	if free, err := life.TryLockContext(t.ctx, 5*time.Millisecond); !free {
		t.Fatalf("the game or its child outlived Stop (%v)", err)
	}
}
