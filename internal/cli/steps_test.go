package cli_test

import (
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"midwatch/internal/report"
	"midwatch/internal/testgame/puppet"
)

func TestSteps(t *testing.T) {
	t.Parallel()
	buyAt := puppet.Box("buy").Min
	play(t, []scenario{{
		name: "expects match in any order, loose before strict",
		stage: stage{game: "start: show buy\ntap buy: log state Paid; log <- Purchase potion; log <- Purchase sword", cases: `
cases: [{id: buy, steps: [{tap: buy}, {expect: {log: Purchase}}, {expect: {rpc: Purchase, with: potion}}, {expect: {state: Paid}}]}]`},
		want: "anchor_matched", says: []string{`"evidence": "rpc"`, `"taps": 1`},
	}, {
		name: "a tap waits for its target to stop moving",
		stage: stage{game: "start: show play\ntap play: slide buy\ntap buy: log <- Purchase", cases: `
cases: [{id: buy, steps: [{tap: play}, {tap: {target: buy, once: true}}, {expect: {rpc: Purchase}}]}]`},
		want: "anchor_matched",
	}, {
		name: "if, do and repeat",
		stage: stage{game: `
			start: show play
			tap play: after 200ms; veil close; show next
			tap close: hide close
			tap next: log <- Page`, cases: `
routines: {page: [{tap: next}, {expect: {rpc: Page}}]}
cases:
  - id: read
    steps:
      - tap: play
      - if: {see: close, steps: [{tap: close}]}
      - if: {see: reward, steps: [{tap: quit}]}
      - repeat: {times: 3, steps: [{do: page}]}`},
		want: "anchor_matched", then: happened("tap next", 3),
	}, {
		name: "an expected exit, and a restart",
		stage: stage{game: "start: log ready; show quit\ntap quit: log bye; exit 4", cases: `
cases:
  - {id: quit, steps: [{tap: quit}, {gone: quit}, {expect: {exit: 4}}, {expect: {log: bye}}]}
  - {id: again, steps: [{restart: true}, {expect: {log: ready}}]}
  - {id: wrong, steps: [{tap: quit}, {expect: {exit: 0}}]}
  - {id: after, steps: [{expect: {log: ready}}]}`},
		status: 1, want: "anchor_matched anchor_matched crashed state_lost", then: happened("start", 2),
	}, {
		name: "a forbidden line ends a wait at once",
		stage: stage{game: "start: show buy\ntap buy: log out of sync", cases: `
cases: [{id: buy, steps: [{tap: buy}, {wait: 1h}, {expect: {rpc: Purchase}}, {forbid: {log: sync}}]}]`},
		status: 1, want: "forbidden_line",
	}, {
		name: "a fatal line from a game that lives on",
		stage: stage{game: "start: show buy\ntap buy: log FATAL nil index", cases: `
cases: [{id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase, within: 1h}}]}]`},
		status: 1, want: "crashed", says: []string{"nil index"},
	}, {
		name: "the case's limit",
		stage: stage{game: "start: show buy", limits: "case: 700ms", cases: `
cases: [{id: idle, steps: [{wait: 1h}, {expect: {rpc: Purchase}}]}]`},
		status: 3, want: "cutoff",
	}, {
		name: "three ways not to have a target",
		stage: stage{game: "start: show buy; veil close", cases: `
targets: {guild: {}}
screens: {shop: {see: close}}
cases:
  - {id: unmapped, at: shop, steps: [{tap: guild}]}
  - {id: follower, steps: [{expect: {rpc: Guild}}]}
  - {id: dimmed, at: shop, steps: [{tap: buy}]}
  - {id: stays, at: shop, steps: [{gone: close}]}`},
		status: 3, want: "target_unmapped state_lost target_not_found target_remained", says: []string{"dimmed"},
	}, {
		name: "a point is a fallback that cannot fail the game",
		stage: stage{game: "start: show buy bag\ntap buy: log <- Purchase", cases: fmt.Sprintf(`
targets:
  old-buy: {image: images/reward.png, point: [%d, %d]}
  nowhere: {image: images/reward.png, point: [5, 300]}
cases:
  - {id: lands, steps: [{tap: old-buy}, {expect: {rpc: Purchase}}]}
  - {id: misses, steps: [{tap: nowhere}, {expect: {rpc: Purchase}}]}`, buyAt.X+9, buyAt.Y+9)},
		status: 3, want: "anchor_matched target_not_found", says: []string{`"fallbacks": 1`},
	}, {
		name: "a game delay is product time, and a fixed wait is not",
		stage: stage{game: "start: show buy\ntap buy: after 400ms; log <- Purchase", cases: `
cases: [{id: buy, steps: [{tap: buy}, {wait: 2s}, {see: buy}, {expect: {rpc: Purchase}}]}]`},
		want: "anchor_matched",
		then: func(t *testing.T, _ string, r report.Result) {
			c := r.Cycles[0].Cases[0]
			if sum := c.Time.Product + c.Time.Waits + c.Time.Harness + c.Time.Recovery; math.Abs(sum-c.Seconds) > 1e-4 ||
				c.Time.Product < 0.3 || c.Time.Product > c.Time.Waits || c.Time.Product+c.Time.Waits < 2 {
				t.Errorf("split %+v of %v s", c.Time, c.Seconds)
			}
		},
	}, {
		name: "secrets reach the game and no file",
		stage: stage{game: "start: log token s3cr+t accepted", cases: `
secrets: [TOKEN]
cases:
  - {id: in, steps: [{expect: {log: 'token ${TOKEN}'}}]}
  - {id: out, steps: [{expect: {log: '${TOKEN} refused', within: 200ms}}]}`},
		args:   []string{"--set", "TOKEN=s3cr+t"},
		status: 1, want: "anchor_matched anchor_missing",
		then: func(t *testing.T, dir string, _ report.Result) {
			err := filepath.WalkDir(filepath.Join(dir, ".midwatch"), func(path string, d fs.DirEntry, err error) error {
				if err == nil && !d.IsDir() && strings.Contains(readFile(t, path), "s3cr") {
					t.Errorf("the secret is in %s", path)
				}
				return err
			})
			if err != nil {
				t.Error(err)
			}
		},
	}})
}

// town is a game of three screens; only the bag has a way back.
const (
	town = `
		start: show play
		tap play: log state World; hide play; show bag buy
		tap bag: log state Bag; show close
		key back: hide close
		tap buy: log <- Purchase
		tap close: log <- Sort`
	townScreens = `
screens:
  lobby: {see: play}
  world: {see: bag, from: lobby, steps: [{tap: play}]}
  bag: {see: close, from: world, steps: [{tap: bag}, {expect: {state: Bag}}], leave: [{key: back}]}
`
)

func TestRoutes(t *testing.T) {
	t.Parallel()
	const cases = townScreens + `
cases:
  - {id: sort, at: bag, steps: [{tap: close}, {expect: {rpc: Sort}}]}
  - {id: buy, at: world, steps: [{tap: buy}, {expect: {rpc: Purchase}}]}
  - {id: buy-again, steps: [{tap: buy}, {expect: {rpc: Purchase}}]}
  - {id: enter, at: lobby, steps: [{tap: play}, {expect: {state: World}}]}`
	play(t, []scenario{{
		name:  "leave steps where there are some, and else a relaunch",
		stage: stage{game: town, cases: cases},
		want:  "anchor_matched anchor_matched anchor_matched anchor_matched", then: happened("start", 2),
	}, {
		name:  "the same in a window",
		stage: stage{game: town, cases: cases, backEnd: "desktop"},
		want:  "anchor_matched anchor_matched anchor_matched anchor_matched", then: happened("key back", 1),
	}, {
		name:  "a selected case brings along the one that it follows",
		stage: stage{game: town, cases: cases}, args: []string{"--case", "buy-again"},
		want: "anchor_matched anchor_matched",
	}, {
		name:   "a broken route blocks only the cases that need it",
		stage:  stage{game: strings.Replace(town, "log state Bag; ", "", 1), cases: cases},
		status: 3, want: "no_route anchor_matched anchor_matched anchor_matched",
	}, {
		name:   "a crash costs its case and those that follow on",
		stage:  stage{game: town + "\ntap buy #1: signal 9", cases: cases},
		status: 1, want: "anchor_matched crashed state_lost anchor_matched", says: []string{"SIGKILL"},
	}, {
		name:   "a game that will not start ends the run",
		stage:  stage{game: "start: log no licence; exit 1", cases: `cases: [{id: a, steps: [{tap: buy}]}, {id: b, steps: [{tap: buy}]}]`},
		args:   []string{"--cycles", "9"},
		status: 3, want: strings.Repeat("launch_failed state_lost | ", 4) + "launch_failed state_lost", says: []string{"no licence"},
	}})
}
