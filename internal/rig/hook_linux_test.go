package rig

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"midwatch/internal/suite"
)

func hooked(t *testing.T, command ...string) (r *Rig, dir string) {
	t.Parallel()
	dir, p := t.TempDir(), bridged(t)
	p.Hooks = map[suite.Hook][]string{suite.BeforeCycle: command}
	r, err := open(t, dir, p)
	must(t, err)
	return r, dir
}

func awaitFile(t *testing.T, path string) {
	for ctx := patient(t); ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(path); err == nil {
			return
		}
	}
	t.Errorf("%s never came", path)
}

func TestHookAndGameAreToldWhereTheyAre(t *testing.T) {
	t.Parallel()
	dir, p := t.TempDir(), bridged(t)
	const tell = `echo "$MIDWATCH_DEVICE $MIDWATCH_RUN $MIDWATCH_CYCLE $0" >>told; exec "$@"`
	p.Hooks = map[suite.Hook][]string{suite.AfterCycle: {"sh", "-c", tell, "$HOME; *", "true"}}
	p.Bridge.Command = append([]string{"sh", "-c", tell, "game"}, p.Bridge.Command...)
	r, err := open(t, dir, p)
	must(t, err)
	r.Enter("tonight", 7)
	must(t, r.Hook(t.Context(), suite.BeforeCycle))
	must(t, r.Hook(t.Context(), suite.AfterCycle))
	r.Enter("tonight", 8)
	_, err = r.Launch(patient(t))
	must(t, err)
	if got := read(t, dir, "told"); got != "bridge tonight 7 $HOME; *\nbridge tonight 8 game\n" {
		t.Errorf("got %q", got)
	}
}

func TestFailedHookSaysWhy(t *testing.T) {
	r, dir := hooked(t, "sh", "-c", `sleep 120 & echo $! >child; seq 100000; printf 'no \033[2Jaccount\n' >&2; exit 3`)
	err := r.Hook(patient(t), suite.BeforeCycle)
	for _, want := range []string{"before_cycle", "status 3", `100000\nno \x1b[2Jaccount`} {
		if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 2000 {
			t.Fatalf("got %.2100v, want a short error with %s", err, want)
		}
	}
	if alive(strings.Fields(read(t, dir, "child"))...) != 0 {
		t.Error("its child was left")
	}
}

func TestMissingHook(t *testing.T) {
	r, _ := hooked(t, "./reset.sh")
	if err := r.Hook(t.Context(), suite.BeforeCycle); err == nil || !strings.Contains(err.Error(), "reset.sh") {
		t.Errorf("got %v", err)
	}
}

func TestHangingHookIsEndedWithItsChildren(t *testing.T) {
	r, dir := hooked(t, "sh", "-c", "echo waiting; "+stubborn, "hook", "sleep", "120")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		awaitFile(t, filepath.Join(dir, "hook.pids"))
		cancel()
	}()
	if err := r.Hook(ctx, suite.BeforeCycle); !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "waiting") {
		t.Errorf("got %v", err)
	}
	if alive(strings.Fields(read(t, dir, "hook.pids"))...) != 0 {
		t.Error("its children were left")
	}
}

func TestServerOfAHookLivesAsLongAsTheRun(t *testing.T) {
	// The server holds the hook's output, writes far more than a pipe holds
	// once the hook has ended, and carries no mark.
	r, dir := hooked(t, "sh", "-c", `env -i sh -c 'until [ -e go ]; do sleep 0.01; done; seq 100000 && : >served; exec sleep 120' & echo $! >server`)
	must(t, r.Hook(patient(t), suite.BeforeCycle))
	must(t, os.WriteFile(filepath.Join(dir, "go"), nil, 0o600))
	awaitFile(t, filepath.Join(dir, "served"))
	server := strings.Fields(read(t, dir, "server"))
	before := alive(server...)
	must(t, r.Close(patient(t)))
	if before != 1 || alive(server...) != 0 {
		t.Errorf("%d ran before Close, and %d after", before, alive(server...))
	}
}

func TestCloseEndsWhatLeftTheHooksSession(t *testing.T) {
	r, dir := hooked(t, "sh", "-c", stubborn, "hook", "true")
	must(t, r.Hook(patient(t), suite.BeforeCycle))
	must(t, r.Close(patient(t)))
	if _, err := os.Stat(r.lease.Scratch); err == nil || alive(strings.Fields(read(t, dir, "hook.pids"))...) != 0 {
		t.Error("a process or the temporary folder was left")
	}
}
