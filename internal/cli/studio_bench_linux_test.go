package cli_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"midwatch/internal/testgame/torrent"
)

// gauges, in the page, times each new picture, each animation frame, the age of the log's
// last row, and each click from its release until the game's lamp has changed on the canvas.
const gauges = `{
	const screen = $("#screen"), lamp = () => screen.getContext("2d").getImageData(9, 9, 1, 1).data[0];
	let clicked = null, last = performance.now();
	window.gauged = {pictures: [], gaps: [], ages: [], clicks: []};
	screen.addEventListener("pointerup", event => clicked = {at: event.timeStamp, lamp: lamp()});
	screen.addEventListener("painted", () => {
		gauged.pictures.push(performance.now());
		if (clicked && clicked.lamp != lamp()) {
			gauged.clicks.push(performance.now() - clicked.at);
			clicked = null;
		}
	});
	(function frame() {
		gauged.gaps.push(-last + (last = performance.now()));
		const written = $(".log-line:last-child")?.textContent.match(/ at (\d+): <img id=planted src=x> .* &amp; stopped<\/div>$/);
		if (written) gauged.ages.push(Date.now() - written[1]);
		requestAnimationFrame(frame);
	})();
	return true;
}`

// BenchmarkStudio measures the page in Chromium, through the whole program, on a game at
// 1080p on Xvfb. It watches for five seconds, and then records a click every second.
func BenchmarkStudio(b *testing.B) {
	const watching, clicks = 5 * time.Second, 11
	for _, load := range []struct {
		name        string
		rows, lines int
	}{{"part", 128, 0}, {"whole", 1080, 0}, {"flood", 128, 5000}} {
		b.Run(load.name, func(b *testing.B) {
			dir := b.TempDir()
			writeFile(b, dir, "suite.yaml", fmt.Sprintf(`
platforms:
  test: {desktop: {command: ["${MIDWATCH}", %s, -rows=%d, -lines=%d], headless: 1920x1080}}
log: {rpc: '<- (?P<name>\w+)'}
cases: [{id: lamp, steps: [{expect: {rpc: Lamp}}]}]`, torrent.Arg, load.rows, load.lines))
			a := sitDown(b, dir)
			a.do(chromedp.EmulateViewport(1920, 1000))
			a.await(`$("#screen").width == 1920`)
			time.Sleep(2 * time.Second) // Chromium is still starting
			awaited[bool](a, gauges)
			var watched struct{ Pictures, Gaps, Ages []float64 }
			for b.Loop() {
				time.Sleep(watching)
				watched = awaited[struct{ Pictures, Gaps, Ages []float64 }](a, "gauged")
				for range clicks {
					done := awaited[[]float64](a, "gauged.clicks")
					a.click(32, 32)
					time.Sleep(time.Second)
					a.await(fmt.Sprint("gauged.clicks.length > ", len(done)))
				}
			}
			a.photograph(load.name)
			a.await(`!$("#planted")`)
			quantile := func(all []float64, percent int) float64 {
				if len(all) == 0 {
					b.Fatal("nothing was measured")
				}
				return slices.Sorted(slices.Values(all))[(len(all)-1)*percent/100]
			}
			delays, shown := awaited[[]float64](a, "gauged.clicks"), watched.Pictures
			b.ReportMetric(1e3*float64(len(shown)-1)/(quantile(shown, 100)-shown[0]), "frames/s")
			b.ReportMetric(quantile(delays, 50), "click-ms-p50")
			b.ReportMetric(quantile(delays, 100), "click-ms-max")
			b.ReportMetric(quantile(watched.Gaps, 100), "page-pause-ms-max")
			if load.lines > 0 {
				b.ReportMetric(quantile(watched.Ages, 95), "log-age-ms-p95")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
