package suite

import (
	"fmt"
	"maps"
	"slices"
)

func (l *loader) declareTargets(n *node) {
	for _, e := range l.named(n, "start: images/start.png") {
		t := &Target{Name: e.key.text}
		l.targets[t.Name] = t
		switch {
		case e.value.null: // not mapped yet
		case e.value.kind == listNode:
			l.mismatch(e.value, "an image's path or a mapping", "For a fixed place, write {point: [x, y]}.")
		default:
			l.shortOrFields(e.value, "a target",
				field{"image", optional, func(n *node) { l.useImage(t, n, l.filled(n)) }},
				field{"region", optional, into(&t.Region, l.region)},
				field{"point", optional, into(&t.Point, l.point)},
			)
			if region := e.value.get("region"); region != nil && e.value.get("image") == nil {
				l.fail(region.Position, "a region tells where to look for an image, and this target has none", "Add `image`, or remove the region.")
			}
		}
	}
}

// target reads a target's name or a bare [x, y]. It never returns nil.
func (l *loader) target(n *node) *Target {
	if n.kind == listNode {
		t := &Target{Point: l.point(n)}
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
		l.undeclared(n, "target", slices.Values(known), fmt.Sprintf("Save its picture as %s/%s.png, or declare it under `targets`.", imageFolder, n.text))
	}
	return t
}

// visible reads a target that is to be looked for. A point is always there,
// so looking for one would prove nothing.
func (l *loader) visible(n *node) *Target {
	t := l.target(n)
	if t.Point != nil && t.ImagePath == "" {
		l.fail(n.Position, fmt.Sprintf("the target %s is only a point, which cannot be seen", t.Name), "Use a target that has an image.")
	}
	return t
}
