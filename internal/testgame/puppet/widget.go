package puppet

import (
	"cmp"
	"image"
	"strings"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
)

// A trim is how a shown button differs from the reachable widget /Main/NAME.
type trim struct {
	reach    device.Reach
	path     device.WidgetPath
	text     string
	unlisted bool
}

// furnish applies an effect on widgets, if it is one.
func (g *game) furnish(verb, rest string) bool {
	name, text, _ := strings.Cut(rest, " ")
	t := g.trims[name]
	switch verb {
	case "tuck": // NAME: it moves into /Main/LeftHud, which is hidden
		t.reach, t.path = device.Hidden, device.WidgetPath("/Main/LeftHud/"+name)
	case "away": // NAME: it moves off the screen
		t.reach = device.OffScreen
	case "disable": // NAME
		t.reach = device.Disabled
	case "restore": // NAME: undoes those three, but for the path
		t.reach = ""
	case "label": // NAME TEXT
		t.text = text
	case "path": // NAME PATH, from the root: `path bag /Main/Shop/buy` makes a twin of buy
		t.path = device.WidgetPath(text)
	case "unlist": // NAME: it is drawn and takes taps, but is no widget
		t.unlisted = true
	default:
		return false
	}
	g.trims[name] = t
	return true
}

func (g *game) path(name string) device.WidgetPath {
	return cmp.Or(g.trims[name].path, device.WidgetPath("/Main/"+name))
}

// furnished is the game with its widgets: the buttons that are shown.
type furnished struct{ *game }

func (g furnished) Widgets() (all []wire.Widget) {
	for _, name := range Buttons() {
		t, box := g.trims[name], g.box(name)
		if _, shown := g.shown[name]; !shown || t.unlisted {
			continue
		}
		w := wire.Widget{Path: g.path(name), Kind: "Button", Text: t.text, Reach: cmp.Or(t.reach, device.Reachable)}
		switch {
		case t.reach == device.Hidden:
			w.By = "/Main/LeftHud"
		case t.reach == device.OffScreen:
			box = box.Add(image.Pt(g.size.X, 0))
		case g.veiled(name):
			w.Reach, w.By = device.Covered, g.path(g.look.modal)
		}
		w.Rect = []float64{float64(box.Min.X), float64(box.Min.Y), float64(box.Dx()), float64(box.Dy())}
		all = append(all, w)
	}
	return all
}
