package cli_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"midwatch/internal/testgame/puppet"
	"midwatch/internal/vision"
)

// counter is a shop that newAuthor takes for a game that is up.
const counter = "start: show buy bag; log state Lobby; log heartbeat\ntap buy: log <- Purchase\ntap bag: log <- Bag\n"

func (a author) open(id string) {
	a.Helper()
	a.await(fmt.Sprintf(`studio.state.game.status == "running" && ($("#cases").value = %q, $("#cases").dispatchEvent(new Event("change")))`, id))
	a.await(fmt.Sprintf(`studio.state.case.id == %q`, id))
}

func (a author) reads(selector, text string) {
	a.Helper()
	a.await(fmt.Sprintf(`$(%q)?.innerText.includes(%q)`, selector, text))
}

func TestSteppingInTheStudioSparesTheDeadlines(t *testing.T) {
	dir := stage{game: counter, size: "1280x720", limits: "find: 1500ms, within: 1500ms, react: 500ms, launch: 10s, case: 3s", cases: `cases:
  - {id: shop, steps: [{tap: buy}, {expect: {rpc: Purchase}}, {tap: bag}, {expect: {rpc: Bag}}]}`}.write(t)
	a := newAuthor(t, dir)
	a.open("shop")
	a.press("Step through")
	a.reads("#trial-status", "Paused ahead of: tap buy")
	a.press("Next step")
	a.reads("#trial-status", "Paused ahead of: tap bag")
	a.reads("#boxes .box.PASS", "bag")
	a.photograph("ahead")
	a.press("tap buy")
	a.await(`$("#trial-seen img")?.naturalWidth == 1280 && $("#trial-seen .box.PASS")`)
	a.photograph("paused")
	time.Sleep(3 * time.Second) // all of limits.case
	a.reads("#trial-status", "Paused ahead of: tap bag")
	a.press("Run the rest")
	a.reads("#trial-status", "PASS")
	a.photograph("passed")

	a.press("Step through")
	a.reads("#trial-status", "Paused")
	a.press("Stop")
	a.reads("#trial-status", "interrupted")
	a.quit()
	wantText(t, midwatch(t, dir, "report").wantStatus(2).stderr.String(), "holds no run")
}

func TestReviewingANightInTheStudio(t *testing.T) {
	dir := stage{game: counter, size: "1280x720", cases: `cases:
  - {id: look, steps: [{see: buy}, {snapshot: shop}, {snapshot: till}]}
  - {id: buy, steps: [{restart: true}, {tap: buy}, {expect: {rpc: Purchase}}, {tap: purse}, {expect: {rpc: Bag}}]}`}.write(t)
	oldLook := vision.RGBA(puppet.Picture("bag"))
	draw.Draw(oldLook, oldLook.Rect, image.NewUniform(color.RGBA{A: 150}), image.Point{}, draw.Over)
	var file strings.Builder
	if err := png.Encode(&file, oldLook); err != nil {
		t.Fatal(err)
	}
	writeFile(t, dir, "images/purse.png", file.String())
	writeFile(t, dir, "script.txt", "start: show buy")
	midwatch(t, dir, "run", "--case", "look").wantStatus(3)
	midwatch(t, dir, "approve").wantStatus(0)
	writeFile(t, dir, "script.txt", counter)
	night := midwatch(t, dir, "run", "--json").result()
	if got := reasons(night); got != "screen_differs target_not_found" {
		t.Fatal(got)
	}

	a := newAuthor(t, dir)
	a.open("buy")
	a.press("Run")
	a.reads("#trial-status", "Target purse was not found")
	a.await(`$("#trial-seen img")?.naturalWidth && $("#trial-seen .box.FAIL")?.innerText.includes("near miss")`)
	a.photograph("missed")

	a.press("Review")
	a.reads("#review-status", "3 of 3")
	a.await(`$(".croppable img")?.offsetWidth > 500 && $(".sought img").offsetWidth == 96 && $$(".miss img").every(picture => picture.complete)`)
	recrop := func(box image.Rectangle) {
		shown := awaited[[3]float64](a, `(box => [box.x, box.y, box.width / 1280])($(".croppable img").getBoundingClientRect())`)
		mouse := func(event input.DispatchMouseEventType, p image.Point) chromedp.Action[chromedp.Void] {
			return chromedp.MouseEvent(event, shown[0]+float64(p.X)*shown[2], shown[1]+float64(p.Y)*shown[2], chromedp.ButtonLeft)
		}
		a.do(mouse("mousePressed", box.Min), mouse("mouseMoved", box.Max), mouse("mouseReleased", box.Max))
		a.photograph("recrop")
		a.press("Save this crop")
	}
	recrop(image.Rect(1000, 200, 1100, 260)) // bare background
	a.await(`!$("#problem").hidden`)
	recrop(puppet.Box("bag"))
	a.reads(".miss h3", "re-cropped")
	a.press("Reject")
	a.reads(".change:last-child h3", "rejected")
	a.await(`$$(".change:last-child img").filter(picture => picture.naturalWidth).length == 2`)
	a.await(`$("#review-items").scrollTop > 0`)
	a.photograph("rejected")
	a.do(chromedp.Click(chromedp.CSS(".change .approve")))
	a.reads("#review-status", "0 of 3")
	a.quit()

	a = newAuthor(t, dir)
	a.press("Review")
	a.reads("#review-status", "0 of 3")
	a.quit()
	next := midwatch(t, dir, "run", "--json").result()
	wantGroups(t, next, "1 [1] []")
	if got := reasons(next); got != "screen_differs anchor_matched" {
		t.Errorf("with one change rejected and the target cropped anew, the run gave %s", got)
	}
}
