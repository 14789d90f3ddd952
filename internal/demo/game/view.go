package game

import (
	"image"
	"image/draw"
	"math"

	"midwatch/internal/demo/game/paint"
)

const (
	// margin is the room around a widget's box for its shadow and its ornaments.
	margin = 28
	// mostSprites is over twice what a tour of the whole game paints. Only
	// changing numbers and names lead past it, and then all are painted anew.
	mostSprites = 512
)

// A view turns scenes into pixels. It paints each look once, when first shown.
type view struct {
	size    image.Point
	scale   float64
	origin  image.Point // of the layout, which is centred in a picture of another shape
	studio  *paint.Studio
	sky     *paint.Sprite
	sprites map[look]*paint.Sprite
}

func newView(size image.Point) *view {
	v := &view{
		size:    size,
		scale:   min(float64(size.X)/width, float64(size.Y)/height),
		studio:  paint.NewStudio(),
		sprites: map[look]*paint.Sprite{},
	}
	v.origin = size.Sub(v.scaled(image.Pt(width, height))).Div(2)
	sky := image.NewRGBA(image.Rectangle{Max: size})
	paintSky(v.studio.Pen(sky, v.scale), float64(size.X)/v.scale, float64(size.Y)/v.scale)
	v.sky = paint.NewSprite(sky)
	return v
}

func (v *view) scaled(p image.Point) image.Point { return times(p, v.scale) }

func (v *view) toPixels(p image.Point) image.Point { return v.scaled(p).Add(v.origin) }

func (v *view) toLayout(p image.Point) image.Point { return times(p.Sub(v.origin), 1/v.scale) }

func times(p image.Point, k float64) image.Point {
	return image.Pt(int(math.Round(float64(p.X)*k)), int(math.Round(float64(p.Y)*k)))
}

func (v *view) sprite(l look) *paint.Sprite {
	if s, ok := v.sprites[l]; ok {
		return s
	}
	if len(v.sprites) >= mostSprites {
		clear(v.sprites)
	}
	box := image.Rectangle{Max: l.size}.Inset(-margin)
	picture := image.NewRGBA(image.Rectangle{Min: v.scaled(box.Min), Max: v.scaled(box.Max)})
	paintLook(v.studio.Pen(picture, v.scale), l)
	v.sprites[l] = paint.NewSprite(picture)
	return v.sprites[l]
}

// Draw paints the game as it is now.
func (g *Game) Draw(frame *image.RGBA) {
	if g.black {
		draw.Draw(frame, frame.Rect, image.Black, image.Point{}, draw.Src)
		return
	}
	g.view.sky.Draw(frame, frame.Rect.Min)
	s := g.layout()
	for i, w := range s.widgets {
		if i == s.veiled && i > 0 {
			paint.Veil(frame)
		}
		if w.look.style == unseen {
			continue
		}
		if i >= s.veiled && w.tap != nil && w.name == g.touch.widget && g.touch.at.In(w.box) {
			w.look.mood = pressed
		}
		g.view.sprite(w.look).Draw(frame, frame.Rect.Min.Add(g.view.toPixels(w.box.Min)))
	}
}

// Locate returns the pixels of the named widget, unless it is absent or under a veil.
func (g *Game) Locate(name string) (image.Rectangle, bool) {
	w, ok := g.layout().find(name)
	return image.Rectangle{Min: g.view.toPixels(w.box.Min), Max: g.view.toPixels(w.box.Max)}, ok
}

// Crop cuts the named widget out of the picture as it is now. The result is
// transparent wherever the background shows through.
func (g *Game) Crop(name string) (*image.RGBA, bool) {
	w, ok := g.layout().find(name)
	if !ok {
		return nil, false
	}
	frame := image.NewRGBA(image.Rectangle{Max: g.Size()})
	g.Draw(frame)
	crop := image.NewRGBA(image.Rectangle{Max: g.view.scaled(w.box.Size())})
	draw.Draw(crop, crop.Rect, frame, g.view.toPixels(w.box.Min), draw.Src)
	sprite := g.view.sprite(w.look)
	for y := range crop.Rect.Dy() {
		for x := range crop.Rect.Dx() {
			if !sprite.Solid(x, y) {
				crop.Set(x, y, image.Transparent)
			}
		}
	}
	return crop, true
}
