package game

import (
	"image"
	"slices"
	"time"

	"midwatch/internal/demo/fault"
	"midwatch/internal/device"
	"midwatch/internal/engine"
)

// rowDrag is how far a finger goes to scroll the shop by a row.
const rowDrag = 64

// A touch is a press that has not been released yet.
type touch struct {
	widget   string // empty when there is none
	since    time.Duration
	from, at image.Point
}

func (g *Game) handle(in engine.Input) {
	if g.cover != fault.None && (in.Action == engine.Wheel || in.Action == engine.Typed) {
		return
	}
	at := g.view.toLayout(in.At)
	switch in.Action {
	case engine.Press:
		g.press(at)
	case engine.Move:
		g.move(at)
	case engine.Release:
		g.move(at)
		if rows := (g.touch.from.Y - at.Y) / rowDrag; g.place == shop && g.cover == fault.None && rows != 0 {
			g.browse(rows)
		}
		g.release()
	case engine.Wheel:
		if g.place == shop {
			g.browse(in.By.Y)
		}
	case engine.KeyDown:
		g.key(in.Key)
	case engine.Typed:
		if g.place == naming || g.place == gate {
			g.write(in.Text)
		}
	case engine.FocusLost, engine.FocusGained:
		g.refocus(in.Action == engine.FocusGained)
	case engine.KeyUp:
	}
}

func (g *Game) press(at image.Point) {
	g.touch = touch{from: at, at: at}
	for _, w := range slices.Backward(g.layout().live()) {
		if (w.tap != nil || w.drag != nil) && at.In(w.box) {
			g.touch = touch{widget: w.name, since: g.now, from: at, at: at}
			return
		}
	}
}

func (g *Game) move(to image.Point) {
	if g.touch.widget == "" {
		return
	}
	if w, ok := g.layout().find(g.touch.widget); ok && w.drag != nil {
		w.drag(g.touch.at, to)
	}
	g.touch.at = to
}

func (g *Game) release() {
	t := g.touch
	w, ok := g.layout().find(t.widget)
	g.touch = touch{}
	switch {
	case !ok:
	case w.drop != nil && t.at != t.from:
		w.drop()
	case w.tap == nil || !t.at.In(w.box):
	case g.now-t.since < w.hold:
		g.announce("Hold the button down")
	default:
		w.tap()
	}
}

func (g *Game) key(k device.Key) {
	switch {
	case g.cover != fault.None:
		if k == device.Back {
			g.dismiss()
		}
	case k == device.Back:
		g.back()
	case (g.place == naming || g.place == gate) && k == "backspace":
		g.erase()
	case g.place == naming && k == "enter":
		g.rename()
	case g.place == world && k == "r":
		g.rest()
	}
}
