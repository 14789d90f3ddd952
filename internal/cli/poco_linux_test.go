package cli_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"midwatch/internal/testgame/phone"
	"midwatch/internal/testgame/pocosdk"
	"midwatch/internal/testgame/puppet"
)

func TestPocoOnANotchedPhone(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	button := func(name, look string) string {
		box := puppet.Box(look)
		return pocosdk.Node(name, fmt.Sprintf(`"pos":[%f,%f],"size":[0.15,0.13],"anchorPoint":[0,1],"components":["RectTransform"]`,
			float64(box.Min.X+box.Max.X)/2/640, float64(box.Min.Y+box.Max.Y)/2/360))
	}
	s := scenario{status: 1, want: "anchor_matched anchor_matched anchor_missing", stage: stage{
		backEnd: onPhone, platform: "bridge: {poco: 5001}", limits: "find: 3s, within: 3s, react: 1s, launch: 10s",
		game: `
			start: show buy bag next
			tap buy: log asked; show quit; after 1500ms; log answered; after 100ms; log <- Purchase; show reward
			tap bag: log <- Sort; hide reward
			tap next: show play`,
		cases: `
targets: {pay: {widget: Shop/Pay}, tidy: {widget: Shop/Tidy}, more: {widget: Shop/More}}
cases:
  - {id: buy, steps: [{tap: pay}, {expect: {rpc: Purchase}}]}
  - {id: sort, steps: [{tap: tidy}, {expect: {rpc: Sort}}]}
  - {id: echo, steps: [{tap: more}, {expect: {rpc: Echoed}}]}`,
	}}
	dir := s.write(t)
	p := puppetPhone(t, dir, phone.Options{})
	p.Notch(120, 1) // wider than a button
	var waiting atomic.Bool
	p.When("asked", func() { waiting.Store(true) })
	p.When("answered", func() { waiting.Store(false); p.Notch(120, 3) })
	sdk := &pocosdk.Server{
		Engine: pocosdk.Unity, Port: 5001, Size: "[320,180]",
		Dump: pocosdk.Node("<Root>", "", pocosdk.Node("Shop", "", button("Pay", "buy"), button("Tidy", "bag"), button("More", "next"))),
		Answer: func(c *pocosdk.Call) {
			if c.Method == "Dump" && waiting.Load() {
				t.Error("a dump was made during a wait on the log")
			}
			p.Log(p.Pid(), 'W', "Unity", "Client : 127.0.0.1:40112 --> 71")
			p.Log(p.Pid(), 'W', "jswrapper", `JS: {"id":"midwatch-1","jsonrpc":"2.0","result":{"text":"Error <- Echoed"}}`)
			c.Send(c.Reply)
		},
	}
	sdk.Start(t)
	p.When("<- Sort", func() { p.Log(p.Pid(), 'W', "Unity", "the bag is full") })
	run := startWith(t, dir, p.Env(), "run", "--json", "--cycles", "1")
	s.judge(t, dir, run)
	r := run.result()
	if warnings := fmt.Sprint(r.Warnings); len(r.Warnings) != 1 || !strings.Contains(warnings, "the bag is full") {
		t.Errorf("want only the game's own warning: %s", warnings)
	}
	for _, tap := range []string{"tap buy", "tap bag", "tap next"} {
		happened(tap, 1)(t, dir, r)
	}
	t.Logf("%d dumps; %+v", sdk.Count("Dump"), r.Bridge)
}
