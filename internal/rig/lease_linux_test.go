package rig

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"midwatch/internal/device/process"
	"midwatch/internal/suite"
)

func TestEndOrphansEndsOneRunAndNoOther(t *testing.T) {
	t.Parallel()
	killed, neighbour := startNight(t), startNight(t)
	if _, busy := errors.AsType[*BusyError](EndOrphans(t.Context(), killed.key)); !busy || alive(killed.pids...) != 4 {
		t.Fatal("a live run was not left alone")
	}
	cookies, _ := filepath.Glob(filepath.Join(killed.scratch, "midwatch-xauthority-*"))
	socket := "/tmp/.X11-unix/X" + strings.Split(filepath.Base(cookies[0]), "-")[2]
	_, err := os.Stat(socket)
	must(t, err)
	killed.kill()
	if alive(killed.pids...) != 4 {
		t.Fatal("the kill left no orphans to test with")
	}

	must(t, EndOrphans(t.Context(), killed.key))
	if left, spared := alive(killed.pids...), alive(neighbour.pids...); left != 0 || spared != 4 {
		t.Errorf("%d orphans are left, and %d of the neighbour's 4 processes", left, spared)
	}
	for _, file := range []string{killed.scratch, socket} {
		if _, err := os.Stat(file); err == nil {
			t.Errorf("%s was left", file)
		}
	}
}

func TestRunInsideARun(t *testing.T) {
	t.Parallel()
	outer := RealPath(filepath.Join(t.TempDir(), "outer"))
	first, second := startNight(t, process.MarkOf(outer).Env()), startNight(t, process.MarkOf(outer).Env())
	first.kill()
	must(t, EndOrphans(t.Context(), first.key))
	if alive(second.pids...) != 4 {
		t.Error("ending an inner run reached others of the outer one")
	}
	must(t, EndOrphans(t.Context(), outer))
	if n := alive(append(second.pids, strconv.Itoa(second.Process.Pid))...); n != 0 {
		t.Errorf("%d processes of an inner run outlived the outer one", n)
	}
}

func TestLogOfAnotherRunIsRefusedUntilItIsKilled(t *testing.T) {
	t.Parallel()
	n := startNight(t, "TMPDIR="+t.TempDir(), "HOME="+t.TempDir())
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(n.dir, link))
	p := bridged(t, filepath.Join(link, "*.log"))
	_, err := open(t, link, p)
	if want := fmt.Sprintf("run night of the suite %s (process %d)", n.dir, n.Process.Pid); err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want a refusal that names %s", err, want)
	}
	n.kill()
	_, err = open(t, link, p)
	must(t, err)
	if alive(n.pids...) != 0 {
		t.Error("an orphan could still write to the log")
	}
}

func TestWhatTwoRunsMayShare(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	copied, chosen := bridged(t, "~/game.log"), bridged(t)
	copied.Bridge.Home, chosen.Bridge.Env = dir, []string{"HOME=" + dir}
	for name, c := range map[string]struct {
		p      suite.Platform
		shared bool
	}{
		"output": {bridged(t, suite.Output), true}, "a log in a copied home": {copied, true},
		"a log in the user's home": {bridged(t, "~/game.log"), false}, "a chosen home": {chosen, false},
	} {
		t.Run(name, func(t *testing.T) {
			first, err := open(t, dir, c.p)
			must(t, err)
			if _, err = open(t, dir, c.p); (err == nil) != c.shared {
				t.Errorf("the second run: %v", err)
			}
			must(t, first.Close(t.Context()))
			_, err = open(t, dir, c.p)
			must(t, err)
		})
	}
}

func TestUsersDisplayTakesOneRun(t *testing.T) {
	n := startNight(t) // its private display stands for the user's
	cookies, _ := filepath.Glob(filepath.Join(n.scratch, "midwatch-xauthority-*"))
	display := ":" + strings.Split(filepath.Base(cookies[0]), "-")[2]
	t.Setenv("XAUTHORITY", cookies[0])
	t.Setenv("DISPLAY", display)
	p := suite.Platform{Desktop: &suite.Desktop{Program: *bridged(t).Bridge}}
	_, err := open(t, n.dir, p)
	must(t, err)
	t.Setenv("DISPLAY", "unix"+display+".0")
	if _, err := open(t, n.dir, p); err == nil || !strings.Contains(err.Error(), "display "+display+" is in use by run first") {
		t.Errorf("the second run: %v", err)
	}
}

func TestPatternsThatShareAFileClash(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(parts ...string) (s string) {
		for range 1 + random.IntN(4) {
			s += parts[random.IntN(len(parts))]
		}
		return s
	}
	for range 20000 {
		a, b, file := word("a", "b", "*", "?", "[ab]"), word("a", "b", "*", "?", "[ab]"), word("a", "b")
		inA, _ := filepath.Match(a, file)
		inB, _ := filepath.Match(b, file)
		if inA && inB && !mayNameOneFile(a, b) {
			t.Fatalf("%s and %s both match %s", a, b, file)
		}
	}
	if mayNameOneFile("a-*.log", "b-*.log") || mayNameOneFile("a.txt", "*.log") {
		t.Error("patterns with no file in common clash")
	}
}
