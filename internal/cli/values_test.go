package cli_test

import "testing"

func TestValues(t *testing.T) {
	t.Parallel()
	const (
		note = `{expect: {log: 'has (?P<before>[\d,]+)'}}`
		buy  = `{tap: buy}, {expect: {rpc: Buy, with: 'gold=(?P<gold>\S+)', check: gold == before - 100}}`
		show = `{read: {widget: bag, as: before}}, {tap: buy}, {expect: {widget: bag, text: '(?P<gold>\d+)', check: gold == before - 100}}`
		save = `{tap: buy}, {expect: {file: save}}`

		unwatched = `{tap: {target: buy, once: true}}, {wait: 2s}, {expect: {file: save, within: 700ms}}`
	)
	shop := func(onBuy, cases string) stage {
		return stage{
			game:     "start: log has 1,250; show buy bag; label bag Gold 300\ntap buy: " + onBuy,
			platform: "files: {save: '*.sav'}", cases: "cases: [" + cases + "]",
		}
	}
	one := func(steps string) string { return "{id: a, steps: [" + steps + "]}" }
	old := map[string]string{"old.sav": "old"}
	play(t, []scenario{
		{name: "the right price", stage: shop("log <- Buy gold=1150", one(note+", "+buy)), want: "anchor_matched"},
		{name: "the first line decides", stage: shop("log <- Buy gold=1100; log <- Buy gold=1150", one(note+", "+buy)),
			status: 1, want: "wrong_value", says: []string{"1100 == 1150", "before = “1,250”"}},
		{name: "an ambiguous number", stage: shop("log <- Buy gold=11,50", one(note+", "+buy)), status: 3, want: "value_unknown"},
		{name: "along a chain", stage: shop("log <- Buy gold=1150", one(note)+", {id: b, steps: ["+buy+"]}"), want: "anchor_matched anchor_matched"},
		{name: "across its own restart", stage: shop("log <- Buy gold=1150", one(note+", {restart: true}, "+buy)), want: "anchor_matched"},
		{name: "a case between did not run", status: 3, want: "anchor_matched skipped value_unknown",
			stage: shop("log <- Buy gold=1150", one(note)+", {id: b, skip: later, steps: ["+note+"]}, {id: c, steps: ["+buy+"]}")},
		{name: "a secret stays masked", args: []string{"--set", "PIN=1100"}, status: 1, want: "wrong_value", says: []string{"is false: with gold = ***"},
			stage: shop("log <- Buy gold=1100", one(note+", "+buy)).with("secrets: [PIN]")},
		{name: "a counter comes to rest", stage: shop("label bag 250; after 100ms; label bag 200", one(show)), want: "anchor_matched", then: happened("tap buy", 1)},
		{name: "a counter runs past", stage: shop("label bag 200; after 150ms; label bag 100", one(show)),
			status: 1, want: "wrong_value", says: []string{"100 == 200"}},
		{name: "a counter never moves", stage: shop("log nothing", one(show)), status: 1, want: "wrong_value", says: []string{"300 == 200"}},
		{name: "into finally, and on", want: "anchor_matched anchor_matched",
			stage: shop("log <- Buy gold=1150", "{id: a, steps: ["+note+"], finally: ["+buy+"]}, {id: b, steps: ["+buy+"]}")},
		{name: "out of a loop's line", want: "anchor_matched", stage: shop("log has 1250; log <- Buy gold=1150",
			one("{repeat: {until: "+note+", steps: [{tap: buy}]}}, {restart: true}, "+buy))},
		{name: "a loop's last round is read too", status: 1, want: "wrong_value", says: []string{"200 == 300"},
			stage: shop("log hm\ntap buy #2: label bag 200; after 250ms; log <- Done; log <- End", one(
				"{repeat: {until: {expect: {rpc: Done}}, within: 20s, steps: [{tap: buy}, {read: {widget: bag, as: gold}}]}}, {expect: {rpc: End, check: gold == 300}}"))},
		{name: "a new file", stage: shop("after 200ms; file new.sav x", one(save)), files: old, want: "anchor_matched", says: []string{"new.sav"}},
		{name: "a changed file", stage: shop("file old.sav x", one(save)), files: old, want: "anchor_matched"},
		{name: "an old file", stage: shop("log nothing", one(save)), files: old, status: 1, want: "anchor_missing"},
		{name: "a file seen late, and dated in time", stage: shop("file new.sav x", one(unwatched)), want: "anchor_matched"},
		{name: "a file seen late, and dated late", stage: shop("log hm; after 1s; file new.sav x", one(unwatched)), status: 1, want: "anchor_late"},
		{name: "one write, two expects", stage: shop("file new.sav x", one(save+", {expect: {file: save}}")), status: 1, want: "anchor_missing"},
	})
	for steps, want := range map[string]string{
		buy:                                   `no earlier step sets the variable "before"`,
		"{expect: {log: x, check: gold - 1}}": "does not come to true or false",
		"{repeat: {until: {expect: {log: x, check: gold > 1}}, steps: [{tap: buy}]}}": `no earlier step sets the variable "gold"`,
		"{tap: buy}], finally: [{expect: {log: x, check: gold > 1}}":                  `no earlier step sets the variable "gold"`,
		"{expect: {file: replay}}": `the file "replay" has no path on platform test`,
	} {
		c := midwatch(t, shop("", one(steps)).write(t), "check").wantStatus(2)
		wantText(t, c.stdout.String()+c.stderr.String(), want, "suite.yaml:8:")
	}
}
