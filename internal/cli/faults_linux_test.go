package cli_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"midwatch/internal/report"
	"midwatch/internal/testgame/puppet"
)

// The shop is a game of one screen. Each fault strikes its first case in the
// first of two cycles.
const (
	shopGame = `
		start: show buy bag
		tap buy: log <- Purchase; show reward
		tap bag: log <- Sort; hide reward
		`
	shopCases = `
screens: {shop: {see: bag}}
popups: [{see: close, steps: [{tap: close}]}]
cases:
  - {id: buy, at: shop, steps: [{tap: buy}, {expect: {rpc: Purchase}}, {see: reward}]}
  - {id: sort, at: shop, steps: [{tap: bag}, {expect: {rpc: Sort}}]}`
	shopLimits = "find: 2s, within: 4s, react: 800ms, stall: 2500ms, launch: 10s, offline: 20s"
	clean      = " | anchor_matched anchor_matched"
)

// forbidding is the shop's cases with a forbid in place of the look at the screen.
var forbidding = strings.Replace(shopCases, "{see: reward}", "{forbid: {log: ERROR}}", 1)

// inShop makes each scenario one of two cycles in the shop, on each back end
// unless it names one.
func inShop(scenarios []scenario) (all []scenario) {
	for _, s := range scenarios {
		s.game, s.cases, s.limits = shopGame+s.game, cmp.Or(s.cases, shopCases), cmp.Or(s.limits, shopLimits)
		s.args, s.want = append(s.args, "--cycles", "2"), s.want+clean
		for _, backEnd := range []string{"bridge", "desktop"} {
			if one := s; cmp.Or(s.backEnd, backEnd) == backEnd {
				one.name, one.backEnd = s.name+" on "+backEnd, backEnd
				all = append(all, one)
			}
		}
	}
	return all
}

func TestFaultsOfTheGame(t *testing.T) {
	t.Parallel()
	play(t, inShop([]scenario{{
		name:   "a crash",
		stage:  stage{game: "tap buy #1: log last words; signal 9"},
		status: 1, want: "crashed anchor_matched", incidents: "crashed [relaunch] 1", says: []string{"last words"},
		then: func(t *testing.T, _ string, r report.Result) {
			if film := r.Incidents[0].Film; len(film) == 0 || readFile(t, r.Dir, film[0]) == "" {
				t.Error("no film")
			}
		},
	}, {
		name:   "exit 0 unasked",
		stage:  stage{game: "tap buy #1: exit 0"},
		status: 1, want: "crashed anchor_matched", incidents: "crashed [relaunch] 1",
	}, {
		name:   "a script error with the process alive",
		stage:  stage{game: "tap buy #1: log FATAL nil index", backEnd: "bridge"},
		status: 1, want: "crashed anchor_matched", incidents: "crashed [relaunch] 1", then: happened("start", 3),
	}, {
		name:   "a stopped process",
		stage:  stage{game: "tap buy #1: after 50ms; signal 19", limits: strings.Replace(shopLimits, "within: 4s", "within: 1h", 1)},
		status: 1, want: "stalled anchor_matched", incidents: "stalled [dismiss relaunch] 1",
	}, {
		name:   "a busy loop, cut by a deadline",
		stage:  stage{game: "tap buy #1: after 50ms; busy 1h", limits: strings.Replace(shopLimits, "stall: 2500ms", "stall: 1h", 1)},
		status: 1, want: "stalled anchor_matched", incidents: "stalled [relaunch] 1",
	}, {
		name:   "a freeze after the last case",
		stage:  stage{game: "tap bag #1: log <- Sort; after 200ms; busy 1h"},
		status: 1, want: "anchor_matched anchor_matched", incidents: "stalled [relaunch] 0", says: []string{"1 freeze outside any case", `"reason": "stalled"`},
	}, {
		name:  "a level that loads after the last case",
		stage: stage{game: "tap bag #1: log <- Sort; after 200ms; busy 2s", limits: strings.Replace(shopLimits, "stall: 2500ms", "stall: 1h", 1)},
		want:  "anchor_matched anchor_matched", incidents: "none",
	}, {
		name:   "a freeze under a forbid",
		stage:  stage{game: "tap buy #1: log <- Purchase; after 200ms; busy 1h", cases: forbidding, backEnd: "bridge"},
		status: 1, want: "stalled anchor_matched",
	}, {
		name:   "a game that ignores SIGTERM",
		stage:  stage{game: "term #1: log no\nterm: exit 0", backEnd: "desktop"},
		status: 0, want: "anchor_matched anchor_matched", incidents: "none",
	}, {
		name:   "an endless spinner with a chattering log",
		stage:  stage{game: "tap buy #1: spin; hide buy bag\nevery 100ms: log still loading"},
		status: 1, want: "anchor_missing anchor_matched", incidents: "anchor_missing [dismiss back relaunch] 1",
	}, {
		name:   "a late anchor",
		stage:  stage{game: "tap buy #1: show reward; after 4100ms; log <- Purchase", backEnd: "bridge"},
		status: 1, want: "anchor_late anchor_matched", incidents: "none",
	}, {
		name:   "a still screen whose anchor comes after stall",
		stage:  stage{game: "tap buy #1: show reward; after 3s; log <- Purchase"},
		status: 0, want: "anchor_matched anchor_matched", incidents: "none",
	}, {
		name:   "an anchor that comes only at exit",
		stage:  stage{game: "tap buy #1: show reward\nterm: log <- Purchase; exit 0", backEnd: "desktop"},
		status: 1, want: "anchor_missing anchor_matched", says: []string{"probably buffered"},
	}, {
		name:   "a failed launch",
		stage:  stage{game: "start #1: log no licence; exit 1"},
		status: 3, want: "launch_failed anchor_matched", incidents: "launch_failed [relaunch] 1",
	}, {
		name:   "two failed launches",
		stage:  stage{game: "start #1: exit 1\nstart #2: exit 1", backEnd: "bridge"},
		status: 3, want: "launch_failed launch_failed", says: []string{`"abandoned": true`, `"cycles_lost": 1`},
	}, {
		name:   "a crash with recovery off",
		stage:  stage{game: "tap buy #1: exit 1", backEnd: "bridge"},
		args:   []string{"--no-recovery"},
		status: 1, want: "crashed state_lost", incidents: "crashed [] 2",
	}}))
}

func TestFaultsOfAGameThatCannotBeProbed(t *testing.T) {
	t.Parallel()
	unprobed := func(game string) stage { return stage{game: "no pings:\n" + game, backEnd: "desktop"} }
	play(t, inShop([]scenario{{
		name:   "a freeze on a moving screen",
		stage:  unprobed("start: spin\ntap buy #1: after 600ms; busy 1h"),
		status: 1, want: "stalled anchor_matched",
	}, {
		name:   "a stopped process",
		stage:  unprobed("tap buy #1: after 50ms; signal 19"),
		status: 1, want: "stalled anchor_matched",
	}, {
		name:   "a freeze on a still screen",
		stage:  stage{game: "no pings:\ntap buy #1: busy 1h", backEnd: "desktop", limits: strings.Replace(shopLimits, "stall: 2500ms", "stall: 1h", 1)},
		status: 1, want: "anchor_missing anchor_matched", incidents: "anchor_missing [relaunch] 1",
	}, {
		name:  "a dropped tap",
		stage: unprobed("start: spin\ntap buy #1:"),
		want:  "anchor_matched anchor_matched", says: []string{`"retaps": 1`},
	}, {
		name:  "a busy game that shows no life is not tapped again",
		stage: unprobed("tap buy #1: busy 1500ms; log <- Purchase; show reward"),
		want:  "anchor_matched anchor_matched", then: happened("tap buy", 2),
	}}))
}

func TestPopups(t *testing.T) {
	t.Parallel()
	const closes = "\ntap close: hide close"
	play(t, inShop([]scenario{{
		name:  "a known one at the launch",
		stage: stage{game: "start #1: show buy bag; veil close" + closes},
		want:  "anchor_matched anchor_matched", incidents: "none", says: []string{`"popups": 1`},
	}, {
		name:  "a known one that holds the anchor back",
		stage: stage{game: "tap buy #1: veil close\ntap close: hide close; log <- Purchase; show reward"},
		want:  "anchor_matched anchor_matched", incidents: "none", then: happened("tap buy", 2),
	}, {
		name: "one whose own anchor is not the case's",
		stage: stage{game: "tap buy #1: veil close; show reward\ntap close: hide close; log <- Purchase", backEnd: "bridge",
			cases: strings.Replace(shopCases, "{tap: close}", "{tap: close}, {expect: {rpc: Purchase}}", 1)},
		want: "anchor_shared anchor_matched",
	}, {
		name: "one whose Back brings the case's anchor",
		stage: stage{game: "tap buy #1: veil close; show reward\nkey back: hide close; log <- Purchase", backEnd: "bridge",
			cases: strings.Replace(shopCases, "{tap: close}", "{key: back}", 1)},
		want: "anchor_shared anchor_matched",
	}, {
		name: "a late reply to Back answers no later tap",
		stage: stage{game: "start #1: show buy bag; veil next\nkey back: hide next; after 400ms; log <- Purchase\ntap buy #1: show reward",
			cases: strings.ReplaceAll(shopCases, "at: shop, ", ""), backEnd: "bridge"},
		status: 1, want: "anchor_missing anchor_matched",
	}, {
		name: "Back is not pressed under a forbid",
		stage: stage{game: "tap buy #1: log <- Purchase\nkey back: log ERROR", backEnd: "bridge",
			cases: strings.Replace(shopCases, "{see: reward}", "{forbid: {log: ERROR}}, {tap: reward}", 1)},
		status: 3, want: "target_not_found anchor_matched", then: happened("key back", 0),
	}, {
		name:   "a known one that will not close",
		stage:  stage{game: "tap bag #1: log <- Sort\ntap buy #1: log <- Purchase; veil close", backEnd: "bridge"},
		status: 3, want: "target_not_found anchor_matched",
	}, {
		name:  "an unknown one that Back closes",
		stage: stage{game: "start #1: show buy bag; veil next\nkey back: hide next", cases: strings.ReplaceAll(shopCases, "at: shop, ", "")},
		want:  "anchor_matched anchor_matched", incidents: "target_not_found [dismiss back] 0",
	}, {
		name:  "an unknown one between cases",
		stage: stage{game: "tap buy #1: log <- Purchase; show reward; veil reward\nkey back: hide reward", backEnd: "bridge"},
		want:  "anchor_matched anchor_matched", incidents: "unknown_screen [dismiss back] 0",
	}, {
		name:  "an unknown one that only a relaunch closes",
		stage: stage{game: "tap buy #1: log <- Purchase; show reward; veil reward"},
		want:  "anchor_matched anchor_matched", incidents: "unknown_screen [dismiss back relaunch] 0",
	}, {
		name:   "Back never brings what a case waits for",
		stage:  stage{game: "tap buy #1: veil next\nkey back: hide next; log <- Purchase; show reward", backEnd: "bridge"},
		status: 1, want: "anchor_late anchor_matched", incidents: "anchor_missing [dismiss back] 1",
	}, {
		name:  "Back quits the game",
		stage: stage{game: "tap buy #1: log <- Purchase; show reward; veil reward\nkey back: exit 0", backEnd: "bridge"},
		want:  "anchor_matched anchor_matched", incidents: "unknown_screen [dismiss back relaunch] 0",
	}}))
}

func TestRepeatedTaps(t *testing.T) {
	t.Parallel()
	const slowly = "after 2s; log <- Purchase; show reward"
	play(t, inShop([]scenario{{
		name:  "a dropped tap",
		stage: stage{game: "tap buy #1:"},
		want:  "anchor_matched anchor_matched", says: []string{`"retaps": 1`}, incidents: "none", then: happened("tap buy", 3),
	}, {
		name:  "a dropped tap on a moving screen with a chattering log",
		stage: stage{game: "start: spin\ntap buy #1:\nevery 150ms: log frame 12"},
		want:  "anchor_matched anchor_matched", says: []string{`"retaps": 1`},
	}, {
		name: "a dropped tap ahead of another",
		stage: stage{game: "tap bag #1:\ntap bag #2: log chosen", backEnd: "bridge",
			cases: strings.Replace(shopCases, "{tap: buy}", "{tap: bag}, {tap: buy}", 1)},
		want: "anchor_matched anchor_matched", says: []string{`"retaps": 1`},
	}, {
		name: "a dropped tap under a forbid",
		stage: stage{game: "tap reward #1:\ntap reward #2: log ERROR\ntap reward: hide reward", backEnd: "bridge",
			cases: strings.Replace(shopCases, "{see: reward}", "{tap: reward}, {forbid: {log: ERROR}}", 1)},
		status: 3, want: "disturbed anchor_matched",
	}, {
		name:   "a repeat's other line is not the next case's",
		stage:  stage{game: "tap buy #1: after 1500ms; log <- Purchase; show reward\ntap buy #2: after 1500ms; log <- Sort\ntap bag #1: hide reward", backEnd: "bridge"},
		status: 1, want: "anchor_matched anchor_missing",
	}, {
		name:   "a dead button",
		stage:  stage{game: "tap buy #1:\ntap buy #2:\ntap buy #3:", backEnd: "bridge"},
		status: 1, want: "anchor_missing anchor_matched", says: []string{"2 more times"}, then: happened("tap buy", 4),
	}, {
		name:   "once",
		stage:  stage{game: "tap buy #1:", cases: strings.Replace(shopCases, "tap: buy", "tap: {target: buy, once: true}", 1), backEnd: "bridge"},
		status: 1, want: "anchor_missing anchor_matched", then: happened("tap buy", 2),
	}, {
		name:  "a slow reply after a line",
		stage: stage{game: "tap buy #1: log -> Purchase; " + slowly, backEnd: "bridge"},
		want:  "anchor_matched anchor_matched", then: happened("tap buy", 2),
	}, {
		name:  "a slow reply with a spinner",
		stage: stage{game: "tap buy #1: spin; " + slowly, backEnd: "bridge"},
		want:  "anchor_matched anchor_matched", then: happened("tap buy", 2),
	}, {
		name:  "a game that is busy with the tap",
		stage: stage{game: "tap buy #1: after 30ms; busy 2s; log <- Purchase; show reward"},
		want:  "anchor_matched anchor_matched", then: happened("tap buy", 2),
	}, {
		name: "a slow reply with no feedback",
		stage: stage{game: "tap buy #1: after 1500ms; log <- Purchase; show reward\ntap buy #2: after 600ms; log <- Purchase",
			cases: strings.Replace(shopCases, "{see: reward}", "{wait: 1s}", 1), backEnd: "bridge"},
		want: "anchor_matched anchor_matched", says: []string{"acted twice"},
	}}))
}

func TestFaultsOfTheRig(t *testing.T) {
	t.Parallel()
	hook := func(name, script string) stage {
		return stage{backEnd: "bridge", limits: strings.Replace(shopLimits, "launch: 10s", "launch: 3s", 1),
			platform: fmt.Sprintf(`hooks: {%s: [sh, -c, 'test $MIDWATCH_CYCLE = 2 || %s']}`, name, script)}
	}
	play(t, inShop([]scenario{{
		name:   "a black picture",
		stage:  stage{game: "tap buy #1: log <- Purchase; black"},
		status: 3, want: "capture_failed anchor_matched", incidents: "capture_failed [dismiss relaunch] 1",
	}, {
		name:  "a fade through black",
		stage: stage{game: "tap buy #1: log <- Purchase; black; after 1s; black off; show reward", backEnd: "bridge"},
		want:  "anchor_matched anchor_matched", incidents: "none",
	}, {
		name: "a stale picture",
		stage: stage{game: "start: log ready\nstart #1: show buy bag; spin; after 2s; stale; after 500ms; log ready",
			cases: strings.Replace(shopCases, "[{tap: buy}", "[{expect: {log: ready, since: launch}}, {tap: buy}", 1)},
		status: 3, want: "capture_failed anchor_matched", incidents: "capture_failed [dismiss relaunch] 1",
	}, {
		name: "a lost log",
		stage: stage{game: "start: file game.log up\ntap buy #1: remove game.log; show reward", backEnd: "bridge",
			platform: "logs: [output, ./game.log]"},
		status: 3, want: "log_lost anchor_matched", incidents: "log_lost [relaunch] 1",
	}, {
		name:   "a killed X server",
		stage:  stage{game: "tap buy #1: spin", backEnd: "desktop"},
		during: signalServer(syscall.SIGKILL),
		status: 3, want: "device_lost anchor_matched", incidents: "device_lost [repair relaunch] 1",
	}, {
		name:   "a frozen X server",
		stage:  stage{game: "tap buy #1: spin", backEnd: "desktop"},
		during: signalServer(syscall.SIGSTOP),
		status: 3, want: "device_lost anchor_matched", incidents: "device_lost [repair relaunch] 1",
	}, {
		name:   "a hanging hook",
		stage:  hook("before_cycle", "sleep 1000"),
		status: 3, want: "hook_failed state_lost", incidents: "hook_failed [] 2", says: []string{`"abandoned": true`},
	}, {
		name:   "a hook that fails after its cycle",
		stage:  hook("after_cycle", "exit 7"),
		status: 3, want: "anchor_matched anchor_matched", incidents: "hook_failed [] 0",
	}}))
}

// signalServer signals the run's own X server once the game has been tapped.
func signalServer(signal syscall.Signal) func(*testing.T, string, *call) {
	return func(t *testing.T, dir string, c *call) {
		for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
			if diary, _ := os.ReadFile(filepath.Join(dir, puppet.Diary)); strings.Contains(string(diary), "tap buy") {
				break
			}
		}
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", c.cmd.Process.Pid))
		for _, list := range lists {
			for child := range strings.FieldsSeq(readFile(t, list)) {
				if pid, _ := strconv.Atoi(child); readFile(t, "/proc", child, "comm") == "Xvfb\n" && syscall.Kill(pid, signal) == nil {
					return
				}
			}
		}
		t.Error("the run has no X server")
	}
}

func TestKeep(t *testing.T) {
	t.Parallel()
	const keep = "\nreset: keep"
	three := []string{"--cycles", "3"}
	play(t, []scenario{{
		name:  "the game lives on across good cycles",
		stage: stage{game: shopGame, cases: shopCases + keep}, args: three,
		want: "anchor_matched anchor_matched" + clean + clean, then: happened("start", 1),
	}, {
		name:  "and not across a bad one",
		stage: stage{game: shopGame + "tap bag #1: log oops", cases: shopCases + keep}, args: three,
		status: 1, want: "anchor_matched anchor_missing" + clean + clean, then: happened("start", 2),
	}, {
		name:  "the launch's line counts for one cycle",
		stage: stage{game: "start: log ready", cases: "cases: [{id: up, steps: [{expect: {log: ready}}]}]" + keep}, args: three,
		status: 3, want: "anchor_matched | anchor_shared | anchor_shared", says: []string{"restart: true"},
	}})
}
