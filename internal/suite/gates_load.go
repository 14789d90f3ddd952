package suite

import (
	"fmt"
	"maps"
	"math"
	"strings"

	"github.com/dustin/go-humanize"

	"midwatch/internal/event"
)

func (l *loader) frameBounds(n *node) (bounds []event.FrameBound) {
	var table []field
	for _, p := range []int{50, 90, 95, 99} {
		table = append(table, field{fmt.Sprint("p", p), optional, func(n *node) {
			bounds = append(bounds, event.FrameBound{Percentile: p, Most: l.duration(n)})
		}})
	}
	l.fields(n, "the frames gate", table...)
	l.bounded(n, "frames: {p95: 20ms}")
	return bounds
}

func (l *loader) loadBounds(n *node) (bounds []event.LoadBound) {
	entries := l.named(n, "CASE-ID: 5s")
	if l.bounded(n, "load: {CASE-ID: 5s}"); len(entries) == 0 {
		return nil
	}
	for _, e := range entries {
		id := l.name(e.key)
		if id != "" {
			l.gated = append(l.gated, gatedCase{id, e.key})
		}
		bounds = append(bounds, event.LoadBound{Case: id, Most: l.duration(e.value)})
	}
	return bounds
}

// A gatedCase is a case that the load gate names.
type gatedCase struct {
	id   string
	node *node
}

// checkGatedCases comes after the case files, which are read after the suite file.
func (l *loader) checkGatedCases() {
	for _, c := range l.gated {
		if _, known := l.ids[c.id]; !known {
			l.undeclared(c.node, "case", maps.Keys(l.ids), "The keys of the load gate are the ids of cases.")
		}
	}
}

// bounded reports a gate that is written with nothing in it, and so could never break.
func (l *loader) bounded(n *node, example string) {
	if n.null || n.kind == mappingNode && len(n.entries) == 0 {
		l.fail(n.Position, "this gate bounds nothing", "Give it a bound, such as `"+example+"`, or remove it.")
	}
}

func (l *loader) bytes(n *node) int64 {
	size, _ := parsed(l, n, "a size with a unit", "Write one above zero, such as 50MB or 1GiB.", ParseBytes)
	return size
}

// ParseBytes reads a size above zero, such as 50MB. A bare number would be bytes, which nobody means.
func ParseBytes(text string) (bytes int64, ok bool) {
	n, err := humanize.ParseBytes(text)
	return int64(n), err == nil && 0 < n && n <= math.MaxInt64 && strings.Trim(text, "0123456789., ") != ""
}
