package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"midwatch/internal/testgame/phone"
	"midwatch/internal/testgame/pocosdk"
	"midwatch/internal/testgame/puppet"
)

func TestPocoOnANotchedPhone(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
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
		Dump: pocosdk.Node("<Root>", "", pocosdk.Node("Shop", "", pocoButton("Pay", "buy"), pocoButton("Tidy", "bag"), pocoButton("More", "next"))),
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

func TestPocoDumpsInAWaitOnlyToAct(t *testing.T) {
	t.Parallel()
	const offer = "{widget: Shop/Offer}"
	for name, c := range map[string]struct {
		game, popup string
		dumps, taps int // at most, and exactly, from the first tap until the anchor
	}{
		"a new still screen":  {"tap buy: show play next quit reward; after 3s; log <- Buy", offer, 0, 1},
		"an animated screen":  {"tap buy: spin; show play next quit reward; after 1s; hide play next quit; after 1s; show play next quit; after 1s; log <- Buy", offer, 0, 1},
		"a dropped tap":       {"tap buy #2: log <- Buy", offer, 3, 2},
		"a popup in pictures": {"tap buy: show bag\ntap bag: hide bag; log <- Buy", "{widget: Shop/Offer, image: images/bag.png}", 12, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			free, port := listen(t)
			_ = free.Close()
			s := scenario{want: "anchor_matched", then: happened("tap buy", c.taps), stage: stage{
				backEnd: "desktop", platform: fmt.Sprintf("bridge: {poco: %d}", port), limits: "find: 3s, within: 8s, react: 500ms, launch: 10s",
				game: "start: file up.txt up; show buy\n" + c.game,
				cases: `
targets: {pay: {widget: Shop/Pay}, offer: ` + c.popup + `}
popups: [{see: offer, steps: [{tap: offer}]}]
cases: [{id: buy, steps: [{tap: pay}, {expect: {rpc: Buy}}]}]`,
			}}
			s.needs(t)
			dir := s.write(t)
			var dumps atomic.Int32
			sdk := &pocosdk.Server{
				Engine: pocosdk.Unity, Port: port, Size: "[640,360]",
				Dump: pocosdk.Node("<Root>", "", pocosdk.Node("Shop", "", pocoButton("Pay", "buy"))),
				Answer: func(c *pocosdk.Call) {
					if c.Method == "Dump" && strings.Contains(readFile(t, dir, puppet.Diary), "tap buy") {
						dumps.Add(1)
					}
					c.Send(c.Reply)
				},
			}
			run := start(t, dir, "run", "--json")
			for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(20 * time.Millisecond) {
				if _, err := os.Stat(filepath.Join(dir, "up.txt")); err == nil {
					break // midwatch has seen the port free
				}
			}
			sdk.Start(t)
			s.judge(t, dir, run)
			if n := int(dumps.Load()); n > c.dumps {
				t.Errorf("%d dumps during the wait, want at most %d", n, c.dumps)
			}
		})
	}
}

func pocoButton(name, look string) string {
	box := puppet.Box(look)
	return pocosdk.Node(name, fmt.Sprintf(`"pos":[%f,%f],"size":[0.15,0.13],"anchorPoint":[0,1],"components":["RectTransform"]`,
		float64(box.Min.X+box.Max.X)/2/640, float64(box.Min.Y+box.Max.Y)/2/360))
}
