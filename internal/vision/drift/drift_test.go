package drift_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"midwatch/internal/vision"
	"midwatch/internal/vision/drift"
)

var (
	panel = image.Rect(60, 220, 420, 330)
	icon  = image.Rect(80, 240, 112, 272)
	slate = color.RGBA{40, 44, 60, 255}
)

func fill(img *image.RGBA, r image.Rectangle, c color.RGBA) {
	draw.Draw(img, r, image.NewUniform(c), image.Point{}, draw.Src)
}

func texture(img *image.RGBA, r image.Rectangle, seed uint64) {
	dice := rand.New(rand.NewPCG(seed, 1))
	for y := r.Min.Y; y < r.Max.Y; y += 8 {
		for x := r.Min.X; x < r.Max.X; x += 8 {
			fill(img, image.Rect(x, y, x+8, y+8).Intersect(r), color.RGBA{uint8(dice.IntN(256)), uint8(60 + dice.IntN(196)), uint8(dice.IntN(256)), 255})
		}
	}
}

// A weather is what goes on around a panel of icons.
type weather struct{ clouds, sparks, caret, jpeg bool }

// screen draws one moment, and lets damage spoil it before it is compressed.
func (w weather) screen(moment uint64, damage func(*image.RGBA)) *image.RGBA {
	img, dice := image.NewRGBA(image.Rect(0, 0, 640, 360)), rand.New(rand.NewPCG(moment, 2))
	somewhere := func(w, h int) image.Rectangle {
		return image.Rect(0, 0, w, h).Add(image.Pt(dice.IntN(640), dice.IntN(360)))
	}
	for y := range 360 {
		fill(img, image.Rect(0, y, 640, y+1), color.RGBA{uint8(60 + y/4), uint8(120 + y/5), 220, 255})
	}
	for i := 0; w.clouds && i < 8; i++ {
		fill(img, somewhere(70, 24), color.RGBA{240, 240, 250, 255})
	}
	fill(img, panel, slate)
	for i := range 5 {
		texture(img, icon.Add(image.Pt(64*i, 0)), uint64(i))
	}
	if w.caret && moment%2 == 0 {
		fill(img, image.Rect(100, 290, 102, 316), color.RGBA{255, 255, 255, 255})
	}
	if damage != nil {
		damage(img)
	}
	for i := 0; w.sparks && i < 40; i++ {
		fill(img, somewhere(3, 3), color.RGBA{255, 220, 90, 255})
	}
	if w.jpeg {
		var file bytes.Buffer
		_ = jpeg.Encode(&file, img, &jpeg.Options{Quality: 50 + dice.IntN(45)}) // memory takes any write
		decoded, _ := jpeg.Decode(&file)
		return vision.RGBA(decoded)
	}
	return img
}

func damages() map[string]func(*image.RGBA) {
	return map[string]func(*image.RGBA){
		"missing icon":    func(img *image.RGBA) { fill(img, icon, slate) },
		"swapped texture": func(img *image.RGBA) { texture(img, icon, 99) },
		"shifted panel": func(img *image.RGBA) {
			draw.Draw(img, panel.Add(image.Pt(6, 0)), img.SubImage(panel), panel.Min, draw.Src)
		},
	}
}

func TestWeatherIsNoDifferenceAndDamageIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		maybe := func(name string) bool { return rapid.Bool().Draw(t, name) }
		w, first := weather{maybe("clouds"), maybe("sparks"), maybe("caret"), maybe("jpeg")}, rapid.Uint64Range(0, 1e6).Draw(t, "moment")
		var looks []*drift.Look
		for i := range uint64(5) {
			looks = append(looks, drift.See(w.screen(first+i, nil)))
		}
		// Through its mask, as a stored reference comes.
		r, err := drift.Masked(looks[0], vision.RGBA(drift.Learn(looks[0], looks).Mask()))
		if err != nil {
			t.Fatal(err)
		}
		for _, l := range append(looks, drift.See(w.screen(first+5, nil))) {
			if boxes, ok := r.Compare(l); !ok || len(boxes) > 0 {
				t.Fatalf("a sound screen differs at %v", boxes)
			}
		}
		name := rapid.SampledFrom([]string{"missing icon", "swapped texture", "shifted panel"}).Draw(t, "damage")
		if boxes, _ := r.Compare(drift.See(w.screen(first+6, damages()[name]))); !slices.ContainsFunc(boxes, icon.Overlaps) {
			t.Fatalf("the %s is not among %v", name, boxes)
		}
	})
}

func TestAnotherSizeIsNotComparable(t *testing.T) {
	r := drift.Learn(drift.See(weather{}.screen(0, nil)), nil)
	for _, size := range []image.Rectangle{image.Rect(0, 0, 360, 640), image.Rect(0, 0, 1, 1)} {
		if boxes, ok := r.Compare(drift.See(image.NewRGBA(size))); ok || boxes != nil {
			t.Errorf("%v was compared: %v", size, boxes)
		}
	}
}

func TestANightFallsIntoTwoGroups(t *testing.T) {
	for _, w := range []weather{{}, {sparks: true}, {clouds: true}, {clouds: true, sparks: true, caret: true, jpeg: true}} {
		for _, every := range []int{2, 3, 15} {
			var groups []*drift.Group
			for cycle := 1; cycle <= 40; cycle++ {
				var damage func(*image.RGBA)
				want := 0
				if cycle%every == 0 {
					damage, want = damages()["missing icon"], 1
				}
				l := drift.See(w.screen(uint64(cycle), damage))
				got := drift.Join(groups, l, false)
				if got < 0 {
					got, groups = len(groups), append(groups, drift.NewGroup(l))
				}
				if got != want {
					t.Errorf("%+v, damage in every %d: cycle %d joined group %d, want %d", w, every, cycle, got, want)
					break
				}
			}
		}
	}
}

func TestMagentaAndBlank(t *testing.T) {
	paint := func(r image.Rectangle, c color.RGBA) *drift.Look {
		return drift.See(weather{jpeg: true}.screen(1, func(img *image.RGBA) { fill(img, r, c) }))
	}
	if l := paint(icon, color.RGBA{255, 0, 255, 255}); len(l.Magenta()) != 1 || !l.Magenta()[0].Overlaps(icon) || l.Blank() {
		t.Errorf("a magenta icon gave %v, blank %v", l.Magenta(), l.Blank())
	}
	for _, chosen := range []color.RGBA{{255, 105, 180, 255}, {160, 32, 240, 255}, {255, 20, 147, 255}} {
		if boxes := paint(panel, chosen).Magenta(); boxes != nil {
			t.Errorf("%v was taken for magenta", chosen)
		}
	}
	for _, c := range []color.RGBA{{A: 255}, {255, 255, 255, 255}, slate} {
		if !paint(image.Rect(0, 0, 640, 360), c).Blank() {
			t.Errorf("a screen of %v is not blank", c)
		}
	}
}

func BenchmarkCompare1080p(b *testing.B) {
	frame := image.NewRGBA(image.Rect(0, 0, 1920, 1080))
	texture(frame, frame.Rect, 1)
	r := drift.Learn(drift.See(frame), nil)
	for b.Loop() {
		r.Compare(drift.See(frame))
	}
}
