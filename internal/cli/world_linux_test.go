package cli_test

import (
	"os"
	"testing"
	"time"

	"midwatch/internal/report"
	"midwatch/internal/testgame/phone"
)

const (
	worldGame = "start: show buy\ntap buy: log <- Purchase\nkey a: log <- Jump\nkey q: exit 3\nblur: log paused\nfocus: log resumed\n"
	actions   = `logs: [output, ./server.log]
    actions:
      cut: [sh, -c, 'echo offline >>server.log; sleep 0.8']
      say: [echo, offline]
      mend: [sh, -c, 'echo "$0" >>mended', '$HOME;']
      once: [sh, -c, 'test -e tried || { touch tried; exit 1; }']
      bad: [sh, -c, 'echo no router; exit 4']`
	buying   = "{tap: buy}, {expect: {rpc: Purchase}}"
	awayCase = "cases: [{id: away, steps: [{background: 1500ms}, {expect: {log: paused, within: 1s}}, {expect: {log: resumed, within: 1s}}, " + buying + "]}]"
	// stuckCase waits for a line that never comes.
	stuckCase = "cases: [{id: a, steps: [{tap: buy}, {expect: {rpc: Never, within: 2m}}], finally: [{run: mend}]}]"
)

func inWorld(cases string) stage { return stage{game: worldGame, platform: actions, cases: cases} }

func mendedOnce(t *testing.T, dir string, _ report.Result) {
	if got := readFile(t, dir, "mended"); got != "$HOME;\n" {
		t.Errorf("the clean-up wrote %q", got)
	}
}

func TestWorld(t *testing.T) {
	t.Parallel()
	const next = ", {id: next, steps: [{restart: true}, " + buying + "]}]"
	scenarios := []scenario{{
		name:  "an action opens a window, and its output is no anchor",
		stage: inWorld("cases: [{id: a, steps: [{run: cut}, {expect: {log: offline, within: 700ms}}]}, {id: b, steps: [{run: say}, {expect: {log: offline}}], finally: [{run: mend}, " + buying + "]}]"),
		files: map[string]string{"server.log": ""}, status: 1, want: "anchor_matched anchor_missing", then: mendedOnce,
	}, {
		name:   "a failing action",
		stage:  inWorld("cases: [{id: a, steps: [{run: bad}], finally: [{run: mend}]}]"),
		status: 3, want: "hook_failed", says: []string{"no router"}, then: mendedOnce,
	}, {
		name:   "finally earns no pass",
		stage:  inWorld("cases: [{id: a, steps: [{see: buy}], finally: [" + buying + "]}]"),
		status: 3, want: "screen_only", then: happened("tap buy", 1),
	}, {
		name:  "a failed clean-up costs one cycle",
		stage: inWorld("cases: [{id: a, steps: [" + buying + "], finally: [{run: once}, {run: mend}]}" + next),
		args:  []string{"--cycles", "2"}, status: 3, want: "hook_failed state_lost | anchor_matched anchor_matched",
		then: func(t *testing.T, dir string, _ report.Result) { wantText(t, readFile(t, dir, "mended"), ";\n$HOME") },
	}, {
		name:   "after a crash",
		stage:  inWorld("cases: [{id: a, steps: [{key: q}, {expect: {rpc: Never}}], finally: [{tap: buy}, {run: mend}]}]"),
		status: 1, want: "crashed", then: mendedOnce,
	}, {
		name:   "after a cutoff",
		stage:  stage{game: worldGame, platform: actions, cases: stuckCase, limits: "case: 2s"},
		status: 3, want: "cutoff", then: mendedOnce,
	}, {
		name: "after Ctrl-C", stage: inWorld(stuckCase), status: 3, want: "interrupted", then: mendedOnce,
		during: func(t *testing.T, dir string, c *call) {
			awaitTrigger(t, dir, "tap buy")
			_ = c.cmd.Process.Signal(os.Interrupt) // the result tells
		},
	}, {
		name:   "a failed hold is released",
		stage:  stage{game: worldGame, cases: "cases: [{id: a, steps: [{hold: {target: buy, during: [{expect: {rpc: Purchase}}]}}], finally: [{wait: 100ms}]}]"},
		status: 1, want: "anchor_late", then: happened("tap buy", 1),
	}}
	for _, backEnd := range []string{"bridge", "desktop"} {
		scenarios = append(scenarios, scenario{
			name:  "background on " + backEnd,
			stage: stage{game: worldGame, backEnd: backEnd, cases: awayCase, limits: "stall: 1s"},
			want:  "anchor_matched", incidents: "none", then: happened("start", 1),
		}, scenario{
			name:  "hold on " + backEnd,
			stage: stage{game: worldGame, backEnd: backEnd, cases: "cases: [{id: a, steps: [{hold: {target: buy, for: 500ms, during: [{key: a}, {expect: {rpc: Jump}}]}}, {expect: {rpc: Purchase}}]}]"},
			want:  "anchor_matched",
		})
	}
	play(t, scenarios)
}

func TestWorldIsCleanedUpOnResume(t *testing.T) {
	t.Parallel()
	dir := inWorld(stuckCase).write(t)
	stuck(t, dir).kill()
	mendedOnce(t, dir, midwatch(t, dir, "run", "--resume", "--json").wantStatus(3).result())
}

func TestWorldIsChecked(t *testing.T) {
	t.Parallel()
	const steps = "steps: [{run: cut}, {hold: {target: buy, during: [{key: a}]}}]}]"
	both := stage{platform: actions + "\n  phone: {" + onPhone + "}", cases: "cases: [{id: a, " + steps}
	c := midwatch(t, both.write(t), "check").wantStatus(2)
	wantText(t, c.stdout.String()+c.stderr.String(), `"phone" has no action "cut"`, `"phone" cannot hold`)
	both.cases = "cases: [{id: a, only: [test], " + steps
	midwatch(t, both.write(t), "check").wantStatus(0)
	c = midwatch(t, inWorld("cases: [{id: a, steps: [{hold: {target: buy, during: [{tap: buy}]}}]}]").write(t), "check").wantStatus(2)
	wantText(t, c.stdout.String()+c.stderr.String(), "second finger")
}

func TestWorldOnAPhone(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	for name, s := range map[string]scenario{
		"home and back":    {want: "anchor_matched", incidents: "none"},
		"killed meanwhile": {want: "crashed", status: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := stage{game: worldGame, backEnd: onPhone, cases: awayCase, limits: "react: 1s"}.write(t)
			p := puppetPhone(t, dir, phone.Options{})
			if s.status != 0 {
				p.When("paused", func() { time.Sleep(300 * time.Millisecond); p.KillGame() })
			}
			s.then = happened("start", 1)
			s.judge(t, dir, startWith(t, dir, p.Env(), "run", "--json"))
		})
	}
}
