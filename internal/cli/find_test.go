package cli_test

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"path/filepath"
	"testing"

	"midwatch/internal/testgame/puppet"
	"midwatch/internal/vision"
)

func TestFindDrawsWhatItFound(t *testing.T) {
	dir, shot, box := stage{}.write(t), image.NewRGBA(image.Rect(0, 0, 640, 360)), puppet.Box("buy")
	draw.Draw(shot, shot.Rect, image.Black, image.Point{}, draw.Src)
	draw.Draw(shot, box, puppet.Picture("buy"), image.Point{}, draw.Src)
	var file bytes.Buffer
	if err := png.Encode(&file, shot); err != nil {
		t.Fatal(err)
	}
	writeFile(t, dir, "shot.png", file.String())
	midwatch(t, dir, "find", "images/buy.png", "shot.png", "--out", "shot.png").wantStatus(2)
	midwatch(t, dir, "find", "images/buy.png", "shot.png", "--out", "marked.png").wantStatus(0)
	marked, err := vision.Load(filepath.Join(dir, "marked.png"))
	if err != nil {
		t.Fatal(err)
	}
	if r, g, _, _ := marked.At(box.Min.X-2, box.Min.Y).RGBA(); g <= r {
		t.Error("the match has no green border")
	}
}

func TestOnlyTextAsksForTesseract(t *testing.T) {
	const cases = "cases: [{id: a, steps: [{tap: buy}]}]\n"
	startWith(t, stage{cases: cases}.write(t), []string{"PATH="}, "check").wait().wantStatus(0)
	dir := stage{cases: cases + "targets: {buy: {text: Buy}}"}.write(t)
	for _, command := range []string{"check", "run"} {
		wantText(t, startWith(t, dir, []string{"PATH="}, command).wait().wantStatus(2).stderr.String(), "tesseract-ocr")
	}
}
