package suite

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// Run runs one of the platform's actions.
type Run struct{ Name string }

// Background sends the game to the background for a time, and brings it back.
type Background struct{ For time.Duration }

// Grip presses a target and keeps it pressed. A hold with `during` is a [Repeat]
// of a Grip, those steps and a [LetGo].
type Grip struct{ Target *Target }

// LetGo ends a [Grip], once that has lasted For.
type LetGo struct{ For time.Duration }

func (Run) action()        {}
func (Background) action() {}
func (Grip) action()       {}
func (LetGo) action()      {}

// Actions lists the actions that steps are sure to run, in order.
func Actions(steps []Step) (names []string) {
	for _, step := range Unroll(steps) {
		if run, ok := step.Action.(Run); ok {
			names = append(names, run.Name)
		}
	}
	return names
}

func (l *loader) actions(n *node) map[string][]string {
	actions := map[string][]string{}
	for _, e := range l.named(n, "network-off: [./network.sh, off]") {
		actions[e.key.text] = l.command(e.value)
	}
	return actions
}

func (l *loader) hold(n *node) (Action, outline) {
	var t Tap
	var during block
	length := field{"for", required, into(&t.For, l.duration)}
	if n.get("during") != nil {
		length = field{"for", optional, into(&t.For, l.duration)}
	}
	l.fields(n, "hold",
		field{"target", required, into(&t.Target, l.target)},
		length,
		field{"during", optional, into(&during, l.body)},
	)
	if n.get("during") == nil {
		return t, outline{}
	}
	for step := range Walk(during.steps) {
		switch step.Action.(type) {
		case Tap, Swipe, Scroll, Grip:
			l.fail(step.Position, fmt.Sprintf("`%s` during a hold needs a second finger, and no platform has one", step.Verb),
				"Press a key in its place, or move the step after the hold.")
		case Restart, Background:
			l.fail(step.Position, fmt.Sprintf("a hold cannot last through `%s`", step.Verb), "Move the step after the hold.")
		}
	}
	grip, letGo := Step{n.Position, "hold", Grip{t.Target}}, Step{n.Position, "release", LetGo{t.For}}
	return Repeat{Times: 1, Steps: slices.Concat([]Step{grip}, during.steps, []Step{letGo})}, l.then(outline{}.with(grip), during.outline)
}

// abilities reports the steps that a platform would be asked for and cannot carry out.
func (l *loader) abilities() {
	if l.blind {
		return
	}
	for _, p := range l.suite.Platforms {
		routed := map[*Screen]bool{}
		for _, c := range l.suite.Cases {
			if !c.runs() || !c.covers(p.Name) {
				continue
			}
			l.able(p, c.Steps)
			l.able(p, c.Finally)
			for s := c.At; s != nil && !routed[s]; s = s.From {
				routed[s] = true
				l.able(p, s.Steps)
				l.able(p, s.Leave)
			}
		}
	}
}

func (l *loader) able(p Platform, steps []Step) {
	for step := range Walk(steps) {
		switch a := step.Action.(type) {
		case Run:
			if _, ok := p.Actions[a.Name]; !ok && a.Name != "" {
				l.fail(step.Position, fmt.Sprintf("the platform %q has no action %q", p.Name, a.Name),
					suggest(a.Name, maps.Keys(p.Actions))+"Add it under that platform's `actions`, or leave the platform out with the case's `only`.")
			}
		case Grip:
			if p.Android != nil {
				l.fail(step.Position, fmt.Sprintf("the platform %q cannot hold `during` other steps: adb gives a phone one input at a time", p.Name),
					"Use a plain hold with `for`, or leave the platform out with the case's `only`.")
			}
		}
	}
}
