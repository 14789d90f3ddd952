package suite

import (
	"regexp"
	"slices"
	"strings"

	"midwatch/internal/device"
)

// A WidgetState is what an [Expect] asks of a widget: that it shows, with some text.
type WidgetState struct {
	Path device.WidgetPath
	Text *regexp.Regexp // nil if any will do
}

func (w *WidgetState) String() string {
	if w.Text == nil {
		return "widget " + string(w.Path)
	}
	return "widget " + string(w.Path) + " with text /" + w.Text.String() + "/"
}

// Widgets lists the paths by which the target is found: its own, and those of what it is near.
func (t *Target) Widgets() (paths []device.WidgetPath) {
	for ; t != nil; t = t.Near {
		if t.Widget != "" {
			paths = append(paths, t.Widget)
		}
	}
	return paths
}

// Widgets lists the paths that the step itself may ask a bridge for.
func (s Step) Widgets() (paths []device.WidgetPath) {
	if e, ok := s.Action.(Expect); ok && e.Widget != nil {
		paths = append(paths, e.Widget.Path)
	}
	if r, ok := s.Action.(Read); ok {
		paths = append(paths, r.Widget)
	}
	for _, t := range s.targets() {
		paths = append(paths, t.Widgets()...)
	}
	return paths
}

func (l *loader) widgetPath(n *node) device.WidgetPath {
	path := l.filled(n)
	if path != "" && slices.Contains(strings.Split(strings.TrimPrefix(path, "/"), "/"), "") {
		l.fail(n.Position, "the widget's path has an empty name in it", "Join names with one slash each, as in Lobby/Start. `midwatch widgets` prints the paths.")
	}
	return device.WidgetPath(path)
}

// widgetFields are the keys of an expect that are about a widget.
func (l *loader) widgetFields(e *Expect) []field {
	return []field{
		{"widget", either, func(n *node) { e.Widget = &WidgetState{Path: l.widgetPath(n)} }},
		{"text", optional, func(n *node) {
			if e.Widget == nil {
				l.fail(n.Position, "`text` is what a widget shows, and this expect names none", "Add `widget`; for a log line, use `log` or `with`.")
				return
			}
			re := l.pattern(n)
			if e.Widget.Text = re; re != nil && re.MatchString("") && re.MatchString("any text") {
				l.fail(n.Position, "the pattern matches every text", emptyMatchRemedy)
			}
		}},
	}
}
