package suite

import (
	"fmt"
	"maps"
	"strings"
)

func (l *loader) declareScreens(n *node) {
	entries := l.named(n, "lobby: {see: start}")
	for _, e := range entries {
		s := &Screen{Position: e.key.Position, Name: e.key.text}
		l.screens[s.Name] = s
		l.suite.Screens = append(l.suite.Screens, s)
	}
	from := map[*Screen]*node{}
	for i, e := range entries {
		s := l.suite.Screens[i]
		l.fields(e.value, "a screen",
			field{"see", required, into(&s.See, l.visible)},
			field{"from", optional, into(&s.From, l.screen)},
			field{"steps", optional, into(&s.Steps, l.route)},
			field{"leave", optional, into(&s.Leave, l.route)},
		)
		from[s] = e.value.get("from")
		if steps := e.value.get("steps"); from[s] != nil && (steps == nil || steps.empty()) {
			l.fail(from[s].Position, fmt.Sprintf("no steps lead from %s to %s", from[s], e.key), "Add `steps` to this screen.")
		}
		if len(s.Leave) > 0 && from[s] == nil {
			l.fail(e.value.get("leave").Position, "`leave` leads back to `from`, and this screen has none", "Add `from`, or remove `leave`.")
		}
	}
	l.refuseLoops(from)
}

// refuseLoops reports each circle of screens once, visiting each screen once.
func (l *loader) refuseLoops(from map[*Screen]*node) {
	reachedFrom := map[*Screen]*Screen{}
	for _, start := range l.suite.Screens {
		s := start
		for ; s != nil && reachedFrom[s] == nil; s = s.From {
			reachedFrom[s] = start
		}
		if s == nil || reachedFrom[s] != start {
			continue
		}
		names := []string{s.Name}
		for next := s.From; next != s; next = next.From {
			names = append(names, next.Name)
		}
		l.fail(from[s].Position, "the screens lead in a circle: "+strings.Join(append(names, s.Name), " from "),
			"Remove `from` from the screen on which a launch lands.")
	}
}

func (l *loader) screen(n *node) *Screen {
	name := l.name(n)
	s := l.screens[name]
	if s == nil && name != "" {
		l.undeclared(n, "screen", maps.Keys(l.screens), "Declare it under `screens`.")
	}
	return s
}

func (l *loader) route(n *node) []Step { return l.block(n).steps }
