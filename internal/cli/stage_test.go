package cli_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"midwatch/internal/cli"
	"midwatch/internal/needs"
	"midwatch/internal/report"
	"midwatch/internal/testgame/puppet"
	"midwatch/internal/testgame/torrent"
)

// asMidwatch, in the environment, makes the test binary into midwatch.
const asMidwatch = "MIDWATCH_TEST_MAIN"

func TestMain(m *testing.M) {
	puppet.Main()
	torrent.Main()
	if os.Getenv(asMidwatch) != "" {
		if profile, err := os.Create(os.Getenv("MIDWATCH_TEST_PROFILE")); err == nil {
			_ = pprof.StartCPUProfile(profile) // the only one
		}
		status := cli.Main(os.Args[1:], os.Stdout, os.Stderr)
		pprof.StopCPUProfile()
		os.Exit(status)
	}
	needs.Main(m)
}

// A stage is a suite for the puppet game.
type stage struct {
	game     string // the puppet's script
	cases    string // the suite's cases, and any other keys
	limits   string // in place of the quick defaults
	platform string // more keys for the platform
	backEnd  string // bridge by default; desktop, or the whole entry for android
	size     string
}

// write writes the suite and returns its folder.
func (s stage) write(tb testing.TB) string {
	tb.Helper()
	dir, size := tb.TempDir(), cmp.Or(s.size, "640x360")
	backEnd := fmt.Sprintf(`bridge: {command: ["${MIDWATCH}", %s, script.txt, %s]}`, puppet.Arg, size)
	if s.backEnd == "desktop" {
		backEnd = fmt.Sprintf(`desktop: {command: ["${MIDWATCH}", %s, script.txt, %s], headless: %[2]s}`, puppet.Arg, size)
	}
	if strings.HasPrefix(s.backEnd, "android:") {
		backEnd = s.backEnd
	}
	writeFile(tb, dir, "script.txt", s.game)
	writeFile(tb, dir, "suite.yaml", fmt.Sprintf(`
platforms:
  test:
    %s
    %s
log: {rpc: '<- (?P<name>\w+)', state: 'state (?P<name>\w+)', fatal: [^FATAL], ignore: [^heartbeat]}
limits: {%s}
%s`, backEnd, s.platform, cmp.Or(s.limits, "find: 1500ms, within: 1500ms, react: 500ms, launch: 10s"), s.cases))
	for _, name := range puppet.Buttons() {
		var file bytes.Buffer
		if err := png.Encode(&file, puppet.Picture(name)); err != nil {
			tb.Fatal(err)
		}
		writeFile(tb, dir, "images/"+name+".png", file.String())
	}
	return dir
}

func writeFile(tb testing.TB, dir, name, text string) {
	tb.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		tb.Fatal(err)
	}
}

func readFile(tb testing.TB, path ...string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// A call is one run of the program, as a process of its own.
type call struct {
	tb             testing.TB
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
	status         int
}

func start(tb testing.TB, dir string, args ...string) *call {
	tb.Helper()
	return startWith(tb, dir, nil, args...)
}

// startWith is start with more in the environment.
func startWith(tb testing.TB, dir string, env []string, args ...string) *call {
	tb.Helper()
	c := prepare(tb, dir, env, args...)
	if err := c.cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	return c
}

// prepare makes a call that has yet to be started.
func prepare(tb testing.TB, dir string, env []string, args ...string) *call {
	tb.Helper()
	self, err := os.Executable()
	if err != nil {
		tb.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(tb.Context(), 3*time.Minute)
	tb.Cleanup(cancel)
	c := &call{tb: tb, cmd: exec.CommandContext(ctx, self, args...)}
	c.cmd.Dir, c.cmd.Stdout, c.cmd.Stderr = dir, &c.stdout, &c.stderr
	c.cmd.Env = append(os.Environ(), asMidwatch+"=1", "MIDWATCH_DATA=", "DISPLAY=", "DBUS_SYSTEM_BUS_ADDRESS=unix:path="+filepath.Join(dir, "no-bus"))
	c.cmd.Env = append(c.cmd.Env, env...)
	return c
}

func (c *call) wait() *call {
	_ = c.cmd.Wait() // the status tells
	c.status = c.cmd.ProcessState.ExitCode()
	return c
}

func midwatch(tb testing.TB, dir string, args ...string) *call {
	tb.Helper()
	return start(tb, dir, args...).wait()
}

func (c *call) wantStatus(want int) *call {
	c.tb.Helper()
	if c.status != want {
		c.tb.Errorf("exit status %d, want %d\n%s", c.status, want, c.stderr.String())
	}
	return c
}

func (c *call) result() (r report.Result) {
	c.tb.Helper()
	if err := json.Unmarshal(c.stdout.Bytes(), &r); err != nil {
		c.tb.Fatalf("standard output is not one JSON document: %v\n%s\n%s", err, c.stdout.String(), c.stderr.String())
	}
	return r
}

// reasons lists a run's reasons, with a bar between cycles.
func reasons(r report.Result) string {
	var cycles []string
	for _, cycle := range r.Cycles {
		var words []string
		for _, c := range cycle.Cases {
			words = append(words, string(c.Reason))
		}
		cycles = append(cycles, strings.Join(words, " "))
	}
	return strings.Join(cycles, " | ")
}

// incidents lists each as its cause, its rungs and the cases that it cost.
func incidents(r report.Result) string {
	var all []string
	for _, i := range r.Incidents {
		all = append(all, fmt.Sprintf("%s %v %d", i.Cause, i.Rungs, i.CasesLost))
	}
	return cmp.Or(strings.Join(all, ", "), "none")
}

// A scenario is a stage with what must come of it.
type scenario struct {
	stage
	name      string
	files     map[string]string // written beside the suite first
	args      []string
	status    int
	want      string   // as from reasons
	incidents string   // as from incidents, unless empty
	says      []string // parts of result.json
	during    func(t *testing.T, dir string, c *call)
	then      func(t *testing.T, dir string, r report.Result)
}

func play(t *testing.T, scenarios []scenario) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s.needs(t)
			dir := s.write(t)
			for name, text := range s.files {
				writeFile(t, dir, name, text)
			}
			c := start(t, dir, append([]string{"run", "--json"}, s.args...)...)
			if s.during != nil {
				s.during(t, dir, c)
			}
			s.judge(t, dir, c)
		})
	}
}

func (s scenario) judge(t *testing.T, dir string, c *call) {
	r := c.wait().wantStatus(s.status).result()
	if got := reasons(r); got != s.want {
		t.Fatalf("reasons:\n got %s\nwant %s\n%s", got, s.want, c.stderr.String())
	}
	if got := incidents(r); s.incidents != "" && got != s.incidents {
		t.Errorf("incidents:\n got %s\nwant %s\n%s", got, s.incidents, c.stderr.String())
	}
	wantText(t, c.stdout.String(), s.says...)
	if s.then != nil {
		s.then(t, dir, r)
	}
}

func wantText(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// happened checks how often the game saw a trigger.
func happened(trigger string, want int) func(*testing.T, string, report.Result) {
	return func(t *testing.T, dir string, _ report.Result) {
		if diary := readFile(t, dir, puppet.Diary); strings.Count(diary, trigger+"\n") != want {
			t.Errorf("want %q %d times in:\n%s", trigger, want, diary)
		}
	}
}

func (s stage) needs(tb testing.TB) {
	if s.backEnd == "desktop" {
		needs.Program(tb, "Xvfb", "xvfb")
	}
}
