package cli_test

import "testing"

func TestPocosLinesCountOnAPlatformWithoutIt(t *testing.T) {
	t.Parallel()
	play(t, []scenario{{
		name: "under a forbid", status: 1, want: "forbidden_line",
		stage: stage{
			game: "start: show buy\ntap buy: log <- Buy; log type: Unknown", platform: "\n  other: {desktop: {command: [./none]}, bridge: {poco: 5001}}",
			cases: "cases: [{id: a, steps: [{tap: buy}, {expect: {rpc: Buy}}, {forbid: {log: Unknown}}]}]",
		},
	}})
}
