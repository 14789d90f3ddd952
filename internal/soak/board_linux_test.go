package soak

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"midwatch/internal/demo/fault"
	"midwatch/internal/device"
	"midwatch/internal/suite"
)

// The board is a game that costs next to nothing to draw: two pages of buttons,
// each of which makes one call. The last on the first page turns it.
const (
	buttons = 26
	perPage = buttons / 2
	popup   = buttons // the known popup's picture comes after the buttons'
	cell    = 16
)

type board struct{ pictures []*image.RGBA }

func newBoard() board {
	var b board
	dice := rand.New(rand.NewPCG(1, 1))
	for i := range popup + 1 {
		picture := image.NewRGBA(image.Rect(0, 0, 8*cell, 4*cell).Add(image.Pt(200+i%perPage%5*320, 250+i%perPage/5*250)))
		for n := range 32 {
			shade := color.RGBA{uint8(dice.IntN(256)), uint8(dice.IntN(256)), uint8(dice.IntN(256)), 255}
			fill(picture, image.Rect(0, 0, cell, cell).Add(picture.Rect.Min).Add(image.Pt(n%8, n/8).Mul(cell)), shade)
		}
		b.pictures = append(b.pictures, picture)
	}
	return b
}

func fill(picture *image.RGBA, box image.Rectangle, c color.RGBA) {
	draw.Draw(picture, box, image.NewUniform(c), image.Point{}, draw.Src)
}

func callOf(button int) string { return fmt.Sprintf("Call%d", button) }

func sites() (all []fault.Site) {
	for i := range buttons {
		all = append(all, fault.Site{Call: callOf(i), Retap: true})
	}
	return all
}

func (b board) bytes() (n int) {
	for _, p := range b.pictures {
		n += len(p.Pix)
	}
	return n
}

// draw paints a whole frame, in which a marker moves with the tick.
func (b board) draw(frame *image.RGBA, g *life, tick int) {
	device.Resize(frame, image.Pt(1920, 1080))
	if g.black {
		fill(frame, frame.Rect, color.RGBA{A: 255})
		return
	}
	fill(frame, frame.Rect, color.RGBA{40, 50, uint8(90 + 60*g.page), 255})
	fill(frame, image.Rect(0, 40, 120, 160).Add(image.Pt(tick%1800, 0)), color.RGBA{220, 220, 220, 255})
	shown := b.pictures[g.page*perPage:][:perPage]
	if g.cover != fault.None {
		fill(frame, image.Rect(160, 200, 1760, 900), color.RGBA{110, 60, 60, 255})
		if shown = nil; g.cover == fault.KnownPopup {
			shown = b.pictures[popup:]
		}
	}
	for _, p := range shown {
		draw.Draw(frame, p.Rect, p, p.Rect.Min, draw.Src)
	}
}

// suite writes and loads a suite with a case for each button, and the demo's limits.
func (b board) suite(t *testing.T) *suite.Suite {
	text := fmt.Sprintf(`
screen: 1920x1080
platforms: {board: {bridge: {command: [board]}}}
log: {rpc: '<- (?P<name>\w+)', fatal: [^FATAL]}
limits: {find: 3s, within: 3s, react: 500ms, stall: 2s, launch: 20s, case: 30s, cycle: 5m}
popups: [{see: b%d, steps: [{tap: b%[1]d}]}]
screens:
  page0: {see: b0}
  page1: {see: b%d, from: page0, steps: [{tap: b%d}, {expect: {rpc: %s}}], leave: [{key: back}]}
cases:
`, popup, perPage, perPage-1, callOf(perPage-1))
	for i := range buttons {
		more := ""
		if i == buttons-1 {
			more = ", {snapshot: end}"
		}
		text += fmt.Sprintf("  - {id: c%d, at: page%d, steps: [{tap: b%[1]d}, {expect: {rpc: %[3]s}}%s]}\n", i, i/perPage, callOf(i), more)
	}
	// Regions spare the night its dearest work: searching a whole frame for what is not there.
	text += "targets:\n"
	for i, p := range b.pictures {
		r := p.Rect.Inset(-cell)
		text += fmt.Sprintf("  b%d: {image: images/b%[1]d.png, region: [%d, %d, %d, %d]}\n", i, r.Min.X, r.Min.Y, r.Dx(), r.Dy())
	}
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "suite.yaml"), []byte(text), 0o666))
	check(t, os.Mkdir(filepath.Join(dir, "images"), 0o750))
	for i, p := range b.pictures {
		var file bytes.Buffer
		check(t, png.Encode(&file, p))
		check(t, os.WriteFile(filepath.Join(dir, "images", fmt.Sprintf("b%d.png", i)), file.Bytes(), 0o666))
	}
	s, err := suite.Load(dir, suite.Options{})
	check(t, err)
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
