package suite

import (
	"fmt"
	"strings"
	"testing"
)

func TestControlMistakes(t *testing.T) {
	const head = "platforms: {pc: {desktop: {command: ./game}}}\ntargets: {a: {}}\n"
	const buy = "routines: {buy: {args: [item], steps: [{tap: '${item}'}]}}\n"
	doubling := "routines:\n  r40: {args: [x], steps: [{key: a}]}\n"
	for i := range 40 {
		doubling += fmt.Sprintf("  r%d: {args: [x], steps: [{do: {routine: r%d, with: {x: '${x}${x}'}}}]}\n", i, i+1)
	}
	for want, text := range map[string]string{
		"needs its arguments":              buy + "cases: [{id: c, steps: [{do: buy}]}]",
		`unknown key "iten"`:               buy + "cases: [{id: c, steps: [{do: {routine: buy, with: {iten: a}}}]}]",
		`"b", with the arguments at`:       buy + "cases: [{id: c, steps: [{do: {routine: buy, with: {item: b}}}]}]",
		"the routines are too large":       doubling + "cases: [{id: c, steps: [{do: {routine: r0, with: {x: y}}}]}]",
		`unknown platform "mac"`:           "cases: [{id: c, only: [mac]}]",
		`unknown popup "daily"`:            "cases: [{id: c, popups: {except: [daily]}}]",
		`unknown key "cycle"`:              "cases: [{id: c, limits: {cycle: 1m}}]",
		"never absent":                     "cases: [{id: c, steps: [{tap: {target: [1, 1], optional: true}}]}]",
		"cannot hold this `restart`":       "cases: [{id: c, steps: [{repeat: {until: {see: a}, steps: [{restart: true}]}}]}]",
		"takes a log line":                 "cases: [{id: c, steps: [{repeat: {until: {expect: {exit: 0}}, steps: [{key: a}]}}]}]",
		"cannot use `repeat` with `until`": "popups: [{see: a, steps: [{repeat: {until: {gone: a}, steps: [{key: a}]}}]}]\ncases: [{id: c}]",
	} {
		if _, err := Load(folder(t, files{"suite.yaml": head + text}), options()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
