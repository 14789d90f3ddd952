package report

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"midwatch/internal/event"
	"midwatch/internal/needs/chromium"
)

// A chromiumTab is a tab of a real Chromium. Any error ends the test.
type chromiumTab struct {
	testing.TB
	ctx context.Context
}

func newChromiumTab(tb testing.TB) chromiumTab {
	tb.Helper()
	tab := chromiumTab{tb, chromium.Tab(tb)}
	tab.do(chromedp.Navigate("about:blank"))
	return tab
}

func (tab chromiumTab) must(_ any, err error) {
	if tab.Helper(); err != nil {
		tab.Fatal(err)
	}
}

func (tab chromiumTab) do(steps ...chromedp.Action[chromedp.Void]) {
	tab.Helper()
	tab.must(nil, chromedp.Do(tab.ctx, steps...))
}

func (tab chromiumTab) look(scheme string, width int64) {
	tab.do(chromedp.EmulateViewport(width, 800))
	tab.must(chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}))
}

// want evaluates an expression, or awaits it, and compares it as text.
func (tab chromiumTab) want(expression, want string) {
	tab.Helper()
	got, err := chromedp.Run(tab.ctx, chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", chromedp.EvalAwaitPromise))
	if err != nil || got != want {
		tab.Errorf("%s\nis %q (%v), want %q", expression, got, err, want)
	}
}

// publish writes the page into dir, moves the folder, and returns the folder's new address.
func publish(tb testing.TB, run event.Run, dir string) string {
	tb.Helper()
	moved := filepath.Join(tb.TempDir(), "moved")
	if err := os.WriteFile(filepath.Join(dir, "report.html"), []byte(pageOf(tb, run, dir)), 0o644); err != nil {
		tb.Fatal(err)
	}
	if err := os.Rename(dir, moved); err != nil {
		tb.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(moved) + "/"}).String()
}

// faintText lists the elements whose text has less contrast than WCAG's 4.5.
const faintText = `(() => {
	const light = c => c.match(/[\d.]+/g).slice(0, 3).map(v => (v /= 255) <= .04045 ? v / 12.92 : ((v + .055) / 1.055) ** 2.4)
		.reduce((sum, v, i) => sum + v * [.2126, .7152, .0722][i], .05);
	const ground = e => (c => c == "rgba(0, 0, 0, 0)" ? ground(e.parentElement) : c)(getComputedStyle(e).backgroundColor);
	return [...document.querySelectorAll("body *")].filter(e => e.textContent && Math.abs(Math.log(light(getComputedStyle(e).color) / light(ground(e)))) < Math.log(4.5)).map(e => e.outerHTML);
})()`

func TestThePageInChromium(t *testing.T) {
	dir := t.TempDir()
	folder, tab := publish(t, oddNight(t, dir), dir), newChromiumTab(t)
	var requests sync.Map
	tab.must(nil, chromedp.Listen(tab.ctx, func(e any) {
		if r, ok := e.(*network.EventRequestWillBeSent); ok {
			requests.Store(r.Request.URL, true)
		}
	}))
	tab.do(chromedp.Navigate(folder + "report.html"))

	// By keyboard: the first stop is the first thing to do, and Tab goes on to a command and a log.
	tab.do(chromedp.KeyEvent("\t"))
	tab.want(`getComputedStyle(document.activeElement).outlineStyle`, "solid")
	tab.do(chromedp.KeyEvent("\r"))
	tab.want(`new Promise(done => setTimeout(() => done(location.hash), 50))`, "#game")
	tab.do(chromedp.KeyEvent("\t\t\t\r"))
	tab.want(`new Promise(done => { const b = document.activeElement; setInterval(() => b.textContent != "Copy" && done(b.tagName), 10) })`, "BUTTON")
	tab.do(chromedp.KeyEvent("\t\r"))
	tab.want(`document.querySelector("#game details[open] pre").innerText.startsWith("</pre></title>")`, "true")

	tab.want(`document.querySelectorAll("details").forEach(d => d.open = true)`, "undefined")
	tab.want(`[document.querySelectorAll("#planted, i").length, document.scripts.length, document.title.includes("<img id=planted")]`, "0,1,true")
	tab.want(`/[\x1b\u202e]/.test(document.documentElement.outerHTML)`, "false")
	tab.want(`[...document.links].filter(a => a.hash && !document.querySelector(a.hash))`, "")
	tab.want(`Promise.all([...document.images].map(async i => { const was = i.loading; i.loading = "eager"; await i.decode(); return was + i.naturalWidth })).then(all => [...new Set(all)])`, "lazy64")
	tab.want(`[...document.querySelectorAll("#evidence figcaption")].filter(c => c.innerText.startsWith("case-")).length`, "2")
	tab.want(`new Set([...document.querySelectorAll(".legend path")].map(p => p.getAttribute("d") + getComputedStyle(p).strokeWidth)).size`, "6")
	for scheme, paper := range map[string]string{"light": "rgb(246, 247, 249)", "dark": "rgb(17, 20, 26)"} {
		for _, width := range []int64{320, 800, 1600} {
			tab.look(scheme, width)
			tab.want(fmt.Sprintf(`/* %d wide */ document.documentElement.scrollWidth - document.documentElement.clientWidth`, width), "0")
		}
		tab.want(`getComputedStyle(document.body).backgroundColor`, paper)
		tab.want(faintText, "")
	}
	count := 0
	for address := range requests.Range {
		if count++; !strings.HasPrefix(fmt.Sprint(address), folder) {
			t.Errorf("a request for %s", address)
		}
	}
	if count != 2 {
		t.Errorf("%d addresses were asked for, want the page and its picture", count)
	}

	tab.must(chromedp.Call(tab.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))
	tab.do(chromedp.Navigate(folder + "report.html"))
	tab.want(`[document.querySelector("button").checkVisibility(), document.querySelector(".copy pre").checkVisibility()]`, "false,true")
}

// BenchmarkOpenPage times a page from navigation until it has been painted.
func BenchmarkOpenPage(b *testing.B) {
	for name, shape := range nightShapes() {
		for _, cycles := range []int{300, 3000} {
			b.Run(fmt.Sprintf("%s/%dx126", name, cycles), func(b *testing.B) {
				folder, tab := publish(b, nightOf(cycles, 126, shape), b.TempDir()), newChromiumTab(b)
				tab.look("light", 1280)
				for b.Loop() {
					tab.do(chromedp.Navigate(folder + "report.html"))
					tab.want(`new Promise(done => requestAnimationFrame(() => setTimeout(() => done(document.readyState))))`, "complete")
				}
			})
		}
	}
}
