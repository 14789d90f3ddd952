package cli_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"midwatch/internal/testgame/puppet"
)

// shop has three cases. The second never gets its anchor the first time that
// it is played, so a test can stop the run while that case is open.
var shop = stage{
	game: "start: show buy bag play\ntap play: log <- Play\ntap buy: log <- Purchase\ntap buy #1: log waiting\ntap bag: log <- Bag",
	cases: `cases:
  - {id: play, steps: [{tap: play}, {expect: {rpc: Play}}]}
  - {id: buy, steps: [{tap: {target: buy, once: true}}, {expect: {rpc: Purchase, within: 2m}}]}
  - {id: bag, steps: [{tap: bag}, {expect: {rpc: Bag}}]}
`,
	limits: "find: 20s, within: 20s, launch: 30s",
}

const (
	stoppedCycle = "anchor_matched interrupted run_ended"
	goodCycle    = "anchor_matched anchor_matched anchor_matched"
)

func eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("waited a minute for %s", what)
		}
	}
}

func awaitTrigger(tb testing.TB, dir, trigger string) {
	tb.Helper()
	eventually(tb, trigger, func() bool {
		diary, _ := os.ReadFile(filepath.Join(dir, puppet.Diary))
		return strings.Contains(string(diary), trigger+"\n")
	})
}

func launches(tb testing.TB, dir string) int {
	return strings.Count(readFile(tb, dir, puppet.Diary), "start\n")
}

// stuck starts a run of shop, and returns once its second case is open.
func stuck(tb testing.TB, dir string, args ...string) *call {
	tb.Helper()
	c := start(tb, dir, append([]string{"run"}, args...)...)
	awaitTrigger(tb, dir, "tap buy")
	return c
}

func (c *call) kill() *call {
	_ = c.cmd.Process.Kill() // it may have ended by itself
	return c.wait()
}

func refused(tb testing.TB, dir, args string, says ...string) {
	tb.Helper()
	wantText(tb, midwatch(tb, dir, strings.Fields(args)...).wantStatus(2).stderr.String(), says...)
}

func wantReasons(c *call, cycles ...string) {
	c.tb.Helper()
	if got, want := reasons(c.result()), strings.Join(cycles, " | "); got != want {
		c.tb.Errorf("reasons:\n got %s\nwant %s\n%s", got, want, c.stderr.String())
	}
}

func TestResumeGoesOnAsTheRunWasStarted(t *testing.T) {
	t.Parallel()
	s := shop
	s.cases += "  - {id: other, title: '${WHO} ${PIN}', steps: [{tap: bag}]}\nsecrets: [PIN]\n"
	dir := s.write(t)
	refused(t, dir, "run --resume", "nothing to resume")
	c := stuck(t, dir, "--cycles", "2", "--build", "b7", "--case", "bag", "--set", "WHO=qa1", "--set", "PIN=swordfish", "--set", "SPARE=swordfish")
	refused(t, dir, "run --resume --set PIN=swordfish", "still running")
	c.kill()

	refused(t, dir, "run --resume", "needs PIN again")
	refused(t, dir, "run --resume --cycles 3", "started with --cycles 2")
	refused(t, dir, "run --resume --for 1h", "started without --for")
	refused(t, dir, "run --resume --set WHO=qa2", "another value of WHO")
	refused(t, dir, "run --resume --platform phone", "nothing to resume")
	refused(t, s.write(t), "run --resume --data "+filepath.Join(dir, ".midwatch"), "nothing to resume")
	text := readFile(t, dir, "suite.yaml")
	writeFile(t, dir, "suite.yaml", strings.Replace(text, "rpc: Bag", "rpc: Sack", 1))
	refused(t, dir, "run --resume --set PIN=swordfish", "the suite has changed")
	writeFile(t, dir, "suite.yaml", text)

	c = midwatch(t, t.TempDir(), "run", filepath.Join(dir, "suite.yaml"), "--resume", "--cycles", "2", "--set", "PIN=swordfish", "--json").wantStatus(3)
	wantReasons(c, stoppedCycle, goodCycle)
	if r := c.result(); r.Build != "b7" || !r.Cycles[0].Abandoned || r.Cycles[1].Abandoned {
		t.Errorf("got %+v", r)
	}
	wantText(t, c.stdout.String(), "resumed 1 time")
	refused(t, dir, "run --resume", "nothing to resume")
	if err := filepath.WalkDir(filepath.Join(dir, ".midwatch"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(readFile(t, path), "swordfish") {
			t.Errorf("%s holds the secret", path)
		}
		return err
	}); err != nil {
		t.Error(err)
	}
}

func TestResumeAfterThePlannedEnd(t *testing.T) {
	t.Parallel()
	dir := shop.write(t)
	stuck(t, dir, "--for", "1ms").kill()
	wantReasons(midwatch(t, dir, "run", "--resume", "--json").wantStatus(3), stoppedCycle)
	refused(t, dir, "run --resume", "nothing to resume")
}

func TestResumeTheDemo(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	c := start(t, dir, "demo", "--data", "data", "--cycles", "2")
	eventually(t, "the first cycle", func() bool {
		logs, _ := filepath.Glob(filepath.Join(dir, "data", "runs", "*", "cycle-0001"))
		return len(logs) > 0
	})
	c.kill()
	r := midwatch(t, dir, "demo", "--data", "data", "--resume", "--json").wantStatus(3).result()
	if _, last, _ := strings.Cut(reasons(r), " | "); len(r.Cycles) != 2 || strings.Count(last, "anchor_matched") != 26 {
		t.Errorf("got %s", reasons(r))
	}
}

func TestAnEndTimeLiftsTheDefaultOfOneCycle(t *testing.T) {
	t.Parallel()
	dir := stage{game: "start: show buy\ntap buy: log <- Purchase", cases: buyCase, limits: shop.limits}.write(t)
	wantReasons(midwatch(t, dir, "run", "--json", "--for", "1ms").wantStatus(0), "anchor_matched")
	wantReasons(midwatch(t, dir, "run", "--json", "--for", "10h", "--cycles", "2").wantStatus(0), "anchor_matched", "anchor_matched")
	c := start(t, dir, "run", "--until", time.Now().Add(5*time.Hour).Format("3:04pm"))
	eventually(t, "three more cycles", func() bool { return launches(t, dir) >= 6 })
	wantText(t, c.kill().stderr.String(), ", until ", "cycle 2  PASS")
	for args, want := range map[string]string{
		"run --until noonish": "such as 07:00", "run --for 0s": "above zero", "run --for 1h --until 7am": "one of them", "run --evidence 500": "such as 500MB",
	} {
		refused(t, dir, args, want)
	}
}
