package cli_test

import "testing"

const buyCase = `cases: [{id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase}}]}]`

func TestNoFalsePass(t *testing.T) {
	t.Parallel()
	play(t, []scenario{{
		name: "an anchor left in a file before the run",
		stage: stage{game: "start: show buy; file game.log booted", platform: "logs: [./game.log]", cases: `
cases: [{id: boot, steps: [{expect: {rpc: Login, since: launch, within: 500ms}}]}]`},
		files:  map[string]string{"game.log": "<- Login\n"},
		status: 1, want: "anchor_missing",
	}, {
		name: "an anchor left by an earlier process",
		stage: stage{platform: "logs: [output, ./game.log]", game: `
			start #1: log <- Login; file game.log <- Login; file game.log <- Login
			term: log <- Login; file game.log <- Login; exit 0`, cases: `
cases: [{id: boot, steps: [{expect: {rpc: Login, since: launch, within: 1s}}]}]`},
		args:   []string{"--cycles", "2"},
		status: 1, want: "anchor_matched | anchor_missing",
	}, {
		name:   "an anchor logged just before the tap",
		stage:  stage{game: "start: show buy\nhover buy: log <- Purchase", cases: buyCase},
		status: 1, want: "anchor_missing", says: []string{"came before it"},
	}, {
		name: "a screen that changes with no anchor",
		stage: stage{game: "start: show buy\ntap buy: hide buy; show reward", cases: `
cases: [{id: buy, steps: [{tap: buy}, {see: reward}, {gone: buy}, {expect: {rpc: Purchase}}]}]`},
		status: 1, want: "anchor_missing",
	}, {
		name: "one line for two expects of a case",
		stage: stage{game: "start: show buy\ntap buy: log <- Purchase potion", cases: `
cases: [{id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase}}, {expect: {log: potion}}]}]`},
		status: 1, want: "anchor_missing", says: []string{"a line counts once"},
	}, {
		name: "one line for the expects of two cases",
		stage: stage{game: "start: show buy\ntap buy: log <- Purchase", cases: `
cases:
  - {id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase}}]}
  - {id: receipt, steps: [{expect: {rpc: Purchase}}]}`},
		want: "anchor_matched anchor_shared", says: []string{"went to case buy"},
	}, {
		name: "a late anchor in the next case's window",
		stage: stage{game: "start: show buy bag\ntap buy: hide buy\ntap bag: log <- Purchase", cases: `
cases:
  - {id: first, steps: [{tap: buy}, {expect: {rpc: Purchase, within: 400ms}}]}
  - {id: second, steps: [{tap: bag}, {expect: {rpc: Purchase}}]}`},
		status: 1, want: "anchor_late anchor_shared", says: []string{"the window of case second"},
	}, {
		name: "an anchor owed by a case that was blocked",
		stage: stage{game: "start: show buy bag\ntap buy: hide buy\ntap bag: log <- Purchase", cases: `
cases:
  - {id: first, steps: [{tap: buy}, {see: reward}, {expect: {rpc: Purchase}}]}
  - {id: second, steps: [{tap: bag}, {expect: {rpc: Purchase}}]}
screens: {shop: {see: bag}}`, limits: "find: 1s, within: 1s, react: 500ms"},
		status: 3, want: "target_not_found anchor_shared",
	}, {
		name: "an anchor that came late during a fixed wait",
		stage: stage{game: "start: show buy\ntap buy: after 600ms; log <- Purchase", cases: `
cases: [{id: buy, steps: [{tap: buy}, {wait: 1500ms}, {expect: {rpc: Purchase, within: 300ms}}]}]`},
		status: 1, want: "anchor_late",
	}, {
		name: "a forbidden line just after the anchor",
		stage: stage{game: "start: show buy\ntap buy: log <- Purchase; after 100ms; log gold is negative", cases: `
cases: [{id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase}}, {forbid: {log: negative}}]}]`},
		status: 1, want: "forbidden_line",
	}, {
		name: "a forbid while a log is missing",
		stage: stage{game: "start: show buy\ntap buy: log <- Purchase", platform: "logs: [output, ./errors.log]", cases: `
cases: [{id: buy, steps: [{tap: buy}, {forbid: {log: negative}}, {expect: {rpc: Purchase}}]}]`},
		status: 3, want: "log_lost",
	}, {
		name: "an anchor that only the route earned",
		stage: stage{game: "start: show play\ntap play: log state World; hide play; show bag", cases: `
screens: {lobby: {see: play}, world: {see: bag, from: lobby, steps: [{tap: play}, {expect: {state: World}}]}}
cases: [{id: look, at: world, steps: [{see: bag}]}]`},
		status: 3, want: "screen_only",
	}, {
		name: "a line from before the case, with since: case",
		stage: stage{game: "start: log <- Login; show buy\ntap buy: hide buy", cases: `
cases: [{id: buy, steps: [{tap: buy}, {expect: {rpc: Login, since: case}}]}]`},
		status: 1, want: "anchor_missing",
	}, {
		name:   "a crash just after the last anchor",
		stage:  stage{game: "start: show buy\ntap buy: log <- Purchase; after 150ms; exit 0", cases: buyCase},
		status: 1, want: "anchor_matched", says: []string{"1 crash outside any case"},
	}, {
		name: "one line in two logs",
		stage: stage{platform: "logs: [output, ./game.log]", game: `
			start: file game.log booted; show buy bag
			tap buy: log <- Purchase; hide buy
			tap bag: file game.log 12:00:01 INFO <- Purchase; hide bag`, cases: `
cases:
  - {id: first, steps: [{tap: buy}, {expect: {rpc: Purchase}}]}
  - {id: second, steps: [{tap: bag}, {expect: {rpc: Purchase}}]}`},
		status: 1, want: "anchor_matched anchor_missing",
	}, {
		name: "a forbidden line that a restart would cut off",
		stage: stage{game: "start: show buy\ntap buy: log <- Purchase; after 200ms; log gold is negative", cases: `
cases: [{id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase}}, {forbid: {log: negative}}, {restart: true}]}]`},
		status: 1, want: "forbidden_line",
	}, {
		name: "a crash that a restart would hide",
		stage: stage{game: "start: show buy\ntap buy: log <- Purchase; after 100ms; exit 3", cases: `
cases: [{id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase}}, {restart: true}]}]`},
		status: 1, want: "crashed",
	}, {
		name: "a case that follows on from an exit",
		stage: stage{game: "start: log saved; show quit\ntap quit: exit 0", cases: `
cases:
  - {id: quit, steps: [{tap: quit}, {expect: {exit: 0}}]}
  - {id: saved, steps: [{expect: {log: saved}}]}`},
		status: 1, want: "anchor_matched anchor_missing", then: happened("start", 1),
	}, {
		name: "only screenshots",
		stage: stage{game: "start: show buy", cases: `
cases: [{id: look, steps: [{see: buy}, {snapshot: shop}]}, {id: again, steps: [{see: buy}]}]`},
		status: 3, want: "screen_only screen_only", says: []string{"001-look-shop.png", "002-again-screen_only.png", `"held": false`},
	}, {
		name:   "only skipped cases",
		stage:  stage{cases: `cases: [{id: a, skip: later}, {id: b}, {id: c, na: none}]`},
		status: 3, want: "skipped not_automated not_applicable",
	}})
}

func TestSelectionThatMatchesNoCase(t *testing.T) {
	dir := stage{cases: buyCase}.write(t)
	for _, args := range [][]string{{"--case", "bye"}, {"--tag", "shop"}, {"--case", ""}, {"--case", "buy", "--case", "sell"}} {
		c := midwatch(t, dir, append([]string{"run"}, args...)...).wantStatus(2)
		wantText(t, c.stderr.String(), "no case has")
	}
}
