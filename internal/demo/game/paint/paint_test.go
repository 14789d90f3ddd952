package paint_test

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"midwatch/internal/demo/game/paint"
)

func filled(r image.Rectangle, c color.RGBA) *image.RGBA {
	picture := image.NewRGBA(r)
	draw.Draw(picture, r, image.NewUniform(c), image.Point{}, draw.Src)
	return picture
}

func TestASpriteDrawsAsTheStandardLibraryDoes(t *testing.T) {
	picture := image.NewRGBA(image.Rect(-20, -20, 20, 20))
	pen := paint.NewStudio().Pen(picture, 1)
	pen.Glow(paint.Flat(0xffe080), 0, 0, 30)
	pen.Fill(paint.Fade(0xff0000, 0x0000ff), paint.Star(0, 0, 26, 8, 5))
	sprite := paint.NewSprite(picture)
	for _, at := range []image.Point{{25, 25}, {0, 0}, {55, 45}, {-90, 25}} {
		got := filled(image.Rect(0, 0, 50, 50), color.RGBA{10, 200, 255, 255})
		want := filled(got.Rect, got.RGBAAt(0, 0))
		sprite.Draw(got, at)
		draw.Draw(want, picture.Rect.Add(at), picture, picture.Rect.Min, draw.Over)
		for i := range got.Pix {
			if d := int(got.Pix[i]) - int(want.Pix[i]); d < -1 || d > 1 {
				t.Fatalf("at %v, byte %d is %d, want %d", at, i, got.Pix[i], want.Pix[i])
			}
		}
	}
}

func TestShapesOfEitherWindingUnite(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 10, 10))
	paint.NewStudio().Pen(picture, 1).Fill(paint.Flat(0x102030), paint.Poly(0, 0, 9, 0, 9, 9, 0, 9), paint.Poly(0, 0, 0, 9, 9, 9, 9, 0))
	if got, want := picture.RGBAAt(5, 5), (color.RGBA{0x10, 0x20, 0x30, 0xff}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheVeilReachesAnOddColumn(t *testing.T) {
	frame := filled(image.Rect(0, 0, 3, 1), color.RGBA{255, 255, 255, 255})
	paint.Veil(frame)
	if first, last := frame.RGBAAt(0, 0), frame.RGBAAt(2, 0); first != last || first.R > 100 || first.A != 255 {
		t.Errorf("the veiled pixels are %v and %v", first, last)
	}
}
