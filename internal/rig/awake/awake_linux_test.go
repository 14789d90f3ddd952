package awake

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"midwatch/internal/needs"
)

const asHolder = "as-holder"

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == asHolder {
		release, err := Hold(context.Background())
		fmt.Println(err)
		time.Sleep(time.Minute)
		release()
		return
	}
	needs.Main(m)
}

// standIn puts a script in the place of systemd-inhibit. Once past its first
// line it holds the returned lock for as long as its command runs.
func standIn(t *testing.T, first string) *flock.Flock {
	needs.Program(t, "flock", "util-linux")
	dir := t.TempDir()
	script := "#!/bin/sh\n" + first + "\nshift 4; exec flock -o \"$0.lock\" \"$@\"\n"
	if err := os.WriteFile(filepath.Join(dir, "systemd-inhibit"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	lock := flock.New(filepath.Join(dir, "systemd-inhibit.lock"))
	t.Cleanup(func() { lock.Close() })
	return lock
}

func heldUntil(t *testing.T, lock *flock.Flock, end func()) {
	t.Helper()
	if free, _ := lock.TryLock(); free {
		t.Fatal("nothing keeps the host awake")
	}
	end()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	if free, _ := lock.TryLockContext(ctx, 5*time.Millisecond); !free {
		t.Error("the host is still kept awake")
	}
}

func TestHoldOutlastsItsContextAndSettlesForIdle(t *testing.T) {
	lock := standIn(t, `[ "$1" = --what=idle ] || exit 1`)
	ctx, cancel := context.WithCancel(t.Context())
	release, err := Hold(ctx)
	if cancel(); err != nil {
		t.Fatal(err)
	}
	heldUntil(t, lock, release)
}

func TestHoldDiesWithTheProcess(t *testing.T) {
	lock := standIn(t, "")
	holder := exec.CommandContext(t.Context(), os.Args[0], asHolder)
	out, _ := holder.StdoutPipe()
	if err := holder.Start(); err != nil {
		t.Fatal(err)
	}
	if said, _ := bufio.NewReader(out).ReadString('\n'); said != "<nil>\n" {
		t.Fatal(said)
	}
	heldUntil(t, lock, func() {
		_ = holder.Process.Kill()
		_ = holder.Wait()
	})
}

func TestRefusalAndSilenceAreErrors(t *testing.T) {
	standIn(t, "echo Failed to inhibit: Access denied >&2; exit 1")
	if _, err := Hold(t.Context()); err == nil || !strings.Contains(err.Error(), "Access denied") {
		t.Errorf("refused: %v", err)
	}
	standIn(t, "exec sleep 60")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := Hold(ctx); err == nil {
		t.Error("silence passed for a lock")
	}
}

func TestHostWithoutLogindIsNoError(t *testing.T) {
	needs.Program(t, "systemd-inhibit", "systemd")
	daemon := needs.Program(t, "dbus-daemon", "dbus-daemon")
	bus := "unix:path=" + filepath.Join(t.TempDir(), "bus")
	t.Setenv("DBUS_SYSTEM_BUS_ADDRESS", bus)
	check := func(host string) {
		release, err := Hold(t.Context())
		if release(); err != nil {
			t.Errorf("%s: %v", host, err)
		}
	}
	check("no bus")

	cmd := exec.CommandContext(t.Context(), daemon, "--session", "--print-address", "--address="+bus)
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	if _, err := bufio.NewReader(out).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	check("a bus without logind")

	t.Setenv("PATH", t.TempDir())
	check("no systemd")
}
