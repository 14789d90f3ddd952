package suite

import (
	"image"
	"math"
	"strings"
	"time"
	"unicode"

	"midwatch/internal/event"
)

// A verb is one row of the verb table. Its reader returns the action, and the
// outline of the steps inside it.
type verb struct {
	name string
	read func(*node) (Action, outline)
}

func (l *loader) verbTable() []verb {
	return []verb{
		{"tap", l.tapStep},
		{"hold", l.hold},
		{"swipe", simple(l.swipe)},
		{"scroll", simple(l.scroll)},
		{"key", simple(l.key)},
		{"type", simple(l.typeText)},
		{"see", simple(func(n *node) See { return l.see(n, "see") })},
		{"gone", simple(func(n *node) See { return l.see(n, "gone") })},
		{"expect", simple(l.expect)},
		{"read", simple(l.readWidget)},
		{"forbid", simple(l.forbid)},
		{"snapshot", simple(func(n *node) Snapshot { return Snapshot{l.name(n)} })},
		{"wait", simple(func(n *node) Wait { return Wait{l.duration(n)} })},
		{"do", l.do},
		{"repeat", l.repeat},
		{"if", l.ifSeen},
		{"run", simple(func(n *node) Run { return Run{l.name(n)} })},
		{"background", simple(func(n *node) Background { return Background{l.duration(n)} })},
		{"restart", simple(l.restart)},
	}
}

// simple adapts the reader of a verb that has no steps inside it.
func simple[A Action](read func(*node) A) func(*node) (Action, outline) {
	return func(n *node) (Action, outline) { return read(n), outline{} }
}

func (l *loader) verbNames() []string {
	var names []string
	for _, v := range l.verbs {
		names = append(names, v.name)
	}
	return names
}

func (l *loader) tap(n *node) (t Tap) {
	l.shortOrFields(n, "tap",
		field{"target", required, into(&t.Target, l.target)},
		field{"once", optional, into(&t.Once, l.boolean)},
		field{"optional", optional, into(&t.Optional, l.boolean)},
	)
	return t
}

func (l *loader) swipe(n *node) Swipe {
	s := Swipe{For: 300 * time.Millisecond} // nine frames at 30 a second: a drag, not a jump
	l.fields(n, "swipe",
		field{"from", required, into(&s.From, l.target)},
		field{"to", either, into(&s.To, l.target)},
		field{"by", either, func(n *node) {
			s.By = l.offset(n, maxSide)
			if s.From != nil && s.From.Point != nil && !s.From.Visible() {
				l.onScreen(n, "the end of the swipe", pixel(s.From.Point.Add(s.By)), l.screenOf(s.From))
			}
		}},
		field{"for", optional, into(&s.For, l.duration)},
	)
	return s
}

func (l *loader) scroll(n *node) (s Scroll) {
	l.fields(n, "scroll",
		field{"target", required, into(&s.Target, l.target)},
		field{"by", required, into(&s.By, l.notches)},
	)
	return s
}

// notches reads [dx, dy], or a number that is short for [0, dy].
func (l *loader) notches(n *node) image.Point {
	if n.kind == scalarNode {
		n = &node{Position: n.Position, kind: listNode, items: []*node{{text: "0"}, n}}
	}
	return l.offset(n, maxNotches)
}

func (l *loader) key(n *node) (k Key) {
	l.shortOrFields(n, "key",
		field{"name", required, into(&k.Keys, l.chord)},
		field{"for", optional, into(&k.For, l.duration)},
	)
	return k
}

func (l *loader) typeText(n *node) Type {
	text := l.filled(n)
	if strings.ContainsFunc(text, unicode.IsControl) {
		l.fail(n.Position, "the text holds a line break, a tab or another control character", "Type one line, then press the key in a step of its own, such as `key: enter`.")
	} else {
		l.typable(n, text)
	}
	return Type{text}
}

func (l *loader) see(n *node, verb string) See {
	s := See{Gone: verb == "gone"}
	l.shortOrFields(n, verb,
		field{"target", required, into(&s.Target, l.visible)},
		field{"within", optional, into(&s.Within, l.duration)},
	)
	return s
}

func (l *loader) anchorFields(a *Anchor) []field {
	return []field{
		{"rpc", either, func(n *node) { a.Kind, a.Name = event.RPCProof, l.loggedName(n, "rpc") }},
		{"state", either, func(n *node) { a.Kind, a.Name = event.StateProof, l.loggedName(n, "state") }},
		{"log", either, func(n *node) { a.Kind, a.Pattern = event.LogProof, l.anchorPattern(n) }},
		{"with", optional, into(&a.With, l.anchorPattern)},
	}
}

func (l *loader) expect(n *node) (e Expect) {
	l.fields(n, "expect", append(append(l.anchorFields(&e.Anchor), l.widgetFields(&e)...),
		field{"exit", either, func(n *node) { e.Exit = new(l.between(0, math.MaxInt)(n)) }},
		field{"within", optional, into(&e.Within, l.duration)},
		field{"file", either, into(&e.File, l.fileName)},
		field{"check", optional, into(&e.Check, l.check)},
		field{"stall", optional, into(&e.Stall, l.duration)},
		field{"since", optional, into(&e.Since, l.since)},
	)...)
	for _, key := range []string{"with", "since"} {
		if value := n.get(key); value != nil && e.Exit != nil {
			l.fail(value.Position, "`"+key+"` is about a log line, and an exit has none", "Remove it, or expect the line in a step of its own.")
		}
	}
	for _, key := range []string{"with", "since", "check"} {
		if value := n.get(key); value != nil && (e.File != "" || e.Exit != nil && key == "check") {
			l.fail(value.Position, "`"+key+"` needs a log line, and this expect has none", "Remove it, or expect the line in a step of its own.")
		}
	}
	if with := n.get("with"); with != nil && e.Widget != nil {
		l.fail(with.Position, "`with` is about a log line, and a widget has none", "Write `text` in its place.")
	}
	return e
}

func (l *loader) since(n *node) Since {
	since, _ := parsed(l, n, "case or launch", "Write one of the two, or remove the key to count from the last input.", func(text string) (Since, bool) {
		since, ok := map[string]Since{"case": SinceCase, "launch": SinceLaunch}[text]
		return since, ok
	})
	return since
}

func (l *loader) forbid(n *node) (f Forbid) {
	l.fields(n, "forbid", l.anchorFields(&f.Anchor)...)
	return f
}

func (l *loader) do(n *node) (Action, outline) {
	var b block
	l.shortOrFields(n, "do",
		field{"routine", required, func(value *node) {
			if name := l.name(value); name != "" {
				b = l.routine(value, name, n.get("with"))
			}
		}},
		field{"with", optional, func(*node) {}}, // read with the routine
	)
	return Repeat{Times: 1, Steps: b.steps}, b.outline
}

func (l *loader) repeat(n *node) (Action, outline) {
	var times int
	var until Until
	var within time.Duration
	var b block
	l.fields(n, "repeat",
		field{"times", either, into(&times, l.between(1, maxSteps))},
		field{"until", either, into(&until, l.condition)},
		field{"within", optional, into(&within, l.duration)},
		field{"steps", required, into(&b, l.body)},
	)
	if n.get("until") != nil {
		return l.loop(until, within, b)
	}
	if within > 0 {
		l.fail(n.get("within").Position, "`within` bounds a repeat with `until`, and this one has none", "Remove it, or write `until` in place of `times`.")
	}
	if times > 1 {
		l.then(b.outline, b.outline) // the second round follows the first
	}
	b.count *= times
	return Repeat{Times: times, Steps: b.steps}, b.outline
}

func (l *loader) ifSeen(n *node) (Action, outline) {
	var see *Target
	var b block
	l.fields(n, "if",
		field{"see", required, into(&see, l.visible)},
		field{"steps", required, into(&b, l.body)},
	)
	b.restarts = false // the steps may not run
	return If{See: see, Steps: b.steps}, b.outline
}

func (l *loader) restart(n *node) Restart {
	restart, _ := parsed(l, n, "true", "Write `restart: true`, or remove the step.", func(text string) (Restart, bool) {
		value, _ := parseBool(text)
		return Restart{}, value
	})
	return restart
}
