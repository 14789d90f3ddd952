package cli_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"midwatch/internal/needs/chromium"
)

// An author works in the studio's page with a mouse and a keyboard. Any error ends the test.
type author struct {
	testing.TB
	tab context.Context
	// quit ends the studio as Ctrl-C does.
	quit func()
}

// newAuthor opens the studio on the suite in dir, on a laptop's screen, and waits for the game's picture.
func newAuthor(t *testing.T, dir string) author {
	t.Helper()
	a := sitDown(t, dir)
	a.await(`$("#status").innerText == "Game running" && $("#screen").width == 1280 && $("#log").innerText.includes("heartbeat")`)
	return a
}

// sitDown opens the studio's page, and waits for nothing in it.
func sitDown(t testing.TB, dir string) author {
	t.Helper()
	a := author{TB: t, tab: chromium.Tab(t)}
	c := prepare(t, dir, nil, "studio", "--no-open")
	c.cmd.Stdout = nil
	out, err := c.cmd.StdoutPipe()
	a.must(nil, err)
	c.cmd.Cancel = func() error { return c.cmd.Process.Signal(os.Interrupt) }
	c.cmd.WaitDelay = 20 * time.Second
	a.must(nil, c.cmd.Start())
	a.quit = func() { _ = c.cmd.Cancel(); c.wait() } // It may have ended already.
	t.Cleanup(a.quit)
	line, err := bufio.NewReader(out).ReadString('\n')
	if errors.Is(err, io.EOF) {
		t.Fatal("the studio printed no address: ", c.wait().stderr.String())
	}
	a.do(chromedp.EmulateViewport(1366, 650), chromedp.Navigate(regexp.MustCompile(`http://\S+`).FindString(line)))
	return a
}

func (a author) must(_ any, err error) {
	if a.Helper(); err != nil {
		a.Fatal(err)
	}
}

func (a author) do(steps ...chromedp.Action[chromedp.Void]) {
	a.Helper()
	a.must(nil, chromedp.Do(a.tab, steps...))
}

// awaited waits until an expression is truthy, and gives its value. $ and $$ select elements.
func awaited[T any](a author, expression string) T {
	a.Helper()
	value, err := chromedp.Run(a.tab, chromedp.Poll[T](
		`(($, $$) => `+expression+`)(s => document.querySelector(s), s => [...document.querySelectorAll(s)])`,
		chromedp.WithPollingInterval(50*time.Millisecond), chromedp.WithPollingTimeout(30*time.Second)))
	if err != nil {
		a.photograph("failure")
		text, _ := chromedp.Run(a.tab, chromedp.Evaluate[string]("document.body.innerText"))
		a.Fatalf("%s: %v\nThe page says:\n%s", expression, err, text)
	}
	return value
}

func (a author) await(condition string) {
	a.Helper()
	awaited[bool](a, "Boolean("+condition+")")
}

// photograph keeps a picture of the page, for go test -artifacts.
func (a author) photograph(name string) {
	a.Helper()
	picture, err := chromedp.Run(a.tab, chromedp.CaptureScreenshot())
	a.must(nil, err)
	writeFile(a, a.ArtifactDir(), name+".png", string(picture))
}

// press clicks the last visible button with a label, once it is enabled.
func (a author) press(label string) {
	a.Helper()
	at := awaited[[2]float64](a, fmt.Sprintf(`{
		const button = $$("button").findLast(b => b.textContent == %q && b.checkVisibility() && !b.disabled);
		button?.scrollIntoView({block: "nearest"});
		const box = button?.getBoundingClientRect();
		return box && [box.x + box.width / 2, box.y + box.height / 2];
	}`, label))
	a.do(chromedp.MouseClickXY(at[0], at[1]))
}

// place is where a pixel of the game is shown, on a dialog's picture or else on the live screen.
func (a author) place(x, y int) (left, top float64) {
	a.Helper()
	at := awaited[[2]float64](a, fmt.Sprintf(`{
		const canvas = $("dialog[open] canvas") ?? $("#screen"), box = canvas.getBoundingClientRect();
		return [box.x + %d.5 * box.width / canvas.width, box.y + %d.5 * box.height / canvas.height];
	}`, x, y))
	return at[0], at[1]
}

// drag stamps its events as a mouse's driver does, so that a slow host makes no long press of a click.
func (a author) drag(x, y, toX, toY int, lasts time.Duration) {
	a.Helper()
	left, top := a.place(x, y)
	right, bottom := a.place(toX, toY)
	now := time.Now()
	ago := func(d time.Duration) chromedp.MouseOption {
		return func(p *input.DispatchMouseEventParams) {
			p.Button, p.ClickCount, p.Timestamp = "left", 1, input.TimeSinceEpoch(float64(now.Add(-d).UnixMilli())/1000)
		}
	}
	a.do(chromedp.MouseEvent("mousePressed", left, top, ago(lasts)),
		chromedp.MouseEvent("mouseMoved", right, bottom, ago(0)), chromedp.MouseEvent("mouseReleased", right, bottom, ago(0)))
}

func (a author) click(x, y int) { a.Helper(); a.drag(x, y, x, y, 0) }

// accept takes the first offer of the last step, once that is the anchor.
func (a author) accept(anchor string) {
	a.Helper()
	a.await(fmt.Sprintf(`$("#steps > li:last-child > .offer code")?.innerText.includes(%q)`, anchor))
	a.photograph("offer-" + anchor)
	a.press("Expect this")
	a.await(`$("#steps > li:last-child.expect")`)
}

// verbs waits for the case to have these steps.
func (a author) verbs(want string) {
	a.Helper()
	a.await(fmt.Sprintf(`$$("#steps b").map(b => b.innerText).join(" ") == %q && $("#busy").hidden`, want))
}

// bareDemo is the demo's game with one case and no screen or picture, as a new user has it.
func bareDemo(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, dir, "suite.yaml", `# Ours.
platforms:
  bridge: {bridge: {command: ["${MIDWATCH}", demo, game]}}
log: {rpc: '<- (?P<name>\w+)', state: 'state \w+ -> (?P<name>\w+)'}
cases:
  - {id: launch, steps: [{expect: {rpc: Login, since: launch}}]}
`)
	return dir
}

func TestACaseRecordedByClicksAlonePasses(t *testing.T) {
	dir := bareDemo(t)
	a := newAuthor(t, dir)
	a.photograph("start")
	a.click(1148, 660)
	a.accept("SelectHero")
	a.click(250, 514)
	a.accept("ListMail")
	a.click(640, 497)
	a.accept("ClaimMail")
	a.verbs("tap expect tap expect tap expect")
	a.await(`$$("#steps img").every(picture => picture.naturalWidth)`)
	a.press("Save")
	a.await(`$("#saved").innerText == "Saved"`)
	a.await(`document.documentElement.scrollHeight <= innerHeight && document.documentElement.scrollWidth <= innerWidth`)
	a.photograph("saved")
	a.press("Run")
	a.await(`$("#trial").innerText.includes("PASS") && $("#next").innerText.startsWith("The case passed")`)
	a.photograph("passed")
	a.quit()

	if r := midwatch(t, dir, "run", "--json").wantStatus(0).result(); strings.Count(reasons(r), "anchor_matched") != 2 {
		t.Errorf("the run gave %s", reasons(r))
	}
}

func TestEveryGestureAndMarkInTheStudio(t *testing.T) {
	dir := bareDemo(t)
	a := newAuthor(t, dir)
	a.click(360, 514)
	a.verbs("tap")
	a.press("Adjust")
	a.await(`$("dialog[open] .box")`)
	a.drag(330, 484, 390, 544, 0)
	a.do(chromedp.Focus(chromedp.CSS("dialog input")), chromedp.KeyEvent(kb.End+"-quill"))
	a.photograph("adjust")
	a.press("Apply")
	a.await(`!$("dialog") && $("#steps code").innerText.includes("-quill") && Math.abs($("#steps img").naturalWidth - 61) < 4`)

	a.do(chromedp.Focus(chromedp.CSS("#screen")), chromedp.KeyEvent("Wren\r"))
	a.verbs("tap type")
	a.await(`!document.activeElement.blur()`) // as before the first click
	a.do(chromedp.KeyEvent("\r"))
	a.verbs("tap type key")
	a.do(chromedp.SendKeys(chromedp.CSS("#log input"), "rename"))
	at := awaited[[2]float64](a, `{
		const box = $$(".log-line").find(line => /<- Rename.*Wren/.test(line.innerText))?.getBoundingClientRect();
		return box && [box.x + 50, box.y + box.height / 2];
	}`)
	a.do(chromedp.MouseClickXY(at[0], at[1]))
	a.photograph("pick")
	a.press("Expect it")
	a.verbs("tap type key expect")
	a.press("Make secret")
	a.press("Apply")
	a.await(`!$("dialog") && $("#steps").innerText.includes("${PASSWORD}")`)

	a.drag(640, 60, 640, 60, time.Second)
	left, top := a.place(640, 60)
	a.do(chromedp.MouseEvent("mouseWheel", left, top, func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = 1, 200 }))
	a.drag(640, 60, 840, 60, time.Second/4)
	a.verbs("tap type key expect hold scroll swipe")
	a.photograph("gestures")
	a.press("Remove")
	a.verbs("tap type key expect hold scroll")

	a.click(250, 514)
	a.accept("ListMail")
	a.press("Mark screen")
	a.do(chromedp.SendKeys(chromedp.CSS("dialog input"), "letters"))
	a.press("Mark this screen")
	a.await(`!$("dialog")`)
	a.press("Mark popup")
	a.press("Mark this popup")
	a.await(`$("dialog [role=alert]:not([hidden])")?.innerText`) // It needs a box.
	a.drag(540, 466, 740, 528, 0)
	a.photograph("popup")
	a.press("Mark this popup")
	a.await(`!$("dialog")`)

	const title = "<img src=x> stays text"
	a.do(chromedp.SendKeys(chromedp.CSS("#title"), title))
	a.press("New case")
	a.press("Save it first")
	a.verbs("")
	a.await(fmt.Sprintf(`$("#cases").textContent.includes(%q)`, title))
	a.quit()
	wantText(t, readFile(t, dir, "suite.yaml"), "# Ours.", "letters:", "popups:", "secrets: [PASSWORD]")
	midwatch(t, dir, "check", "--set", "PASSWORD=Wren").wantStatus(0)
}
