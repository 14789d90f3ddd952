package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// processesIn lists the processes whose working folder is dir, as that of midwatch and its games is.
func processesIn(dir string) (found []string) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if target, _ := os.Readlink(link); target == dir {
			found = append(found, filepath.Dir(link))
		}
	}
	return found
}

func TestASignalEndsWithAReportAndNoProcess(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		signal  syscall.Signal
		game    string
		backEnd string
		again   bool
	}{
		"Ctrl-C":                          {signal: syscall.SIGINT},
		"SIGTERM on X11":                  {signal: syscall.SIGTERM, backEnd: "desktop"},
		"a game that ignores SIGTERM":     {signal: syscall.SIGTERM, game: "\nterm: log no"},
		"Ctrl-C twice, while it holds on": {signal: syscall.SIGINT, game: "\nterm: log no", again: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := shop
			s.game, s.backEnd = s.game+test.game, test.backEnd
			s.needs(t)
			dir := s.write(t)
			c := stuck(t, dir, "--json", "--cycles", "2")
			if running := processesIn(dir); len(running) < 2 {
				t.Fatalf("midwatch and its game are not among %v", running)
			}
			_ = c.cmd.Process.Signal(test.signal) // the status tells
			if test.again {
				awaitTrigger(t, dir, "term")
				_ = c.cmd.Process.Signal(test.signal)
			}
			wantReasons(c.wait().wantStatus(3), stoppedCycle)
			if left := processesIn(dir); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
			if readFile(t, c.result().Dir, "result.json") != c.stdout.String() {
				t.Error("result.json differs from what --json printed")
			}
			wantText(t, c.stderr.String(), "INCONCLUSIVE", "--resume")
			if test.game == "" {
				wantReasons(midwatch(t, dir, "run", "--resume", "--json").wantStatus(3), stoppedCycle, goodCycle)
			}
		})
	}
}

func TestResumeEndsWhatAKilledRunLeft(t *testing.T) {
	t.Parallel()
	dir := shop.write(t)
	// The system ends a killed run's own child, but not that child's.
	writeFile(t, dir, "launcher.sh", "#!/bin/sh\nsetsid sh -c \"trap '' HUP; exec sleep 100\" >/dev/null 2>&1 &\nexec \"$@\"\n")
	writeFile(t, dir, "suite.yaml", strings.Replace(readFile(t, dir, "suite.yaml"), "command: [", "command: [./launcher.sh, ", 1))
	stuck(t, dir).kill()
	wantReasons(midwatch(t, dir, "run", "--resume", "--json").wantStatus(3), stoppedCycle)
	if left := processesIn(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestARunUnderNohupOutlivesItsTerminal(t *testing.T) {
	t.Parallel()
	s := shop
	s.game = strings.Replace(s.game, "log waiting", "after 500ms; log <- Purchase", 1)
	dir := s.write(t)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	c := &call{tb: t, cmd: exec.CommandContext(t.Context(), "nohup", self, "run", "--data", "data")}
	c.cmd.Dir, c.cmd.Stderr, c.cmd.Env, c.cmd.WaitDelay = dir, &c.stderr, append(os.Environ(), asMidwatch+"=1"), time.Second
	if err := c.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	awaitTrigger(t, dir, "tap buy")
	_ = c.cmd.Process.Signal(syscall.SIGHUP) // the status tells
	c.wait().wantStatus(0)
}
