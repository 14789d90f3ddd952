package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"midwatch/internal/report"
)

// till is a game whose purchase does what buy says, with one more key for that case.
func till(buy, key string) stage {
	return stage{
		game: "start: show play buy\ntap play: log <- Play\n" + buy,
		cases: "screens: {home: {see: play}}\ncases:\n  - {id: play, at: home, steps: [tap: play, expect: {rpc: Play}]}\n" +
			"  - {id: buy, at: home, steps: [tap: {target: buy, once: true}, expect: {rpc: Buy}], " + key + "}\n",
	}
}

const (
	sells   = "tap buy: log <- Buy"
	refuses = "tap buy: log sold out; hide buy"
)

func TestKnownBugs(t *testing.T) {
	t.Parallel()
	const known = "known: {bug: SKY-7, reason: anchor_missing}"
	shows := func(sentence, junit string) func(*testing.T, string, report.Result) {
		return func(t *testing.T, _ string, r report.Result) {
			wantText(t, readFile(t, r.Dir, "report.html"), sentence)
			wantText(t, readFile(t, r.Dir, "junit.xml"), junit)
		}
	}
	// Its second step fails, in the first call of a routine that is called twice.
	early := func(game, key string) stage {
		return stage{game: "start: show buy\n" + game, cases: `
gates: {passes: 0}
routines: {buy: [tap: {target: buy, once: true}, expect: {rpc: Buy}]}
cases: [{id: a, steps: [do: buy, do: buy], known: {bug: SKY-7, ` + key + "}}]"}
	}
	play(t, []scenario{
		{name: "an earlier step", stage: early(refuses, "reason: anchor_missing"), status: 1, want: "anchor_missing", says: []string{"`step: 2`", `"failed_otherwise": 1`}},
		{name: "the step that it names", stage: early(refuses, "reason: anchor_missing, step: 2"), want: "anchor_missing"},
		{name: "an earlier crash", stage: early("tap buy: log FATAL", "reason: crashed"), status: 1, want: "crashed"},
		{name: "a crash in its window", stage: early(sells+"\ntap buy #2: log FATAL", "reason: crashed"), want: "crashed"},
		{
			name: "stays FAIL", stage: till(refuses, known), want: "anchor_matched anchor_missing",
			says: []string{`"verdict": "FAIL"`, `"outcome": "passed"`, `"failed": 1`}, then: shows("SKY-7 (buy) still fails", "known bug SKY-7"),
		},
		{
			name: "another reason", stage: till("tap buy: log FATAL", known), status: 1, want: "anchor_matched crashed",
			says: []string{`"failed_otherwise": 1`}, then: shows("failed for another reason", "<failure"),
		},
		{
			name: "fixed", stage: till(sells, known), want: "anchor_matched anchor_matched",
			says: []string{`"passed": 1`}, then: shows("SKY-7 (buy) now passes", `failures="0"`),
			during: func(t *testing.T, _ string, c *call) { wantText(t, c.wait().stderr.String(), "now passes") },
		},
	})
}

func TestASuiteConvergesDespiteAKnownBug(t *testing.T) {
	t.Parallel()
	for reason, status := range map[string]int{"anchor_missing": 0, "crashed": 1} {
		dir := till(refuses, "known: {bug: SKY-7, reason: "+reason+"}").write(t)
		if doc := midwatch(t, dir, "calibrate", "--passes", "1", "--json").wantStatus(status).calibration(); len(doc.Open) != status || len(doc.Outside) != 1-status {
			t.Errorf("known as %s: %+v", reason, doc)
		}
	}
}

func TestFailRate(t *testing.T) {
	t.Parallel()
	flaky := func(name, first, rate, reason string, status int, held string) scenario {
		s := till("tap buy #1: "+first+"\ntap buy #2: log <- Buy", "")
		s.cases += "gates: {fail_rate: " + rate + "}"
		return scenario{
			name: name, stage: s, args: []string{"--cycles", "2"}, status: status, then: gatesHeld("passes:true fail_rate:" + held),
			want: "anchor_matched " + reason + " | anchor_matched anchor_matched",
		}
	}
	play(t, []scenario{
		flaky("at the rate", "log sold out; hide buy", "50%", "anchor_missing", 0, "true"),
		flaky("above it", "log sold out; hide buy", "49%", "anchor_missing", 1, "false"),
		flaky("a crash", "log FATAL", "50%", "crashed", 1, "true"),
	})
}

func TestOutAndFailedIn(t *testing.T) {
	t.Parallel()
	dir := till(refuses, "").write(t)
	refused := func(says string, args ...string) {
		t.Helper()
		wantText(t, midwatch(t, dir, append([]string{"run"}, args...)...).wantStatus(2).stderr.String(), says)
	}
	refused("holds no run", "--failed-in", "last")
	refused("--out needs a folder", "--out", "script.txt")
	writeFile(t, dir, "résultats/mine.txt", "kept")
	first := midwatch(t, dir, "run", "--json", "--out", "résultats").wantStatus(1).result()
	for name, part := range map[string]string{"mine.txt": "kept", "result.json": first.Run, "junit.xml": "<failure", "report.html": "anchor_missing", "cycle-0001/game.log": "sold out"} {
		wantText(t, readFile(t, dir, "résultats", name), part)
	}
	pictures := first.Cycles[0].Cases[1].Pictures
	if len(pictures) == 0 || !strings.HasPrefix(readFile(t, dir, "résultats", pictures[0]), "\x89PNG") {
		t.Errorf("the failure's pictures %q did not come along", pictures)
	}
	if _, err := os.Stat(filepath.Join(dir, "résultats", ".reserve")); err == nil {
		t.Error("the disk reserve came along")
	}
	refused("no-such-case", "--case", "no-such-case", "--out", "résultats")
	for _, name := range []string{"result.json", "junit.xml", "report.html"} {
		if _, err := os.Stat(filepath.Join(dir, "résultats", name)); err == nil {
			t.Errorf("a refused run left the earlier %s to be published", name)
		}
	}
	wantText(t, readFile(t, dir, "résultats", "mine.txt"), "kept")

	writeFile(t, dir, "script.txt", till(sells, "").game)
	for _, run := range []string{"last", first.Run, first.Dir} {
		r := midwatch(t, dir, "run", "--json", "--failed-in", run).wantStatus(0).result()
		if reasons(r) != "anchor_matched" || r.Cycles[0].Cases[0].ID != "buy" {
			t.Errorf("--failed-in %s ran %+v", run, r.Cycles)
		}
	}
	refused("nothing to run again", "--failed-in", "last")
	refused("leave out --case", "--failed-in", first.Run, "--case", "play")
}
