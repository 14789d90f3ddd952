package suite

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"midwatch/internal/vision/ocr"
)

func (l *loader) declareTargets(n *node) {
	entries := l.named(n, "start: images/start.png")
	for _, e := range entries {
		l.targets[e.key.text] = &Target{Name: e.key.text}
	}
	for _, e := range entries {
		switch t := l.targets[e.key.text]; {
		case e.value.null: // not mapped yet
		case e.value.kind == listNode && slices.ContainsFunc(e.value.items, isNumber):
			l.mismatch(e.value, "an image's path or a mapping", "For a fixed place, write {point: [x, y]}.")
		default:
			l.targetFields(t, e.value)
		}
	}
	for _, e := range entries {
		if near := e.value.get("near"); near != nil {
			l.checkNear(l.targets[e.key.text], near, len(entries))
		}
	}
}

func isNumber(n *node) bool {
	_, err := strconv.Atoi(n.text)
	return err == nil
}

func (l *loader) targetFields(t *Target, n *node) {
	l.shortOrFields(n, "a target",
		field{"image", optional, func(n *node) {
			for _, item := range l.oneOrMore(n) {
				l.useImage(t, item, l.filled(item))
			}
		}},
		field{"widget", optional, into(&t.Widget, l.widgetPath)},
		field{"text", optional, func(n *node) { l.useText(t, n) }},
		field{"language", optional, into(&t.Language, l.language)},
		field{"screen", optional, into(&t.Screen, l.size)},
		field{"region", optional, func(n *node) { t.Region = l.region(n, l.screenOf(t)) }},
		field{"index", optional, into(&t.Index, l.index)},
		field{"near", optional, into(&t.Near, l.target)},
		field{"apart", optional, func(n *node) { t.Apart = l.offset(n, maxSide) }},
		field{"offset", optional, func(n *node) { t.Offset = l.offset(n, maxSide) }},
		field{"point", optional, func(n *node) { t.Point = l.point(n, l.screenOf(t)) }},
	)
	for _, key := range []string{"region", "index", "near", "offset"} {
		if value := n.get(key); value != nil && n.get("image") == nil && n.get("text") == nil && n.get("widget") == nil {
			l.fail(value.Position, fmt.Sprintf("`%s` is for a target that is looked for, and this one has no widget, image or text", key), "Add one of them, or remove the key.")
		}
	}
	if language := n.get("language"); language != nil && n.get("text") == nil {
		l.fail(language.Position, "`language` is for text, and this target has none", "Add `text`, or remove the key.")
	}
	if apart := n.get("apart"); apart != nil && n.get("near") == nil {
		l.fail(apart.Position, "`apart` is the way from the target under `near`, and there is none", "Add `near`, or remove the key.")
	}
	if index := n.get("index"); index != nil && n.get("near") != nil {
		l.fail(index.Position, "`index` and `near` both choose among equal matches", "Keep one of them.")
	}
}

func (l *loader) screenOf(t *Target) image.Point { return cmp.Or(t.Screen, l.suite.Screen) }

func (l *loader) useText(t *Target, n *node) {
	if t.Text = l.name(n); t.Text != "" && ocr.Check(t.Text) != nil {
		l.fail(n.Position, "the text has no letter or digit to be read by", "Use an image of it.")
	}
	t.Position, l.suite.texts = n.Position, append(l.suite.texts, t)
}

var languageSyntax = regexp.MustCompile(`^[a-z]{3}\w*(\+[a-z]{3}\w*)*$`)

func (l *loader) language(n *node) string {
	language, _ := parsed(l, n, "a language", "Write it as tesseract does, such as deu, chi_sim or jpn+eng.", func(text string) (string, bool) {
		return text, languageSyntax.MatchString(text)
	})
	return language
}

func (l *loader) index(n *node) int {
	index, _ := parsed(l, n, "an index", "Count in reading order from 1, or from -1 for the last.", func(text string) (int, bool) {
		i, err := strconv.Atoi(text)
		return i, err == nil && i != 0
	})
	return index
}

func (l *loader) checkNear(t *Target, n *node, targets int) {
	if t.Near == nil {
		return
	}
	if t.Near.Name != "" && !t.Near.Visible() && (l.targets[t.Near.Name] != nil || t.Near.Point != nil) {
		l.fail(n.Position, fmt.Sprintf("the target %s has no image or text, so nothing can be found near it", t.Near.Name), "Give it one; for a fixed place, use `region`.")
	}
	for next := t.Near; next != nil && targets >= 0; next, targets = next.Near, targets-1 {
		if next == t {
			l.fail(n.Position, fmt.Sprintf("the target %s is found by way of itself", t.Name), "Name a target under `near` that can be found without this one.")
			t.Near = nil
		}
	}
}

// Texts returns the targets that are found by their text, in the order written.
func (s *Suite) Texts() []*Target { return s.texts }

// target reads a target's name or a bare [x, y]. It never returns nil.
func (l *loader) target(n *node) *Target {
	if n.kind == listNode {
		t := &Target{Point: l.point(n, l.suite.Screen)}
		if t.Point != nil {
			t.Name = fmt.Sprintf("[%d, %d]", t.Point.X, t.Point.Y)
		}
		return t
	}
	name := l.name(n)
	if t := l.targets[name]; t != nil {
		return t
	}
	t := &Target{Name: name}
	if name == "" {
		return t
	}
	if path := imageFolder + "/" + name + ".png"; exists(l.locate(path)) {
		l.targets[name] = t
		l.useImage(t, n, path)
	} else if !l.full() {
		known := slices.AppendSeq(slices.Clone(l.imageNames()), maps.Keys(l.targets))
		n = l.asCalled(n)
		l.undeclared(n, "target", slices.Values(known), fmt.Sprintf("Save its picture as %s/%s.png, or declare it under `targets`.", imageFolder, n.text))
	}
	return t
}

// visible reads a target that is to be looked for. A point is always there,
// so looking for one would prove nothing.
func (l *loader) visible(n *node) *Target {
	t := l.target(n)
	if t.Point != nil && !t.Visible() {
		l.fail(n.Position, fmt.Sprintf("the target %s is only a point, which cannot be seen", t.Name), "Use a target that has an image or text.")
	}
	return t
}
