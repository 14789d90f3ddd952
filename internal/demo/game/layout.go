package game

import (
	"image"
	"math"
	"slices"
	"strconv"
	"time"
)

// A widget is one thing on the screen, in layout units.
type widget struct {
	name string // unique on its screen; decoration has none
	box  image.Rectangle
	look look

	tap  func()        // on release
	hold time.Duration // how long a press must last to count
	drag func(from, to image.Point)
	drop func() // at the end of a drag
}

// A scene is the widgets of one moment, from back to front.
type scene struct {
	widgets []widget
	veiled  int // so many lie under a dialog's veil
}

// layout builds the scene afresh from the state, so the two never disagree.
func (g *Game) layout() *scene {
	s := &scene{widgets: make([]widget, 0, 128)}
	g.layClouds(s, 0)
	g.layFarIslands(s)
	g.layClouds(s, 1)
	g.layPlace(s, g.place)
	if g.now < g.toastUntil {
		s.show(rect(450, 18, 380, 44), look{style: plateStyle, text: g.toast, tint: amber})
	}
	g.layCover(s)
	return s
}

func (g *Game) layPlace(s *scene, p place) {
	switch p {
	case nowhere, boot:
		g.layTitle(s)
	case lobby:
		g.layLobby(s)
	case mail:
		g.layMail(s)
	case naming:
		g.layNaming(s)
	case settings:
		g.laySettings(s)
	case world:
		g.layWorld(s)
	case treasure:
		g.layTreasure(s)
	case bag:
		g.layBag(s)
	case shop:
		g.layShop(s)
	case checkout:
		g.layCheckout(s)
	default:
		g.layOnline(s, p)
	}
}

// layDialog opens a modal panel over the place's parent.
func (g *Game) layDialog(s *scene, box image.Rectangle, name string, title look) {
	g.layPlace(s, g.place.parent())
	s.veiled = len(s.widgets)
	g.layPanel(s, box, name, title)
}

func (g *Game) layPanel(s *scene, box image.Rectangle, name string, title look) {
	layBoard(s, box, name, title)
	s.round("close", box.Max.X-14, box.Min.Y+14, 24, closeIcon, red, g.back)
}

func layBoard(s *scene, box image.Rectangle, name string, title look) {
	s.show(box, look{style: panelStyle})
	title.style = ribbonStyle
	s.add(widget{name: name + "-title", box: rect(box.Min.X+box.Dx()/2-140, box.Min.Y-26, 280, 58), look: title})
}

func (s *scene) live() []widget { return s.widgets[s.veiled:] }

func (s *scene) find(name string) (widget, bool) {
	i := slices.IndexFunc(s.live(), func(w widget) bool { return w.name == name })
	if name == "" || i < 0 {
		return widget{}, false
	}
	return s.live()[i], true
}

func (s *scene) add(w widget) {
	w.look.size = w.box.Size()
	s.widgets = append(s.widgets, w)
}

func (s *scene) show(box image.Rectangle, l look) { s.add(widget{box: box, look: l}) }

// button adds a button, which is disabled if tap is nil.
func (s *scene) button(name string, box image.Rectangle, text string, t tint, tap func()) {
	l := look{style: buttonStyle, text: text, tint: t}
	if tap == nil {
		l.mood = disabled
	}
	s.add(widget{name: name, box: box, look: l, tap: tap})
}

func (s *scene) round(name string, x, y, r int, i icon, t tint, tap func()) {
	s.add(widget{name: name, box: square(x, y, r), look: look{style: roundStyle, icon: i, tint: t}, tap: tap})
}

// shortcut adds a round button with a caption beneath.
func (s *scene) shortcut(name, caption string, x, y int, i icon, t tint, tap func()) {
	s.round(name, x, y, 38, i, t, tap)
	s.text(captionStyle, x, y+54, 17, white, caption)
}

func (s *scene) icon(x, y, r int, i icon) { s.show(square(x, y, r), look{style: iconStyle, icon: i}) }

// text adds a line that starts at x or, in the centred styles, has its middle there.
func (s *scene) text(st style, x, y, size int, t tint, text string) {
	w := size * len(text) // no letter is wider than its size
	if st != labelStyle {
		x -= w / 2
	}
	s.show(rect(x, y-size/2, w, size), look{style: st, text: text, tint: t, value: size})
}

func (s *scene) price(x, y, gold int) {
	s.icon(x+14, y, 14, coinIcon)
	s.text(labelStyle, x+36, y, 22, amber, thousands(gold))
}

func rect(x, y, w, h int) image.Rectangle { return image.Rect(x, y, x+w, y+h) }

func square(x, y, r int) image.Rectangle { return image.Rect(x-r, y-r, x+r, y+r) }

// when returns tap if ok, and otherwise nil, which disables a button.
func when(ok bool, tap func()) func() {
	if !ok {
		return nil
	}
	return tap
}

func thousands(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// remaining is the share of a movement that is still to come; it brakes toward its end.
func (g *Game) remaining(start, length time.Duration) float64 {
	return math.Pow(1-min(float64(g.now-start)/float64(length), 1), 2)
}
