package cli_test

import (
	"os"
	"strings"
	"testing"

	"midwatch/internal/studio"
	"midwatch/internal/testgame/puppet"
)

func TestAGameThatStillLoadsIsLeftAlone(t *testing.T) {
	t.Parallel()
	const (
		game   = "start: log banner; show next; after 2s; hide next; show play\ntap play: hide play; show buy\ntap buy: log <- Purchase"
		buy    = "{id: buy, at: shop, steps: [{tap: buy}, {expect: {rpc: Purchase}}]}"
		limits = "find: 1s, react: 400ms, launch: 20s"
	)
	play(t, []scenario{{
		name: "after a case that passed on an early line",
		stage: stage{game: game, limits: limits, cases: "screens: {title: {see: play}, shop: {see: buy, from: title, steps: [{tap: play}]}}\n" +
			"cases: [{id: launch, steps: [{expect: {log: banner, since: launch}}]}, " + buy + "]"},
		want: "anchor_matched anchor_matched", incidents: "none", then: happened("start", 1),
	}, {
		name:  "ahead of a route's first tap",
		stage: stage{game: game, limits: limits, cases: "screens: {shop: {see: buy, steps: [{tap: play}]}}\ncases: [" + buy + "]"},
		want:  "anchor_matched", incidents: "none", then: happened("key back", 0),
	}})
}

func TestAShortFreezeOnARouteDoesNotFailTheRun(t *testing.T) {
	t.Parallel()
	play(t, []scenario{{
		name: "bridge",
		stage: stage{
			game:   "start: show play\ntap play: log <- Play; hide play; show bag\ntap bag: hide bag; show buy\ntap bag #1: hide bag; after 100ms; busy 4s\ntap buy: log <- Buy",
			limits: "find: 1s, react: 500ms, stall: 30s, launch: 10s",
			cases: `screens: {title: {see: play}, hall: {see: bag, from: title, steps: [{tap: play}]}, shop: {see: buy, from: hall, steps: [{tap: bag}]}}
cases: [{id: a, at: title, steps: [{tap: play}, {expect: {rpc: Play}}]}, {id: b, at: shop, steps: [{tap: buy}, {expect: {rpc: Buy}}]}]`,
		},
		want: "anchor_matched anchor_matched", incidents: "stalled [relaunch] 0",
	}})
}

func TestInitWaitsOutALoadThatLogsNothing(t *testing.T) {
	t.Parallel()
	s := stage{game: "start: log Some licence applies; after 2500ms; log Ready to play; show play", backEnd: "desktop"}
	s.needs(t)
	self, _ := os.Executable()
	wantText(t, midwatch(t, s.write(t), "init", "new", "--json", "--", self, puppet.Arg, "script.txt", "640x360").started().Anchor, "Ready")
}

func TestCalibrationWalksARouteThatTheCasesSpare(t *testing.T) {
	t.Parallel()
	dir := stage{
		game: "start: show play\ntap play: log <- Play; hide play; show buy\ntap buy: log <- Buy", limits: "find: 1s, react: 400ms, launch: 10s",
		cases: `screens: {title: {see: play}, shop: {see: buy, from: title, steps: [{tap: bag}]}}
cases: [{id: a, at: title, steps: [{tap: play}, {expect: {rpc: Play}}, {see: buy}]}, {id: b, at: shop, steps: [{tap: buy}, {expect: {rpc: Buy}}]}]`,
	}.write(t)
	c := midwatch(t, dir, "calibrate", "--passes", "1", "--json").wantStatus(1)
	if open := c.calibration().Open; len(open) != 1 || open[0].Case != "b" || open[0].Likely != "absent_target" || len(open[0].Pictures) != 1 {
		t.Fatalf("got %+v", open)
	}
	writeFile(t, dir, "suite.yaml", strings.Replace(readFile(t, dir, "suite.yaml"), "tap: bag", "tap: play", 1))
	midwatch(t, dir, "diagnose", "b", "--cause", "the wrong button", "--fix", "the right one").wantStatus(0)
	midwatch(t, dir, "calibrate").wantStatus(0)
}

func TestTheStudioOffersTheGamesEnd(t *testing.T) {
	t.Parallel()
	dir := stage{game: "start: show quit\ntap quit: log <- Bye; after 1s; exit 3", limits: "launch: 20s"}.bare(t)
	c := callerOf(t, prepare(t, dir, nil, "studio", "--no-open"))
	c.press("quit", "")
	state := c.await(func(s studio.State) bool {
		return len(s.Case.Steps) == 1 && len(s.Case.Steps[0].Offers) > 1 && s.Case.Steps[0].Offers[0].Text == "exit: 3"
	})
	c.do("accept", `{"step": 0, "key": "`+state.Case.Steps[0].Offers[1].Key+`"}`)
	c.do("accept", `{"step": 0, "key": "exit"}`)
	c.refuses("accept", `{"step": 0, "key": "exit"}`, "no longer offered")
	c.do("save", "{}")
	c.quit().wantStatus(0)
	wantText(t, readFile(t, dir, "suite.yaml"), "expect: {exit: 3}")
	midwatch(t, dir, "run").wantStatus(0)
}
