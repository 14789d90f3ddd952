package cli_test

import (
	"testing"

	"midwatch/internal/report"
)

const widgetLimits = "find: 700ms, within: 700ms, react: 300ms, launch: 10s"

// widgetStage is a game and the steps of one case, with targets that are widgets.
func widgetStage(game, steps string) stage {
	return stage{game: game, limits: widgetLimits, cases: `
targets:
  play: {widget: Main/play}
  bag: {widget: bag}
  buy: {widget: buy, image: images/buy.png, point: [320, 180]}
  last: {widget: buy, index: -1}
  mistyped: {widget: Lobby/play}
cases:
  - {id: a, steps: [` + steps + `]}`}
}

func (s stage) beside(bridge string) stage {
	s.backEnd, s.platform = "desktop", bridge
	return s
}

func (s stage) with(keys string) stage {
	s.cases += "\n" + keys
	return s
}

func TestTargetsByWidget(t *testing.T) {
	t.Parallel()
	const (
		buy     = "{tap: buy}, {expect: {rpc: Buy}}"
		sells   = "\ntap buy: log <- Buy"
		popup   = "popups: [{see: bag, steps: [{tap: bag}]}]"
		blocked = 3
	)
	untouched := happened("tap buy", 0)
	play(t, []scenario{
		{name: "tapped, seen and gone", want: "anchor_matched", says: []string{`"unreached_widgets": []`},
			stage: widgetStage("start: show play\ntap play: hide play; slide buy"+sells, "{tap: play}, {gone: play}, {see: buy}, {if: {see: bag, steps: [{tap: bag}]}}, "+buy)},
		{name: "beside a desktop", want: "anchor_matched", then: happened("tap buy", 1),
			stage: widgetStage("start: show play\ntap play: slide buy"+sells, "{tap: play}, "+buy).beside("bridge: true")},
		{name: "hidden", stage: widgetStage("start: show play buy; tuck buy"+sells, buy), status: blocked, want: "target_hidden",
			says: []string{"is hidden by /Main/LeftHud", " looks; hidden by /Main/LeftHud"},
			then: func(t *testing.T, dir string, r report.Result) {
				untouched(t, dir, r)
				wantText(t, readFile(t, r.Dir, report.PageName), "seen in 0 of ", "a route, not a mapping")
			}},
		{name: "covered", stage: widgetStage("start: show buy reward; veil reward"+sells, buy), status: blocked, want: "target_hidden", says: []string{"covered by /Main/reward"}, then: untouched},
		{name: "disabled", stage: widgetStage("start: show buy; disable buy"+sells, buy), status: blocked, want: "target_hidden", says: []string{"is disabled"}, then: untouched},
		{name: "disabled is not gone", stage: widgetStage("start: show buy; disable buy", "{gone: buy}"), status: blocked, want: "target_remained", says: []string{`"unreached_widgets": []`}},
		{name: "no widget, so its image", stage: widgetStage("start: show buy; unlist buy"+sells, buy), want: "anchor_matched"},
		{name: "a wrong path", stage: widgetStage("start: show play", "{tap: mistyped}"), status: blocked, want: "target_not_found", says: []string{"The game has /Main/play"}},
		{name: "twins", stage: widgetStage("start: show buy bag; path bag /Main/Shop/buy"+sells, buy), status: blocked, want: "target_not_found", says: []string{"in 2 places"}, then: untouched},
		{name: "a hidden copy is no twin", stage: widgetStage("start: show buy bag; tuck bag; path bag /Main/LeftHud/buy"+sells, buy), want: "anchor_matched"},
		{name: "an index", stage: widgetStage("start: show buy play; path play /Main/Shop/buy"+sells, "{tap: last}, {expect: {rpc: Buy}}"), want: "anchor_matched"},
		{name: "a bridge that refuses shows nothing gone", stage: widgetStage("no widgets:\nstart: show play", "{gone: bag}"), status: blocked, want: "bridge_lost"},
		{name: "a bridge that refuses, so its image", stage: widgetStage("no widgets:\nstart: show buy"+sells, buy), want: "anchor_matched", says: []string{`"unreached_widgets": []`}},
		{name: "a bridge that refuses, and its image stays", stage: widgetStage("no widgets:\nstart: show buy", "{gone: buy}"), status: blocked, want: "target_remained"},
		{name: "no bridge", stage: widgetStage("start: show play", "{tap: play}").beside(""), status: blocked, want: "target_unmapped", says: []string{"has no bridge"}},
		{name: "no bridge, so its image", stage: widgetStage("start: show buy"+sells, buy).beside(""), want: "anchor_matched"},
		{name: "a popup that never shows", stage: widgetStage("start: show buy"+sells, buy).with(popup), want: "anchor_matched", says: []string{`"unreached_widgets": []`}},
		{name: "a popup during a wait on the log", want: "anchor_matched", says: []string{`"popups": 1`},
			stage: widgetStage("start: show buy play next\ntap buy: show bag; veil bag\ntap bag: hide bag; log <- Buy", "{tap: buy}, {expect: {rpc: Buy, within: 5s}}").with(popup)},
	})
}

func TestExpectingAWidget(t *testing.T) {
	t.Parallel()
	const (
		shop   = "start: show play bag; label bag Gold 100\n"
		paid   = "{tap: play}, {expect: {widget: bag, text: Gold 90}}"
		failed = 1
		unsure = 3
	)
	play(t, []scenario{
		{name: "its text changes", stage: widgetStage(shop+"tap play: after 100ms; label bag Gold 90", paid), want: "anchor_matched", says: []string{`"evidence": "state"`, "Gold 90"},
			then: func(t *testing.T, _ string, r report.Result) {
				if product := r.Cycles[0].Cases[0].Time.Product; product < 0.05 {
					t.Errorf("product time is %v s, for a reply after 0.1 s", product)
				}
			}},
		{name: "wrong text", stage: widgetStage(shop+"tap play: label bag Gold 80", paid), status: failed, want: "anchor_missing", says: []string{"it read “Gold 80”"}},
		{name: "hidden text", stage: widgetStage(shop+"tap play: tuck bag; label bag Gold 90", paid), status: failed, want: "anchor_missing", says: []string{"it was hidden by /Main/LeftHud"}},
		{name: "covered text", stage: widgetStage(shop+"tap play: veil reward; label bag Gold 90", paid), status: unsure, want: "target_hidden", says: []string{"covered by /Main/reward"}},
		{name: "text that is covered for a moment", stage: widgetStage(shop+"tap play: veil reward; label bag Gold 90; after 200ms; hide reward", paid), want: "anchor_matched"},
		{name: "text off screen", stage: widgetStage(shop+"tap play: away bag; label bag Gold 90", paid), status: failed, want: "anchor_missing"},
		{name: "twins", stage: widgetStage(shop+"tap play: show buy; path buy /Main/Shop/bag; label bag Gold 90", paid), status: unsure, want: "target_not_found"},
		{name: "it already read so", stage: widgetStage(shop, "{tap: play}, {expect: {widget: bag, text: Gold 100}}"), status: unsure, want: "state_unproven"},
		{name: "the pointer's arrival brought it", stage: widgetStage(shop+"hover play: label bag Gold 90", paid).beside("bridge: true"), status: unsure, want: "state_unproven"},
		{name: "it is meant to stay", stage: widgetStage(shop, "{tap: play}, {expect: {widget: bag, text: Gold 100, since: case}}"), want: "anchor_matched"},
		{name: "at the launch", stage: widgetStage(shop, "{expect: {widget: bag}}"), want: "anchor_matched"},
		{name: "read too late", status: unsure, want: "state_unproven",
			stage: widgetStage(shop+"tap play: after 300ms; label bag Gold 90", "{tap: play}, {wait: 500ms}, {expect: {widget: bag, text: Gold 90, within: 100ms}}")},
		{name: "a tap that changed only a widget is not repeated", want: "anchor_matched", then: happened("tap play", 1),
			stage: widgetStage(shop+"tap play: stale; label bag Gold 90; after 900ms; log <- Buy", "{tap: play}, {expect: {rpc: Buy, within: 5s}}, {expect: {widget: bag, text: Gold 90, within: 9s}}")},
		{name: "a frozen game", stage: widgetStage(shop+"tap play: after 50ms; busy 1m", paid).beside("bridge: true"), status: failed, want: "stalled"},
		{name: "no bridge", stage: widgetStage(shop, "{expect: {widget: bag}}").beside(""), status: unsure, want: "target_unmapped"},
	})
}
