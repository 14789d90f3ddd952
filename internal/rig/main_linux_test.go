package rig

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"midwatch/internal/needs"
	"midwatch/internal/suite"
	"midwatch/internal/testgame/echo"
)

// asRun makes the test binary a run that waits to be killed. The suite's folder
// and the game's command follow it.
const asRun = "as-run"

func TestMain(m *testing.M) {
	echo.Main()
	if len(os.Args) > 3 && os.Args[1] == asRun {
		if err := beRun(os.Args[2], os.Args[3:]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	needs.Main(m)
}

// stubborn leaves processes that are hard to find or to end, and lists them in
// the file NAME.pids: one in a session of its own, and its child with no environment.
const stubborn = `trap '' HUP TERM
setsid sh -c 'env -i sleep 120 & echo $$ $! >$0.tmp; mv $0.tmp $0.pids; wait' "$0" &
until [ -e "$0.pids" ]; do sleep 0.01; done
exec "$@"`

func beRun(dir string, game []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	p := suite.Platform{
		Name: "pc", Logs: []string{filepath.Join(dir, "game.log")},
		Desktop: &suite.Desktop{Headless: image.Pt(640, 480), Program: suite.Program{Command: append([]string{"sh", "-c", stubborn, "game"}, game...)}},
		Hooks:   map[suite.Hook][]string{suite.BeforeCycle: {"sh", "-c", stubborn, "hook", "true"}},
	}
	r, err := Open(ctx, Order{Suite: &suite.Suite{Dir: dir}, Platform: p, Key: filepath.Join(dir, "night")})
	if err != nil {
		return err
	}
	if err = r.Hook(ctx, suite.BeforeCycle); err == nil {
		_, err = r.Launch(ctx)
	}
	if err == nil {
		fmt.Println(r.lease.Scratch)
		<-ctx.Done()
	}
	return errors.Join(err, r.Close(context.WithoutCancel(ctx)))
}

// A night is a run in another process.
type night struct {
	*exec.Cmd
	dir, key, scratch string
	pids              []string // of what its game and its hook left
}

func startNight(t *testing.T, env ...string) *night {
	t.Helper()
	needs.Program(t, "Xvfb", "xvfb")
	game, dir := echo.Spec(t).Command, t.TempDir()
	n := &night{dir: dir, key: filepath.Join(dir, "night")}
	n.Cmd = exec.CommandContext(t.Context(), game[0], append([]string{asRun, dir}, game...)...)
	n.Env, n.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := n.StdoutPipe()
	must(t, err)
	must(t, n.Start())
	t.Cleanup(func() {
		n.kill()
		must(t, EndOrphans(patient(t), n.key))
	})
	_, err = fmt.Fscanln(out, &n.scratch)
	must(t, err)
	n.pids = strings.Fields(read(t, dir, "game.pids") + read(t, dir, "hook.pids"))
	return n
}

func (n *night) kill() {
	_ = n.Process.Kill() // it may have been already
	_ = n.Wait()
}

// patient is a context that is still good in a cleanup.
func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

// alive counts the processes that run.
func alive(pids ...string) (n int) {
	for _, pid := range pids {
		if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil && !strings.Contains(string(stat), ") Z ") {
			n++
		}
	}
	return n
}

func bridged(t *testing.T, logs ...string) suite.Platform {
	return suite.Platform{Name: "pc", Bridge: &suite.Program{Command: echo.Spec(t).Command}, Logs: logs}
}

// open opens a rig with a key of its own.
func open(t *testing.T, dir string, p suite.Platform) (*Rig, error) {
	r, err := Open(t.Context(), Order{Suite: &suite.Suite{Dir: dir}, Platform: p, Key: filepath.Join(t.TempDir(), "first")})
	if err == nil {
		t.Cleanup(func() { must(t, r.Close(patient(t))) })
	}
	return r, err
}
