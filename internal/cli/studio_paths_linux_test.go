package cli_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"midwatch/internal/event"
	"midwatch/internal/needs/chromium"
	"midwatch/internal/studio"
	"midwatch/internal/testgame/phone"
	"midwatch/internal/testgame/puppet"
)

const kiosk = "start: show buy bag\ntap buy: log <- Purchase\ntap bag: log <- Bag\n"

// bare writes a stage with no picture of its own.
func (s stage) bare(t *testing.T) string {
	t.Helper()
	dir := s.write(t)
	if err := os.RemoveAll(filepath.Join(dir, "images")); err != nil {
		t.Fatal(err)
	}
	return dir
}

// press is tap for a button of the puppet. With no anchor it accepts nothing.
func (c caller) press(button, anchor string) {
	c.Helper()
	box := puppet.Box(button)
	if at := box.Min.Add(box.Max).Div(2); anchor != "" {
		c.tap(at.X, at.Y, anchor)
	} else {
		c.look()
		c.do("tap", fmt.Sprintf(`{"x": %d, "y": %d}`, at.X, at.Y))
	}
}

// pass runs the case, and waits until the studio has the game again.
func (c caller) pass() studio.State {
	c.Helper()
	c.do("run", "{}")
	state := c.await(func(s studio.State) bool { return s.Game.Status == studio.Running })
	if state.Trial == nil || len(state.Trial.Results) == 0 || state.Trial.Results[0].Verdict != event.Pass {
		c.Fatalf("the trial gave %+v", state.Trial)
	}
	return state
}

// line waits for a line of the log, and returns the body that picks it.
func (c caller) line(text, as string) string {
	c.Helper()
	ctx, cancel := context.WithTimeout(c.Context(), 30*time.Second)
	defer cancel()
	conn, _, err := websocket.Dial(ctx, c.url("/log"), nil)
	for err == nil {
		var batch struct{ Lines []event.Line }
		if err = wsjson.Read(ctx, conn, &batch); err == nil {
			err = conn.Write(ctx, websocket.MessageText, nil)
		}
		if i := slices.IndexFunc(batch.Lines, func(l event.Line) bool { return l.Text == text }); i >= 0 {
			_ = conn.CloseNow()
			return fmt.Sprintf(`{"line": %q, "mark": %d, "as": %q}`, text, batch.Lines[i].Mark, as)
		}
	}
	c.Fatalf("no line %q: %v", text, err)
	return ""
}

func (c caller) wantSteps(want string) {
	c.Helper()
	c.await(func(s studio.State) bool {
		var steps []string
		for _, step := range s.Case.Steps {
			steps = append(steps, step.Verb+" "+step.Text)
		}
		return strings.Join(steps, "; ") == want
	})
}

func TestRecordingGoesOnWhereACaseHasPassed(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	const game = "start: show play\ntap play: log <- Play; hide play; show buy\ntap buy: log <- Buy; hide buy; show bag\ntap bag: log <- Bag; hide bag; show quit\ntap quit: exit 3"
	for _, backEnd := range []string{"bridge", "desktop", onPhone} {
		t.Run(backEnd[:5], func(t *testing.T) {
			t.Parallel()
			s := stage{game: game, backEnd: backEnd, limits: "launch: 20s"} // and no case
			s.needs(t)
			dir := s.bare(t)
			var env []string
			if backEnd == onPhone {
				env = puppetPhone(t, dir, phone.Options{}).Env()
			}
			c := callerOf(t, prepare(t, dir, env, "studio", "--no-open"))
			c.press("play", "Play")
			if !c.pass().Recording {
				t.Fatal("recording is off")
			}
			c.press("buy", "Buy")
			c.pass()
			c.do("new-case", "{}")
			c.press("bag", "Bag")
			c.do("save", "{}")
			c.press("quit", "")
			c.await(func(s studio.State) bool { return s.Game.Status == studio.Ended && len(s.Case.Steps) == 3 })
			c.refuses("key", `{"key": "a"}`, "not running")
			c.quit().wantStatus(0)
			if got := reasons(startWith(t, dir, env, "run", "--json", "--case", "bag").wait().wantStatus(0).result()); got != "anchor_matched" {
				t.Error(got)
			}
			if text := readFile(t, dir, "suite.yaml"); strings.Contains(text, "widget: buy") != (backEnd == "bridge") {
				t.Errorf("only a bridge's targets are widgets:\n%s", text)
			}
		})
	}
}

func TestAddingToASavedCaseInTheStudio(t *testing.T) {
	t.Parallel()
	dir := stage{game: kiosk + "key q: busy 1h", limits: "react: 500ms, stall: 2s", cases: `secrets: [PASSWORD]
cases:
  - {id: tidy, steps: [tap: buy, expect: {rpc: Purchase}], finally: [tap: bag]}
  - id: shop
    steps:
      - restart: true # ours
      - tap: buy
      - expect: {rpc: Purchase}
`}.write(t)
	c := newCaller(t, dir, "--set", "PASSWORD=swordfish")
	c.look()
	c.do("open-case", `{"id": "tidy"}`)
	c.pass()
	c.await(func(s studio.State) bool { return !s.Recording })
	c.do("open-case", `{"id": "shop"}`)
	c.do("run", "{}")
	c.await(func(s studio.State) bool { return s.Recording && s.Game.Status == studio.Running })
	c.press("buy", "")
	c.await(func(s studio.State) bool {
		offers := s.Case.Steps[len(s.Case.Steps)-1].Offers
		return len(offers) > 0 && strings.Contains(offers[0].Note, "neighbouring step")
	})
	c.do("remove-step", `{"step": 3}`)
	c.do("type", `{"text": "sword"}`)
	c.do("type", `{"text": "fish"}`)
	c.press("bag", "Bag")
	c.do("save", "{}")
	wantText(t, readFile(t, dir, "suite.yaml"), "# ours", "${PASSWORD}", "- expect: {rpc: Bag}")

	// No route can be written through steps that were only read.
	c.do("new-case", "{}")
	c.press("bag", "")
	c.await(func(s studio.State) bool { return !s.Recording })
	c.request("POST", c.url("/do/key"), `{"key": "q"}`) // the game may freeze before it answers
	c.await(func(s studio.State) bool { return strings.Contains(s.Game.Detail, "frozen") })
	c.do("relaunch", "{}")
	c.await(func(s studio.State) bool { return s.Recording && s.Game == studio.Game{Status: studio.Running} })
	c.quit().wantStatus(0)
}

func TestChoosingLinesInTheStudio(t *testing.T) {
	t.Parallel()
	dir := stage{game: `start: show buy bag play; log ready now
tap buy: log net: call BuyItem id=7
tap bag: log net: call OpenBag id=8; log ui: scene is Inventory
tap play: log <- Play mode=duel`}.write(t)
	c := newCaller(t, dir)
	c.press("play", "")
	offers := c.await(func(s studio.State) bool { return len(s.Case.Steps) == 1 && len(s.Case.Steps[0].Offers) == 2 }).Case.Steps[0].Offers
	if offers[0].Text == offers[1].Text {
		t.Errorf("two offers read alike: %+v", offers)
	}
	c.do("accept", fmt.Sprintf(`{"step": 0, "key": %q}`, offers[1].Key))
	c.wantSteps("tap play-2; expect {rpc: Play}")
	c.do("remove-step", `{"step": 0}`)

	c.press("buy", "")
	c.press("bag", "")
	c.refuses("pick", c.line("ready now", "expect"), "follows no input")
	c.do("pick", c.line("net: call BuyItem id=7", "rpc"))
	c.do("pick", c.line("net: call OpenBag id=8", "rpc"))
	c.do("pick", c.line("ui: scene is Inventory", "state"))
	c.do("pick", c.line("net: call BuyItem id=7", "expect"))
	c.do("pick", c.line("ui: scene is Inventory", "expect"))
	steps := c.pass().Case.Steps
	if len(steps) != 4 || !strings.Contains(steps[1].Text, "rpc: BuyItem") || !strings.Contains(steps[3].Text, "state: Inventory") {
		t.Errorf("the steps are %+v", steps)
	}
}

func TestTheBrowsersCommandLineHoldsNoToken(t *testing.T) {
	t.Parallel()
	tab, dir := chromium.Tab(t), stage{game: kiosk}.write(t)
	writeFile(t, dir, "bin/xdg-open", "#!/bin/sh\nprintf %s \"$*\" > part && mv part opened\n")
	c := callerOf(t, prepare(t, dir, []string{"PATH=" + dir + "/bin:" + os.Getenv("PATH")}, "studio"))
	c.look()
	path := readFile(t, dir, "opened")
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o600 {
		t.Fatalf("the browser was given %s: %v, %v", path, info, err)
	}
	a := author{TB: t, tab: tab}
	_ = chromedp.Do(tab, chromedp.Navigate("file://"+path)) // the page leaves at once
	a.do(chromedp.WaitVisible(chromedp.CSS("#status")))
	a.reads("#status", "Game running")
	c.quit().wantStatus(0)
	if _, err := os.Stat(path); err == nil {
		t.Error("the file was left")
	}
}
