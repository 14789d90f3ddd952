package vision_test

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"math/rand"
	"testing"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"midwatch/internal/vision"
)

func fill(dst draw.Image, r image.Rectangle, c color.Color) {
	draw.Draw(dst, r, image.NewUniform(c), image.Point{}, draw.Over)
}

// scenery is a busy background, different for each seed.
func scenery(size image.Point, seed int64) *image.RGBA {
	random := rand.New(rand.NewSource(seed))
	img := image.NewRGBA(image.Rectangle{Max: size})
	fill(img, img.Rect, color.RGBA{50, 70, 60, 255})
	for range size.X * size.Y / 400 {
		r := image.Rect(0, 0, 3+random.Intn(40), 3+random.Intn(40)).Add(image.Pt(random.Intn(size.X), random.Intn(size.Y)))
		fill(img, r, color.RGBA{uint8(random.Intn(180)), uint8(random.Intn(180)), uint8(random.Intn(180)), 255})
	}
	return img
}

// button draws a blue plate with a white label half its height.
func button(tb testing.TB, dst draw.Image, r image.Rectangle, label string) {
	tb.Helper()
	fill(dst, r, color.RGBA{40, 90, 200, 255})
	write(tb, dst, r, label)
}

func write(tb testing.TB, dst draw.Image, r image.Rectangle, label string) {
	tb.Helper()
	parsed, err := opentype.Parse(gobold.TTF)
	if err != nil {
		tb.Fatal(err)
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(r.Dy()) / 2, DPI: 72})
	if err != nil {
		tb.Fatal(err)
	}
	d := font.Drawer{Dst: dst, Src: image.White, Face: face, Dot: fixed.P(r.Min.X+r.Dy()/3, r.Min.Y+r.Dy()*2/3)}
	d.DrawString(label)
}

// menu is a 480x270 screen with one button at menuButton.
func menu(tb testing.TB, label string) *image.RGBA {
	tb.Helper()
	img := scenery(image.Pt(480, 270), 1)
	button(tb, img, menuButton(), label)
	return img
}

func menuButton() image.Rectangle { return image.Rect(201, 133, 321, 169) }

func template(tb testing.TB, img image.Image) *vision.Template {
	tb.Helper()
	t, err := vision.NewTemplate(img)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

func menuQuery(tb testing.TB, label string) vision.Query {
	tb.Helper()
	img := menu(tb, label)
	return vision.Query{Template: template(tb, img.SubImage(menuButton())), Screen: img.Rect.Size()}
}

func find(frame *image.RGBA, q vision.Query) vision.Match {
	var f vision.Finder
	f.Look(frame)
	return f.Find(q)
}

func recolour(img *image.RGBA, change func(r, g, b float64) [3]float64) *image.RGBA {
	out := image.NewRGBA(img.Rect)
	for i := 0; i < len(img.Pix); i += 4 {
		for c, v := range change(float64(img.Pix[i]), float64(img.Pix[i+1]), float64(img.Pix[i+2])) {
			out.Pix[i+c] = uint8(max(0, min(255, v)))
		}
		out.Pix[i+3] = 255
	}
	return out
}

// relight applies gamma, then gain, then offset.
func relight(img *image.RGBA, gamma, gain, offset float64) *image.RGBA {
	var curve [256]float64
	for v := range curve {
		curve[v] = 255*math.Pow(float64(v)/255, gamma)*gain + offset
	}
	return recolour(img, func(r, g, b float64) [3]float64 { return [3]float64{curve[int(r)], curve[int(g)], curve[int(b)]} })
}

func compressed(tb testing.TB, img *image.RGBA, quality int) *image.RGBA {
	tb.Helper()
	var file bytes.Buffer
	if err := jpeg.Encode(&file, img, &jpeg.Options{Quality: quality}); err != nil {
		tb.Fatal(err)
	}
	out, err := jpeg.Decode(&file)
	if err != nil {
		tb.Fatal(err)
	}
	return vision.RGBA(out)
}

// shown draws img into part of a black screen.
func shown(img *image.RGBA, screen image.Point, part image.Rectangle) *image.RGBA {
	out := image.NewRGBA(image.Rectangle{Max: screen})
	draw.BiLinear.Scale(out, part, img, img.Rect, draw.Src, nil)
	return out
}
