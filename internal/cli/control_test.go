package cli_test

import "testing"

func TestLoops(t *testing.T) {
	t.Parallel()
	play(t, []scenario{{
		name: "a line between rounds ends the loop",
		stage: stage{game: "start: show next\ntap next: log page\ntap next #3: after 20ms; log <- Done; log state End", cases: `
cases: [{id: a, steps: [{repeat: {until: {expect: {rpc: Done}}, within: 20s, steps: [{tap: next}]}}, {expect: {state: End}}]}]`},
		want: "anchor_matched", then: happened("tap next", 3),
	}, {
		name: "the line cuts short the search for a target that has gone",
		stage: stage{game: "start: show next\ntap next: hide next; after 900ms; log <- Done", limits: "find: 1h, react: 500ms", cases: `
cases: [{id: a, steps: [{repeat: {until: {expect: {rpc: Done}}, steps: [{tap: next}]}}]}]`},
		want: "anchor_matched", incidents: "none",
	}, {
		name: "a line from before the loop does not count, and the loop's stays owed",
		stage: stage{game: "start: show play buy\ntap play: log <- Done\ntap buy: log <- Done", cases: `
cases:
  - {id: a, steps: [{tap: play}, {see: buy}, {wait: 200ms}, {repeat: {until: {expect: {rpc: Done}}, steps: [{wait: 1ms}]}}]}
  - {id: b, at: home, steps: [{tap: buy}, {expect: {rpc: Done}}]}
screens: {home: {see: buy}}`},
		status: 1, want: "anchor_late anchor_shared",
	}, {
		name: "the last input is judged past an optional tap",
		stage: stage{game: "start: show buy\ntap buy: log <- Done", cases: `
cases: [{id: a, steps: [{repeat: {until: {expect: {rpc: Done}}, within: 20s, steps: [{tap: buy}, {tap: {target: next, optional: true}}, {expect: {rpc: Try}}]}}]}]`},
		status: 1, want: "anchor_missing", says: []string{"Try"},
	}, {
		name: "and past an if, which sends nothing",
		stage: stage{game: "start: show buy next\ntap buy: log <- Done; log <- Error\ntap next: log page", cases: `
cases: [{id: a, steps: [{repeat: {until: {expect: {rpc: Done}}, within: 20s, steps: [{tap: buy}, {wait: 5s}, {if: {see: next, steps: [{forbid: {rpc: Error}}, {tap: next}]}}]}}]}]`},
		status: 1, want: "forbidden_line", then: happened("tap next", 0),
	}, {
		name: "a hold ends with its loop",
		stage: stage{game: "start: show buy\nkey a: log <- Jump", cases: `
cases: [{id: a, steps: [{repeat: {until: {expect: {rpc: Done}}, steps: [{hold: {target: buy, for: 1m, during: [{key: a}]}}]}}]}]`},
		status: 1, want: "anchor_missing", then: happened("tap buy", 1),
	}, {
		name: "see and gone",
		stage: stage{game: "start: show next\ntap next: log page\ntap next #2: show buy\ntap buy: log <- Try\ntap buy #2: hide buy; log <- Try; log <- Purchase", cases: `
cases:
  - id: a
    steps:
      - repeat: {until: {see: buy}, within: 20s, steps: [{tap: next}]}
      - repeat: {until: {gone: buy}, within: 20s, steps: [{tap: buy}, {expect: {rpc: Try}}]}
      - expect: {rpc: Purchase}`},
		want: "anchor_matched", then: happened("tap next", 2),
	}, {
		name: "a target that never shows",
		stage: stage{game: "start: show next", cases: `
cases: [{id: a, steps: [{repeat: {until: {see: buy}, steps: [{tap: {target: play, optional: true}}]}}]}]`},
		status: 3, want: "target_not_found", says: []string{"The loop ran out of its 1.5s"},
	}, {
		name: "the time runs out in a round, whose input is still judged",
		stage: stage{game: "start: show buy next\ntap buy: log hm", cases: `
cases: [{id: a, steps: [{repeat: {until: {see: play}, within: 3s, steps: [{tap: buy}, {wait: 1m}, {expect: {rpc: Try}}, {tap: next}]}}]}]`},
		status: 1, want: "anchor_missing", says: []string{"Try"}, then: happened("tap next", 0),
	}, {
		name: "the time runs out before a round's first input, which is not judged",
		stage: stage{game: "start: show next", limits: "find: 1h, react: 500ms", cases: `
cases: [{id: a, steps: [{repeat: {until: {see: play}, within: 1s, steps: [{tap: buy}, {expect: {rpc: Try}}, {tap: next}]}}]}]`},
		status: 3, want: "target_not_found", says: []string{"The loop ran out of its 1s after 1 round"}, then: happened("tap next", 0),
	}, {
		name: "optional taps",
		stage: stage{game: "start: show play\ntap play: log <- Play; show next\ntap next: log <- Page", cases: `
targets: {quit: {image: images/quit.png, point: [5, 5]}}
cases:
  - {id: a, steps: [{tap: play}, {tap: {target: quit, optional: true}}, {expect: {rpc: Play}}]}
  - {id: b, steps: [{tap: {target: next, optional: true}}, {expect: {rpc: Page}}]}`},
		want: "anchor_matched anchor_matched", incidents: "none",
	}, {
		name: "an optional tap on a frozen game",
		stage: stage{game: "start: show play\ntap play: log <- Play; after 50ms; busy 1h", limits: "react: 500ms, stall: 1s, find: 2s", cases: `
cases: [{id: a, steps: [{tap: play}, {expect: {rpc: Play}}, {wait: 200ms}, {tap: {target: quit, optional: true}}]}]`},
		status: 1, want: "stalled",
	}})
}

func TestCaseScope(t *testing.T) {
	t.Parallel()
	const game = "start: show buy next\ntap buy: log <- Buy\ntap next: log <- Next"
	play(t, []scenario{{
		name: "arguments, only, and a case that runs once",
		stage: stage{game: game, platform: "\n  other: {bridge: {command: [./none]}}", cases: `
gates: {passes: 2}
routines: {press: {args: [button, rpc], steps: [{tap: "${button}"}, {expect: {rpc: "${rpc}"}}]}}
cases:
  - {id: once, cycles: first, steps: [{do: {routine: press, with: {button: buy, rpc: Buy}}}]}
  - {id: elsewhere, only: [other], steps: [{tap: buy}]}
  - {id: always, only: test, steps: [{do: {routine: press, with: {button: next, rpc: Next}}}]}`},
		args: []string{"--cycles", "2"},
		want: "anchor_matched not_applicable anchor_matched | not_applicable not_applicable anchor_matched", then: happened("tap buy", 1),
	}, {
		name: "a first cycle that never got to the case",
		stage: stage{game: game + "\ntap next #1: exit 3", cases: `
cases:
  - {id: always, steps: [{tap: next}, {expect: {rpc: Next}}]}
  - {id: once, cycles: first, steps: [{tap: buy}, {expect: {rpc: Buy}}]}`},
		args:   []string{"--cycles", "3"},
		status: 1, want: "crashed state_lost | anchor_matched anchor_matched | anchor_matched not_applicable",
	}, {
		name: "limits last for their case",
		stage: stage{game: "start: show buy next\ntap buy: log hm; after 1s; log <- Buy\ntap next: log hm", limits: "within: 300ms, react: 500ms", cases: `
cases:
  - {id: a, limits: {within: 20s}, steps: [{tap: buy}, {expect: {rpc: Buy}}]}
  - {id: b, steps: [{tap: next}, {expect: {rpc: Next}}]}`},
		status: 1, want: "anchor_matched anchor_missing", says: []string{"within 300ms"},
	}, {
		name: "the popup under test",
		stage: stage{game: "start: show close reward buy\ntap close: hide close reward\ntap reward: log <- Claim\ntap buy: log <- Buy", cases: `
popups: [{id: daily, see: close, steps: [{tap: close}]}]
cases:
  - {id: a, popups: {except: [daily]}, steps: [{tap: reward}, {expect: {rpc: Claim}}]}
  - {id: b, steps: [{tap: buy}, {expect: {rpc: Buy}}]}`},
		want: "anchor_matched anchor_matched", then: happened("tap close", 1),
	}})
}
