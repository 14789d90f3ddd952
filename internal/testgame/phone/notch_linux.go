package phone

import (
	"fmt"
	"image"
	"image/draw"
)

// A notch is a band of the screen on which the game does not draw.
type notch struct{ width, rotation int }

// Notch widens the screen by a band: on the left at rotation 1, and on the right at 3.
func (a *app) Notch(width, rotation int) { a.locked(func() { a.notch = notch{width, rotation} }) }

func (a *app) cutout() (n notch) {
	a.locked(func() { n = a.notch })
	return n
}

func (n notch) screen(game image.Point) image.Point { return game.Add(image.Pt(n.width, 0)) }

func (n notch) origin() image.Point {
	if n.rotation == 1 {
		return image.Pt(n.width, 0)
	}
	return image.Point{}
}

func (n notch) around(game *image.RGBA) *image.RGBA {
	if n.width == 0 {
		return game
	}
	screen := image.NewRGBA(image.Rectangle{Max: n.screen(game.Rect.Size())})
	draw.Draw(screen, screen.Rect, image.Black, image.Point{}, draw.Src)
	draw.Draw(screen, game.Rect.Add(n.origin()), game, image.Point{}, draw.Src)
	return screen
}

func (a *app) frames(c Call) int {
	var f image.Rectangle
	a.locked(func() { f = image.Rectangle{Max: a.size}.Add(a.notch.origin()) })
	return c.say(fmt.Sprintf("WINDOW MANAGER WINDOWS\n  Window #0 Window{1a2b u0 %s/%[1]s.Main$Game}:\n    mAttrs={(0,0)(fillxfill) ty=BASE_APPLICATION}\n"+
		"    Frames: parent=%[2]s display=%[2]s frame=%[2]s last=%[2]s\n", Package, fmt.Sprintf("[%d,%d][%d,%d]", f.Min.X, f.Min.Y, f.Max.X, f.Max.Y)))
}
