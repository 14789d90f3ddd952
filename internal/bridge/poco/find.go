package poco

import (
	"cmp"
	"slices"
	"strings"

	"midwatch/internal/device"
)

// A selector reports whether a list wants the widget at the end of this way.
type selector func(list int, way []string) bool

// clippers are the Cocos types that cut off their children.
var clippers = []string{"ScrollView", "ListView", "PageView", "TableView", "Mask"}

// A span is an extent along one axis, in fractions of the surface.
type span struct{ from, to float64 }

func (s span) within(o span) span { return span{max(s.from, o.from), min(s.to, o.to)} }
func (s span) empty() bool        { return s.to <= s.from }

// A heritage is what a node passes on to its children.
type heritage struct {
	hiddenAt int // the length of the way to the outermost hidden node, or 0
	disabled bool
	scale    [2]float64
	clip     [2]span
}

type search struct {
	engine engine
	wanted selector
	found  [][]device.Widget
	way    []string
}

// find selects from a dump. Its root is the SDK's own or the scene, and is in no path.
func find(root *node, e engine, lists int, wanted selector) [][]device.Widget {
	s := search{engine: e, wanted: wanted, found: make([][]device.Widget, lists)}
	s.descend(root, heritage{scale: [2]float64{1, 1}, clip: [2]span{{0, 1}, {0, 1}}})
	return s.found
}

func (s *search) descend(parent *node, h heritage) {
	for i := range parent.Children {
		if n := &parent.Children[i]; n.Payload != nil {
			s.way = append(s.way, strings.ReplaceAll(n.Name, "/", "|"))
			s.descend(n, s.visit(n.Payload, h))
			s.way = s.way[:len(s.way)-1]
		}
	}
}

func (s *search) visit(p *payload, h heritage) heritage {
	var whole, shown [2]span
	cocos := s.engine == cocosScript || s.engine == cocosNative
	for axis := range whole {
		anchor := p.Anchor[axis].or(0.5)
		if p.Components.ui {
			anchor = 0.5 // Unity gives the pivot, although pos is the centre
		}
		if cocos { // whose sizes are before scaling
			h.scale[axis] = max(-largest, min(largest, h.scale[axis]*p.Scale[axis].or(1)))
		}
		if pos := p.Pos[axis]; pos.known {
			size := p.Size[axis].or(0) * h.scale[axis]
			from, to := pos.value-anchor*size, pos.value+(1-anchor)*size
			whole[axis] = span{min(from, to), max(from, to)}
		}
		shown[axis] = whole[axis].within(h.clip[axis])
	}
	if p.Visible.off || h.scale[0]*h.scale[1] == 0 {
		h.hiddenAt = cmp.Or(h.hiddenAt, len(s.way))
	} else if s.engine == unity {
		h.hiddenAt = 0 // its flag covers the ancestors, of which a light or a culled mesh hides nothing
	}
	h.disabled = h.disabled || p.Enabled.off
	for list := range s.found {
		if s.wanted(list, s.way) {
			s.found[list] = append(s.found[list], s.widget(p, h, whole, shown))
		}
	}
	if p.Components.mask || cocos && slices.Contains(clippers, p.Type) {
		h.clip = shown
	}
	return h
}

func (s *search) widget(p *payload, h heritage, whole, shown [2]span) device.Widget {
	w := device.Widget{Path: pathOf(s.way), Kind: p.Type, Text: string(p.Text), Reach: device.Reachable}
	outside := shown[0].empty() || shown[1].empty()
	if outside {
		shown = whole
	}
	w.Area = device.Area{X: shown[0].from, Y: shown[1].from, W: shown[0].to - shown[0].from, H: shown[1].to - shown[1].from}
	switch {
	case h.hiddenAt > 0:
		w.Reach, w.By = device.Hidden, pathOf(s.way[:h.hiddenAt])
	case outside:
		w.Reach = device.OffScreen
	case h.disabled || p.Components.button && p.Clickable.off:
		w.Reach = device.Disabled
	}
	return w
}

func pathOf(way []string) device.WidgetPath { return device.WidgetPath("/" + strings.Join(way, "/")) }
