package cli_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"midwatch/internal/studio"
)

// A caller works in the studio through its HTTP interface.
type caller struct {
	*testing.T
	address *url.URL
	quit    func() *call
}

func newCaller(t *testing.T, dir string, args ...string) caller {
	t.Helper()
	return callerOf(t, prepare(t, dir, nil, append([]string{"studio", "--no-open"}, args...)...))
}

func callerOf(t *testing.T, c *call) caller {
	t.Helper()
	c.cmd.Stdout = nil
	out, err := c.cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	c.cmd.Cancel = func() error { return c.cmd.Process.Signal(os.Interrupt) }
	c.cmd.WaitDelay = 20 * time.Second
	if err := c.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	quit := func() *call { _ = c.cmd.Cancel(); return c.wait() } // It may have ended already.
	t.Cleanup(func() { quit() })
	line, _ := bufio.NewReader(out).ReadString('\n')
	address, err := url.Parse(regexp.MustCompile(`http://127\.0\.0\.1:\d+/\?token=\w{26}`).FindString(line))
	if err != nil || address.Host == "" {
		t.Fatalf("the studio printed %q and %s", line, quit().stderr.String())
	}
	return caller{t, address, quit}
}

func (c caller) url(path string) string {
	return "http://" + c.address.Host + path + "?" + c.address.RawQuery
}

// request takes headers as names and values in turn.
func (c caller) request(method, address, body string, headers ...string) (int, string) {
	c.Helper()
	r, err := http.NewRequestWithContext(c.Context(), method, address, strings.NewReader(body))
	if err != nil {
		c.Fatal(err)
	}
	for pair := range slices.Chunk(headers, 2) {
		if r.Header.Set(pair[0], pair[1]); pair[0] == "Host" {
			r.Host = pair[1]
		}
	}
	answer, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		c.Fatal(err)
	}
	defer answer.Body.Close()
	text, _ := io.ReadAll(answer.Body)
	return answer.StatusCode, string(text)
}

func (c caller) do(name, body string) {
	c.Helper()
	if status, text := c.request("POST", c.url("/do/"+name), body); status != http.StatusNoContent {
		c.Fatalf("%s %s: %d %s", name, body, status, text)
	}
}

func (c caller) refuses(name, body, want string) {
	c.Helper()
	if status, text := c.request("POST", c.url("/do/"+name), body); status/100 != 4 || !strings.Contains(text, want) {
		c.Errorf("%s %.80s: %d %s, want a refusal with %q", name, body, status, text, want)
	}
}

func (c caller) await(holds func(studio.State) bool) (state studio.State) {
	c.Helper()
	ctx, cancel := context.WithTimeout(c.Context(), 30*time.Second)
	defer cancel()
	conn, _, err := websocket.Dial(ctx, c.url("/state"), nil)
	if err != nil {
		c.Fatal(err)
	}
	defer func() { _ = conn.CloseNow() }()
	for {
		if err := wsjson.Read(ctx, conn, &state); err != nil {
			last, _ := json.Marshal(state)
			c.Fatalf("%v, with the state %s", err, last)
		}
		if holds(state) {
			return state
		}
	}
}

// look waits as a person would, for the game to run and its screen to settle.
func (c caller) look() {
	c.Helper()
	c.await(func(s studio.State) bool { return s.Game.Status == studio.Running && !s.Busy })
	time.Sleep(time.Second)
}

// tap records a tap, and accepts its first offer once that is the anchor.
func (c caller) tap(x, y int, anchor string) {
	c.Helper()
	c.look()
	c.do("tap", fmt.Sprintf(`{"x": %d, "y": %d}`, x, y))
	state := c.await(func(s studio.State) bool {
		steps := s.Case.Steps
		return len(steps) > 0 && len(steps[len(steps)-1].Offers) > 0 && strings.Contains(steps[len(steps)-1].Offers[0].Text, anchor)
	})
	last := len(state.Case.Steps) - 1
	c.do("accept", fmt.Sprintf(`{"step": %d, "key": %q}`, last, state.Case.Steps[last].Offers[0].Key))
}

func TestTheStudioAnswersOnlyItsOwnPage(t *testing.T) {
	c := newCaller(t, bareDemo(t))
	host, port := c.address.Host, c.address.Port()
	for _, path := range []string{"/", "/state", "/screen", "/log", "/picture/frame/1", "/do/save", "/nothing"} {
		for _, try := range []struct {
			address string
			headers []string
			want    int
		}{
			{"http://" + host + path, nil, 401},
			{"http://" + host + path + "?token=", nil, 401},
			{c.url(path) + "A", nil, 401},
			{c.url(path), []string{"Host", "other.invalid:" + port}, 403},
			{c.url(path), []string{"Host", "127.0.0.1"}, 403},
			{c.url(path), []string{"Origin", "http://other.invalid"}, 403},
			{c.url(path), []string{"Origin", "http://127.0.0.1"}, 403},
			{c.url(path), []string{"Origin", "null"}, 403},
		} {
			for _, method := range []string{"GET", "POST"} {
				if status, _ := c.request(method, try.address, "{}", try.headers...); status != try.want {
					t.Errorf("%s %s %v: %d, want %d", method, try.address, try.headers, status, try.want)
				}
			}
		}
	}
	for _, own := range []string{host, "localhost:" + port} {
		if status, _ := c.request("GET", c.url("/"), "", "Host", own, "Origin", "http://"+own); status != 200 {
			t.Errorf("the page at %s: %d", own, status)
		}
	}
	for _, path := range []string{"/suite.yaml", "/picture/../suite.yaml", "/picture/frame/..%2f..%2fsuite.yaml", "/picture/review/x/..%2fsuite.yaml/new", "/do/save"} {
		if status, text := c.request("GET", c.url(path), ""); status == 200 || strings.Contains(text, "platforms") {
			t.Errorf("GET %s: %d %s", path, status, text)
		}
	}
	c.look()
	c.refuses("tap", `{"x": "left"}`, "cannot be read")
	c.refuses("type", `{"text": "`+strings.Repeat("a", 1<<20)+`"}`, "cannot be read")
	c.refuses("tap", `{"x": 1280, "y": 0}`, "outside")
	c.refuses("key", `{"key": "ctrl+ctrl"}`, "cannot be pressed")
	c.refuses("scroll", `{"by": {"y": 1000000}}`, "notches")
	c.refuses("accept", `{"step": -1}`, "no such step")
	c.refuses("adjust", `{"step": 0}`, "no such step")
	c.refuses("mark-screen", `{"box": {"x": 5000, "y": 0, "w": 9, "h": 9}}`, "inside the picture")
	c.quit().wantStatus(0)
}

func TestCasesRecordedMidGameRunFromAColdStart(t *testing.T) {
	dir := bareDemo(t)
	c := newCaller(t, dir)
	// The screen that this case adds is thrown away with it, but the way through it is still needed.
	c.tap(1148, 660, "SelectHero")
	c.do("new-case", "{}")
	c.tap(250, 514, "ListMail")
	c.do("name-case", `{"id": "open"}`)
	c.do("save", "{}")
	c.do("new-case", "{}")
	c.tap(640, 497, "ClaimMail")
	c.do("name-case", `{"id": "claim"}`)

	edited := readFile(t, dir, "suite.yaml") + "# From an editor.\n"
	writeFile(t, dir, "suite.yaml", edited)
	c.refuses("save", "{}", "changed outside")
	c.await(func(s studio.State) bool { return s.Conflict && !s.Case.Saved })
	if readFile(t, dir, "suite.yaml") != edited {
		t.Error("the editor's change was overwritten")
	}
	c.do("reload", "{}")
	c.do("save", "{}")

	// After a relaunch, an input would not follow on from the case's last.
	c.do("relaunch", "{}")
	c.await(func(s studio.State) bool { return !s.Recording && len(s.Case.Steps) == 2 })
	c.quit().wantStatus(0)
	text := readFile(t, dir, "suite.yaml")
	for _, want := range []string{"# From an editor.", "tap: claim-mail", "at: after-list-mail"} {
		if !strings.Contains(text, want) {
			t.Errorf("the suite lacks %q:\n%s", want, text)
		}
	}
	for want, args := range map[int][]string{1: {"run", "--json", "--case", "claim"}, 2: {"run", "--json", "--case", "open", "--case", "claim"}} {
		if r := midwatch(t, dir, args...).wantStatus(0).result(); strings.Count(reasons(r), "anchor_matched") != want {
			t.Errorf("%v gave %s", args, reasons(r))
		}
	}
}

func TestStartingACaseOverInTheStudio(t *testing.T) {
	c := newCaller(t, bareDemo(t))
	c.tap(1148, 660, "SelectHero")
	c.do("remove-step", `{"step": 0}`)
	c.do("relaunch", "{}")
	// This input is again the first of its launch, and must not be offered the other's lines.
	c.tap(250, 514, "ListMail")
	state := c.await(func(s studio.State) bool { return len(s.Case.Steps) == 2 })
	if !slices.Equal(state.Screens, []string{"start"}) || state.Case.At != "start" {
		t.Errorf("the case is at %q, among the screens %q", state.Case.At, state.Screens)
	}
}
