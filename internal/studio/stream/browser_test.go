package stream

import (
	"context"
	"fmt"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"midwatch/internal/event"
	"midwatch/internal/needs/chromium"
)

// bare is a page with the two streams and nothing else, not even a policy against scripts.
const bare = `<!doctype html><meta charset="utf-8"><body style="margin: 0">
<div id="log" style="height: 300px"></div><canvas></canvas>
<script src="/web/screen.js"></script><script src="/web/log.js"></script>
<script>
const sizes = [], picks = [], $ = s => document.querySelector(s);
const rows = () => [...document.querySelectorAll(".log-line")].map(row => row.textContent);
const pixel = (x, y) => $("canvas").getContext("2d").getImageData(x, y, 1, 1).data.join();
mountScreen($("canvas"), "/screen", (w, h) => sizes.push(w + "x" + h));
mountLog($("#log"), "/log", text => picks.push(text));
</script>`

type tab struct {
	testing.TB
	ctx context.Context
}

func openTab(tb testing.TB, screen *Screen, log *Log) tab {
	mux := http.NewServeMux()
	mux.Handle("/screen", screen)
	mux.Handle("/log", log)
	mux.Handle("/web/", http.StripPrefix("/web", http.FileServer(http.Dir("../web"))))
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, bare) })
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	page := tab{tb, chromium.Tab(tb)}
	page.do(chromedp.Navigate(server.URL))
	return page
}

func (page tab) do(steps ...chromedp.Action[chromedp.Void]) {
	page.Helper()
	if err := chromedp.Do(page.ctx, steps...); err != nil {
		page.Fatal(err)
	}
}

func (page tab) until(expression string) {
	page.Helper()
	if _, err := chromedp.Run(page.ctx, chromedp.Poll[bool]("!!("+expression+")")); err != nil {
		page.Fatalf("%s: %v", expression, err)
	}
}

func TestBothStreamsInChromium(t *testing.T) {
	screen, log := new(Screen), new(Log)
	page := openTab(t, screen, log)

	frame := image.NewRGBA(image.Rect(0, 0, 333, 201))
	paint(frame, frame.Rect, 10)
	screen.Show(frame)
	page.until(`pixel(332, 200) == "10,245,5,255"`)
	for shade := range uint8(3) {
		paint(frame, image.Rect(130, 70, 131, 71), shade)
		screen.Show(frame)
		page.until(fmt.Sprintf(`pixel(130, 70).startsWith("%d,") && pixel(131, 70) == "10,245,5,255"`, shade))
	}
	screen.Show(image.NewRGBA(image.Rect(0, 0, 201, 333)))
	page.until(`sizes.join() == "333x201,201x333"`)

	added := 0
	add := func(n int) {
		for range n {
			added++
			log.Add(event.Line{Shown: fmt.Sprintf("Line %d.", added)})
		}
	}
	const markup = `</div><img id=planted src=x onerror=picks.push(1)> &amp;  日本語`
	add(30_000)
	log.Add(event.Line{Shown: markup})
	page.until("rows().at(-1) == `" + markup + "` && rows().length < 20 && !$('#planted')")

	page.do(chromedp.MouseClickXY(50, 290))
	page.until("picks.join() == `" + markup + "`")
	add(5)
	page.do(chromedp.KeyEvent(kb.ArrowUp + kb.Enter))
	page.until("picks[1] == 'Line 30000.' && rows().at(-1) == `" + markup + "`")
	page.do(chromedp.Click(".log-follow"))
	page.until(`rows().at(-1) == "Line 30005."`)

	page.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseWheel, 50, 200, func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = -1, -2000 }))
	page.until(`rows().includes("Line 29900.") && $(".log-follow").style.visibility == "visible"`)
	add(5)
	page.until(`($(".log-list").scrollTop = 1e9, rows().at(-1) == "Line 30010.")`)

	page.do(chromedp.SendKeys("input", "lINE 29999"))
	page.until(`rows().join() == "Line 29999."`)
	log.Add(event.Line{Shown: "line 29999 again"})
	add(1)
	page.until(`rows().join() == "Line 29999.,line 29999 again"`)
}
