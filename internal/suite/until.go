package suite

import (
	"cmp"
	"fmt"
	"time"
)

// Until runs steps round after round until a condition holds. Exactly one of
// See and Expect is set. Its steps hold no restart, no exit and no other Until.
type Until struct {
	See    *See
	Expect *Expect       // of a log line
	Within time.Duration // for the whole loop; zero means the default
	Steps  []Step
}

func (Until) action() {}

func (l *loader) condition(n *node) (u Until) {
	look := func(verb string) func(*node) {
		return func(n *node) {
			u.See = new(l.see(n, verb))
			u.Within = u.See.Within
		}
	}
	l.fields(n, "until",
		field{"see", either, look("see")},
		field{"gone", either, look("gone")},
		field{"expect", either, func(n *node) {
			u.Expect = new(l.expect(n))
			u.Within = u.Expect.Within
			if other := cmp.Or(n.get("exit"), n.get("widget"), n.get("file"), n.get("stall")); other != nil {
				l.fail(other.Position, "a loop's `expect` takes a log line, and no `exit`, `widget`, `file` or `stall`",
					"Name an `rpc`, a `state` or a `log`. To wait for a widget, make it a target and write `until: {see: TARGET}`.")
			}
		}},
	)
	return u
}

// loop completes a repeat that has a condition.
func (l *loader) loop(u Until, within time.Duration, b block) (Action, outline) {
	if s := b.unloopable; s != nil {
		l.fail(s.Position, fmt.Sprintf("a `repeat` with `until` cannot hold this `%s`", s.Verb),
			"Such a loop holds no other, and does not end the game. Move the step out of it.")
	}
	u.Within, u.Steps = cmp.Or(within, u.Within), b.steps
	return u, b.outline
}

func unloopable(step Step) bool {
	switch a := step.Action.(type) {
	case Until, Restart:
		return true
	case Expect:
		return a.Exit != nil
	}
	return false
}

// tapStep reads a tap. An optional one is an [If] around the tap, since it too may open no window.
func (l *loader) tapStep(n *node) (Action, outline) {
	t := l.tap(n)
	if !t.Optional || t.Target == nil {
		return t, outline{}
	}
	if t.Target.Point != nil && !t.Target.Visible() {
		l.fail(n.Position, fmt.Sprintf("the target %s is only a point, so it is never absent", t.Target.Name), "Give it an image, a text or a widget, or remove `optional`.")
	}
	tap := Step{Position: n.Position, Verb: "tap", Action: t}
	return If{See: t.Target, Steps: []Step{tap}, Tap: true}, outline{input: &tap.Position}
}
