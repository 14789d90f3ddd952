package cli_test

import (
	"bytes"
	"flag"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"midwatch/internal/needs"
)

var drawTutorial = flag.Bool("update", false, "write the tutorial's pictures in docs/ afresh")

// illustrate writes a picture of the page for the tutorial, if that is asked for.
func (a author) illustrate(name string) {
	a.Helper()
	if !*drawTutorial {
		return
	}
	a.do(chromedp.MouseEvent("mouseMoved", 1, 1), chromedp.Sleep(300*time.Millisecond))
	shot, err := chromedp.Run(a.tab, chromedp.CaptureScreenshot())
	a.must(nil, err)
	picture, err := png.Decode(bytes.NewReader(shot))
	a.must(nil, err)
	var small bytes.Buffer
	a.must(nil, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&small, fewColours(picture)))
	a.must(nil, os.WriteFile("../../docs/tutorial-"+name+".png", small.Bytes(), 0o644))
}

// The tutorial's path, on a game that the project did not write.
func TestTheTutorialOnOpenTTD(t *testing.T) {
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/games")
	needs.Program(t, "openttd", "openttd")
	needs.Program(t, "Xvfb", "xvfb")
	needs.Program(t, "tesseract", "tesseract-ocr")
	const command = "init my-suite -- openttd -v sdl -s null -m null -d console=4,desync=1"
	tutorial := readFile(t, "../../docs", "tutorial.md")
	wantText(t, tutorial, "midwatch "+command)
	root := t.TempDir()
	midwatch(t, root, strings.Fields(command)...).wantStatus(0)

	dir := filepath.Join(root, "my-suite")
	a := sitDown(t, dir)
	a.do(chromedp.EmulateViewport(1280, 800))
	// shows waits until a pixel of the game is of a button's colour, as a person would, and then a little.
	shows := func(pixel, colour string) {
		t.Helper()
		a.await(`(([r, g, b]) => ` + colour + `)($("#screen").getContext("2d").getImageData(` + pixel + `, 1, 1).data)`)
		a.do(chromedp.Sleep(700 * time.Millisecond))
	}
	const orange, green = "r > 240 && g > 150 && b < 80", "r < 110 && g > 140 && b < 80"
	shows("170, 151", orange)
	a.illustrate("start")
	a.click(239, 151)
	shows("110, 364", green)
	a.click(320, 364)
	a.await(`$("#steps > li:last-child > .offer")?.innerText.includes("game_start")`)
	shows("6, 11", "r > 150 && b < 80")
	a.illustrate("offer")
	a.accept("game_start")
	a.click(10, 11)
	a.accept("CmdPause")
	a.verbs("tap tap expect tap expect")
	a.do(chromedp.SendKeys(chromedp.CSS("#title"), "A new game can be paused"))
	a.press("Run")
	a.await(`$("#next").innerText.startsWith("The case passed")`)
	a.illustrate("passed")
	a.quit()

	saved := readFile(t, dir, "suite.yaml")
	wantText(t, saved, "id: a-new-game-can-be-paused", "tap: new-game", "tap: generate", "tap: cmd-pause")
	if r := midwatch(t, dir, "run", "--cycles", "3", "--json").wantStatus(0).result(); strings.Count(reasons(r), "anchor_matched") != 6 {
		t.Errorf("the run gave %s", reasons(r))
	}
}

// fewColours keeps a picture's commonest colours, which makes its file a third of the size.
func fewColours(picture image.Image) *image.Paletted {
	counts, exact, box := map[color.RGBA]int{}, map[color.RGBA]color.Color{}, picture.Bounds()
	for i := range box.Dx() * box.Dy() {
		c := color.RGBAModel.Convert(picture.At(i%box.Dx(), i/box.Dx())).(color.RGBA)
		shade := color.RGBA{R: c.R >> 4, G: c.G >> 4, B: c.B >> 4}
		if c.R > 230 && c.G > 230 && c.B > 230 { // the page's whites are close, and differ
			shade.A = c.R >> 2
		}
		if counts[shade]++; bits.OnesCount(uint(counts[shade])) == 1 {
			exact[shade] = c
		}
	}
	shades := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int { return counts[b] - counts[a] })
	small := image.NewPaletted(box, nil)
	for _, shade := range shades[:min(len(shades), 256)] {
		small.Palette = append(small.Palette, exact[shade])
	}
	draw.Draw(small, box, picture, box.Min, draw.Src)
	return small
}
