package suite

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A block is a list of steps, with what is known of it without writing it out.
type block struct {
	steps []Step
	outline
}

// An outline sums up steps as they would run.
type outline struct {
	count    int       // with do and repeat written out
	depth    int       // of do, repeat and if
	input    *Position // the first input that comes before any restart
	exit     *Position // an expected exit that no restart follows
	restarts bool      // on every path

	caseBound  *Step // the first step that has no place in a popup
	unloopable *Step // and in an [Until]
}

// then returns the outline of a followed by b, and reports an input to a game that has ended.
func (l *loader) then(a, b outline) outline {
	if a.exit != nil && b.input != nil {
		l.fail(*b.input, fmt.Sprintf("this input comes after the exit that is expected at %s", a.exit), "Put `restart: true` between the two or, if a new case starts between them, give it `at`.")
	}
	a.count += b.count
	a.depth = max(a.depth, b.depth)
	a.caseBound = cmp.Or(a.caseBound, b.caseBound)
	a.unloopable = cmp.Or(a.unloopable, b.unloopable)
	if a.input == nil && !a.restarts {
		a.input = b.input
	}
	if b.exit != nil || b.restarts {
		a.exit = b.exit
	}
	a.restarts = a.restarts || b.restarts
	return a
}

func (l *loader) block(n *node) block {
	var b block
	for _, item := range l.list(n, "steps") {
		if len(l.call.values) > 0 && !l.spend(stepBytes) {
			break
		}
		step, o := l.step(item)
		b.steps, b.outline = append(b.steps, step), l.then(b.outline, o)
		// Each count starts again once reported, so the blocks around this one do not repeat the mistake.
		if b.count > maxSteps {
			l.fail(item.Position, fmt.Sprintf("with do and repeat written out, there are more than %d steps by here", maxSteps),
				"Repeat less, or split the case. To run all cases many times, use --cycles.")
			b.count = 0
		}
		if b.depth > maxNesting {
			l.tooDeep(item.Position)
			b.depth = 0
		}
	}
	return b
}

// body reads the steps of a routine, a repeat or an if, which would do nothing without any.
func (l *loader) body(n *node) block {
	if n.empty() {
		l.fail(n.Position, "there are no steps here", "List at least one, such as `- tap: start`.")
		return block{}
	}
	b := l.block(n)
	b.depth++
	return b
}

func (l *loader) step(n *node) (step Step, o outline) {
	l.probe.noteStep(n)
	if len(n.entries) == 0 {
		l.mismatch(n, "a step", "Write a verb, a colon, a space and a value, such as `tap: start` or `restart: true`.")
	}
	for i, e := range n.entries {
		v := slices.IndexFunc(l.verbs, func(v verb) bool { return v.name == e.key.text })
		switch {
		case v >= 0:
			if step.Verb != "" {
				l.fail(e.key.Position, fmt.Sprintf("one step has both %q and %s", step.Verb, e.key), "Start each step with its own `- `.")
			}
			step = Step{Position: e.key.Position, Verb: e.key.text}
			step.Action, o = l.verbs[v].read(e.value)
			l.keepValues(e)
		case i > 0 && step.Verb != "":
			l.fail(e.key.Position, fmt.Sprintf("unknown key %s beside the verb %q", e.key, step.Verb),
				fmt.Sprintf("A step is one verb. Its options go inside it, as in `%s: {..., %s: ...}`.", step.Verb, e.key.text))
		default:
			names := l.verbNames()
			l.fail(e.key.Position, fmt.Sprintf("unknown verb %s", e.key),
				suggest(e.key.text, slices.Values(names))+"The verbs are "+strings.Join(names, ", ")+".")
		}
	}
	return step, o.with(step)
}

// with adds what a step does by itself to the outline of the steps inside it.
func (o outline) with(step Step) outline {
	at := step.Position
	if caseBound(step) != "" {
		o.caseBound = new(step)
	}
	if unloopable(step) {
		o.unloopable = new(step)
	}
	switch action := step.Action.(type) {
	case Repeat:
		return o
	case Run: // it needs no game
	case Restart:
		o.restarts = true
	case Expect:
		if action.Exit != nil {
			o.exit = &at
		}
	default:
		if step.Opens() {
			o.input = &at
		}
	}
	o.count++
	return o
}

// A routine is read once for each set of arguments, when it is first needed.
type routine struct {
	node   *node
	args   []string
	bodies map[string]block
}

func (l *loader) declareRoutines(n *node) {
	entries := l.named(n, "open-shop: [{tap: bag}]")
	for _, e := range entries {
		l.routines[e.key.text] = l.declare(e.value)
	}
	for _, e := range entries {
		if len(l.routines[e.key.text].args) == 0 {
			l.routine(e.key, e.key.text, nil)
		}
	}
}

func (l *loader) routine(n *node, name string, with *node) block {
	r := l.routines[name]
	switch loop := slices.Index(l.calling, name); {
	case r == nil:
		l.undeclared(n, "routine", maps.Keys(l.routines), "Declare it under `routines`.")
	case loop >= 0:
		l.fail(n.Position, fmt.Sprintf("the routine %s calls itself: %s calls %s", n, strings.Join(l.calling[loop:], " calls "), name),
			"Use `repeat` to run steps again.")
	case len(l.calling) > maxNesting:
		l.tooDeep(n.Position)
	default:
		c, whole := l.arguments(n, with, r)
		key := fmt.Sprintf("%q %q", c.values, l.scope.Only)
		if _, read := r.bodies[key]; whole && !read {
			outer := l.call
			l.calling, l.call = append(l.calling, name), c
			r.bodies[key] = l.body(r.node)
			l.calling, l.call = l.calling[:len(l.calling)-1], outer
		}
		return r.bodies[key]
	}
	return block{}
}
