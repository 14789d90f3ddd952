package puppet

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"slices"
	"time"

	"midwatch/internal/device"
)

// Buttons lists the names that a script may show. Each has a place and a look of its own.
func Buttons() []string {
	return []string{"play", "buy", "bag", "next", "quit", "close", "reward", "stranger"}
}

// look is what is true of the whole picture.
type look struct {
	modal           string
	spinning, black bool
}

// Box is where a button rests.
func Box(name string) image.Rectangle {
	i := slices.Index(Buttons(), name)
	return image.Rect(0, 0, 96, 48).Add(image.Pt(48+i%4*144, 64+i/4*160))
}

func (g *game) box(name string) image.Rectangle {
	left := max(g.shown[name]-g.now, 0)
	return Box(name).Add(image.Pt(0, int(100*left/slideTime)))
}

func (g *game) veiled(name string) bool {
	_, up := g.shown[g.look.modal]
	return up && name != g.look.modal
}

// Picture is a button as a suite would crop it.
func Picture(name string) *image.RGBA {
	img := image.NewRGBA(image.Rectangle{Max: Box(name).Size()})
	paintButton(img, name, img.Rect, 1)
	return img
}

func paintButton(dst *image.RGBA, name string, box image.Rectangle, dim uint8) {
	const block = 8
	random := rand.New(rand.NewPCG(uint64(slices.Index(Buttons(), name)), 1))
	for y := box.Min.Y; y < box.Max.Y; y += block {
		for x := box.Min.X; x < box.Max.X; x += block {
			c := random.Uint32()
			fill(dst, image.Rect(x, y, x+block, y+block), color.RGBA{uint8(c) / dim, uint8(c>>8) / dim, uint8(c>>16) / dim, 255})
		}
	}
}

func fill(dst *image.RGBA, r image.Rectangle, c color.RGBA) {
	draw.Draw(dst, r, image.NewUniform(c), image.Point{}, draw.Src)
}

func (g *game) Draw(frame *image.RGBA) {
	switch {
	case g.picture != nil:
		copy(frame.Pix, g.picture.Pix)
		return
	case g.look.black:
		fill(frame, frame.Rect, color.RGBA{A: 255})
		return
	}
	fill(frame, frame.Rect, color.RGBA{30, 50, 80, 255})
	fill(frame, image.Rect(0, 0, g.size.X, 24), color.RGBA{90, 120, 60, 255})
	for name := range g.shown {
		if reach := g.trims[name].reach; reach == device.Hidden || reach == device.OffScreen {
			continue
		}
		dim := uint8(1)
		if g.veiled(name) {
			dim = 2
		}
		paintButton(frame, name, g.box(name), dim)
	}
	if g.look.spinning {
		// Its shade differs from turn to turn, or looks a turn apart would see it stand still.
		tick := int(g.now / (20 * time.Millisecond))
		fill(frame, image.Rect(0, 8, 8, 16).Add(image.Pt(8*(tick%8), 0)), color.RGBA{255, 255, uint8(255 - tick/8%8), 255})
	}
}
