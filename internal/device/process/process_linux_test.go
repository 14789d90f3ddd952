package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"midwatch/internal/device"
	"midwatch/internal/event"
)

func shell(t *testing.T, out *Output, script string) *Process {
	t.Helper()
	return start(t, out, Spec{Command: []string{"sh", "-c", script}})
}

func start(t *testing.T, out *Output, spec Spec) *Process {
	t.Helper()
	p, err := Start(spec, out)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { stop(t.Context(), t, p) })
	return p
}

func stop(ctx context.Context, t *testing.T, p *Process) {
	t.Helper()
	if err := p.Stop(ctx); err != nil {
		t.Error(err)
	}
}

// read returns what is pending, with each flag written in its place.
func read(t *testing.T, out *Output) string {
	t.Helper()
	var text strings.Builder
	err := out.Read(t.Context(), func(c device.Chunk) {
		if c.Fresh {
			text.WriteString("<fresh>")
		}
		if c.Gap != "" {
			text.WriteString("<gap>")
		}
		text.Write(c.Data)
	})
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// readPids waits for a line of process ids.
func readPids(t *testing.T, out *Output) (pids []int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	text := ""
	for ; !strings.HasSuffix(text, "\n"); text += read(t, out) {
		if out.Wait(ctx); ctx.Err() != nil {
			t.Fatalf("no whole line in %q", text)
		}
	}
	for word := range strings.FieldsSeq(strings.TrimPrefix(text, "<fresh>")) {
		pid, err := strconv.Atoi(word)
		if err != nil {
			t.Fatal(err)
		}
		pids = append(pids, pid)
	}
	return pids
}

func running(pid int) bool {
	s, ok := statusOf(pid)
	return ok && !s.dead
}

func TestOutputIsOneTerminalAndFreshForEachProcess(t *testing.T) {
	out := NewOutput()
	<-shell(t, out, `test -t 1 && test -t 2 && echo out && echo err >&2; printf part`).Done()
	<-shell(t, out, `echo next`).Done()
	if got, want := read(t, out), "<fresh>out\nerr\npart<fresh>next\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReadHasAllThatWasWrittenBeforeIt(t *testing.T) {
	out := NewOutput()
	shell(t, out, "exec sleep 60")
	read(t, out)
	for i := range 2000 {
		line := fmt.Sprintln(i, strings.Repeat("x", i*7))
		if _, err := out.term.child.WriteString(line); err != nil {
			t.Fatal(err)
		}
		if got := read(t, out); got != line {
			t.Fatalf("write %d: read %d of %d bytes", i, len(got), len(line))
		}
	}
}

func TestUnreadOutputNeverBlocksAndIsBounded(t *testing.T) {
	const kept = 16 << 20
	out := NewOutput()
	<-shell(t, out, fmt.Sprintf("head -c %d /dev/zero; echo end", kept+1<<20)).Done()
	got := read(t, out)
	if len(got) > kept || !strings.HasPrefix(got, "<fresh><gap>") || !strings.HasSuffix(got, "end\n") {
		t.Errorf("got %d bytes, starting %.20q", len(got), got)
	}
}

func TestExit(t *testing.T) {
	for script, want := range map[string]event.Exit{
		"exit 3":                         {Code: 3},
		"kill -SEGV $$":                  {Code: -1, Signal: "SIGSEGV"},
		"trap '' HUP; sleep 600 &":       {},
		"exec >/dev/null 2>&1; sleep .1": {},
	} {
		p := shell(t, NewOutput(), script)
		if got := <-p.Exited(); got != want || p.Exit() != want {
			t.Errorf("%s: %v, want %v", script, got, want)
		}
	}
}

func TestCommandAndEnvironment(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "game"), []byte("#!/bin/sh\necho $A $B $(ls)\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("A", "host")
	out := NewOutput()
	<-start(t, out, Spec{Command: []string{"./game"}, Dir: dir, Env: []string{"B=1", "B=2"}}).Done()
	if got := read(t, out); got != "<fresh>host 2 game\n" {
		t.Errorf("got %q", got)
	}
	if _, err := Start(Spec{Command: []string{"game"}, Dir: dir}, out); !errors.Is(err, exec.ErrNotFound) || !strings.Contains(err.Error(), "./game") {
		t.Errorf("a bare name in Dir: %v", err)
	}
	for _, command := range [][]string{nil, {""}, {"./absent"}, {"./"}} {
		if _, err := Start(Spec{Command: command, Dir: dir}, out); err == nil {
			t.Errorf("%q started", command)
		}
	}
}

func TestStopLeavesNothing(t *testing.T) {
	for name, script := range map[string]string{
		"children":       `sleep 600 & echo $$ $!; wait`,
		"deaf":           `trap '' TERM HUP; sleep 600 & echo $$ $!; wait`,
		"leader gone":    `trap '' TERM HUP; sleep 600 & echo $!`,
		"in own session": `setsid sh -c 'trap "" TERM; echo $$; exec sleep 600' & wait`,
	} {
		t.Run(name, func(t *testing.T) {
			out := NewOutput()
			p := shell(t, out, script)
			pids := readPids(t, out)
			if !p.Owns(pids[len(pids)-1]) || p.Owns(os.Getpid()) {
				t.Error("Owns is wrong")
			}
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			defer cancel()
			stop(ctx, t, p)
			for _, pid := range pids {
				if running(pid) {
					t.Errorf("process %d still runs", pid)
				}
			}
		})
	}
}

func TestStopAsksEvenAStoppedProcess(t *testing.T) {
	out := NewOutput()
	p := shell(t, out, `trap 'exit 7' TERM; echo $$; while :; do sleep 0.01; done`)
	if err := unix.Kill(readPids(t, out)[0], unix.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	stop(t.Context(), t, p)
	if got := p.Exit(); got.Code != 7 {
		t.Errorf("it %v, want status 7", got)
	}
}

func TestGameDiesWithItsHost(t *testing.T) {
	if os.Getenv("PROCESS_TEST_HOST") != "" {
		out := NewOutput()
		p := shell(t, out, `sleep 600 & trap '' HUP; echo $$ $!; exec sleep 600`)
		pids := readPids(t, out)
		fmt.Println(pids[0], pids[1])
		<-p.Done()
		return
	}
	out := NewOutput()
	host := start(t, out, Spec{Command: []string{os.Args[0], "-test.run=^" + t.Name() + "$"}, Env: []string{"PROCESS_TEST_HOST=1"}})
	pids := readPids(t, out)
	if err := unix.Kill(host.Pid(), unix.SIGKILL); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(10 * time.Second); running(pids[0]) || running(pids[1]); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("one of %v outlived its host", pids)
		}
	}
}
