package cli_test

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"midwatch/internal/report"
)

const widgetShop = `
no pings:
start: show play bag; tuck bag; label play Go` + "\x1b[2J" + `
tap play: log <- Play; hide play; show buy
tap buy: log <- Buy`

const widgetShopCases = `
targets: {play: {widget: play}, buy: {widget: buy}}
screens:
  title: {see: play}
  shop: {see: buy, from: title, steps: [tap: play]}
cases:
  - {id: buy, at: shop, steps: [tap: buy, expect: {rpc: Buy}]}
`

// listen holds a free port.
func listen(t *testing.T) (net.Listener, int) {
	l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l, l.Addr().(*net.TCPAddr).Port
}

// overPort writes a stage whose game is told of the port.
func overPort(t *testing.T, s stage, port int) string {
	s.backEnd, s.platform = "desktop", fmt.Sprintf("bridge: {port: %d}", port)
	s.needs(t)
	dir := s.write(t)
	writeFile(t, dir, "suite.yaml", strings.Replace(readFile(t, dir, "suite.yaml"), "640x360]", fmt.Sprintf("640x360, --midwatch-bridge=%d]", port), 1))
	return dir
}

func wasMetered(t *testing.T, _ string, r report.Result) {
	if r.Bridge.Calls == 0 || r.Bridge.Seconds <= 0 || r.Bridge.Seconds > r.Seconds || len(r.Frames) == 0 {
		t.Errorf("the bridge's traffic is %+v in %v s, with frames %v", r.Bridge, r.Seconds, r.Frames)
	}
	page := readFile(t, r.Dir, "report.html")
	if wantText(t, page, "round trips to the bridge took"); strings.Contains(page, `"part">bridge<`) {
		t.Error("the page gives the bridge a second share")
	}
}

func TestBridgeBesideADesktop(t *testing.T) {
	t.Parallel()
	free, port := listen(t)
	_ = free.Close()
	play(t, []scenario{{
		name:  "through a folder",
		stage: stage{game: widgetShop, cases: widgetShopCases, backEnd: "desktop", platform: "bridge: true"},
		args:  []string{"--cycles", "2"}, want: "anchor_matched | anchor_matched", then: wasMetered,
	}, {
		name: "tells a frozen game from a still one", status: 1, want: "anchor_missing stalled",
		stage: stage{
			backEnd: "desktop", platform: "bridge: true", limits: "find: 2s, within: 3s, react: 500ms, stall: 1s, launch: 10s",
			game: "no pings:\nstart: show play buy\ntap play: hide play\ntap buy: hide buy; after 100ms; busy 1h",
			cases: `
screens: {title: {see: buy}}
cases:
  - {id: still, at: title, steps: [tap: play, expect: {rpc: Play}]}
  - {id: frozen, at: title, steps: [tap: buy, expect: {rpc: Buy}]}`,
		},
	}, {
		name: "that did not load", status: 3, want: "launch_failed", says: []string{"never answered the bridge", fmt.Sprint("--midwatch-bridge=", port)},
		stage: stage{game: widgetShop, cases: widgetShopCases, backEnd: "desktop", platform: fmt.Sprintf("bridge: {port: %d}", port), limits: "launch: 3s"},
	}})
}

func TestBridgeOverAPort(t *testing.T) {
	t.Parallel()
	stranger, port := listen(t)
	dir := overPort(t, stage{game: widgetShop, cases: widgetShopCases}, port)
	scenario{status: 3, want: "launch_failed", says: []string{"something already listens"}}.judge(t, dir, start(t, dir, "run", "--json"))
	_ = stranger.Close()
	scenario{want: "anchor_matched | anchor_matched", then: wasMetered}.judge(t, dir, start(t, dir, "run", "--json", "--cycles", "2"))
	wantText(t, midwatch(t, dir, "doctor").wantStatus(0).stdout.String(), "2 widgets; a query takes", "the game answers probes")
}

func TestWidgetsCommand(t *testing.T) {
	t.Parallel()
	dir := stage{game: widgetShop, cases: widgetShopCases}.write(t)
	wantText(t, midwatch(t, dir, "widgets").wantStatus(0).stdout.String(), "48,64 96x48", `"Go\x1b[2J"`, "hidden by /Main/LeftHud", "2 of 2 widgets")
	shop := midwatch(t, dir, "widgets", "--at", "shop", "--filter", "BUY", "--json").wantStatus(0).stdout.String()
	if wantText(t, shop, `"/Main/buy"`, `"total": 2`); strings.Contains(shop, "bag") {
		t.Errorf("the filter let bag through:\n%s", shop)
	}
	wantText(t, midwatch(t, dir, "widgets", "--at", "inn").wantStatus(2).stderr.String(), `no screen "inn"`)
	writeFile(t, dir, "script.txt", "no widgets:")
	wantText(t, midwatch(t, dir, "widgets").wantStatus(1).stderr.String(), "tells no widgets")
}
