package suite

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A field is one row of a mapping's key table.
type field struct {
	key  string
	need need
	read func(*node)
}

type need int

const (
	optional need = iota
	required
	either // exactly one of the table's keys with this need is written
)

// into makes a field's reader from a value's reader and the place for its result.
func into[T any](place *T, read func(*node) T) func(*node) {
	return func(n *node) { *place = read(n) }
}

// fields reads a mapping by its key table. The keys are read in the table's
// order, so a later one may rely on an earlier one.
func (l *loader) fields(n *node, what string, table ...field) {
	l.probe.noteTable(n, what, table)
	keys := func(needs ...need) (names []string) {
		for _, f := range table {
			if slices.Contains(needs, f.need) {
				names = append(names, f.key)
			}
		}
		return names
	}
	if n.kind != mappingNode && !n.null {
		l.mismatch(n, "a mapping for "+what, "Write `key: value` pairs. The keys are "+strings.Join(keys(optional, required, either), ", ")+".")
		return
	}
	meant := map[string]bool{} // keys that are misspelt, and so not missing as well
	for _, e := range n.entries {
		if slices.ContainsFunc(table, func(f field) bool { return f.key == e.key.text }) {
			continue
		}
		all := keys(optional, required, either)
		if best, slip := nearest(e.key.text, slices.Values(all)); slip {
			meant[best] = true
		}
		l.fail(e.key.Position, fmt.Sprintf("unknown key %s in %s", e.key, what),
			suggest(e.key.text, slices.Values(all))+"The keys are "+strings.Join(all, ", ")+".")
	}
	var chosen string
	var choice, excused bool
	for _, f := range table {
		value := n.get(f.key)
		if f.need == either {
			choice, excused = true, excused || meant[f.key]
		}
		if value == nil {
			if f.need == required && !meant[f.key] {
				l.fail(n.Position, fmt.Sprintf("%s needs the key %q", what, f.key), fmt.Sprintf("Add `%s:` with its value.", f.key))
			}
			continue
		}
		if f.need == either {
			if chosen != "" {
				l.fail(value.Position, fmt.Sprintf("%s has both %q and %q", what, chosen, f.key), "Keep one of them.")
			}
			chosen = f.key
		}
		f.read(value)
	}
	if choice && chosen == "" && !excused {
		l.fail(n.Position, what+" needs one of the keys "+strings.Join(keys(either), ", "), "Add one of them.")
	}
}

// shortOrFields reads a mapping, or a value that is short for a mapping with
// only the table's first key.
func (l *loader) shortOrFields(n *node, what string, table ...field) {
	if n.kind == mappingNode {
		l.fields(n, what, table...)
	} else {
		table[0].read(n)
	}
}

// named returns the entries of a mapping whose keys the user chooses.
func (l *loader) named(n *node, example string) []entry {
	if n.kind != mappingNode && !n.null {
		l.mismatch(n, "a mapping of names", "Write one entry a line, such as `"+example+"`.")
	}
	for _, e := range n.entries {
		l.checkName(e.key, e.key.text)
	}
	return n.entries
}

// list returns the items of a list.
func (l *loader) list(n *node, what string) []*node {
	if n.kind != listNode && !n.null {
		l.mismatch(n, "a list of "+what, "Start each on a line of its own with `- `.")
	}
	return n.items
}

// oneOrMore returns the items of a list, for which a lone value may stand.
func (l *loader) oneOrMore(n *node) []*node {
	if n.kind == scalarNode && !n.null {
		return []*node{n}
	}
	return l.list(n, "values")
}

// mismatch reports a value of the wrong shape.
func (l *loader) mismatch(n *node, want, remedy string) {
	if n.kind != brokenNode {
		l.fail(n.Position, fmt.Sprintf("expected %s, found %s", want, n), remedy)
	}
}

// undeclared reports a name that the suite file should have declared.
func (l *loader) undeclared(n *node, what string, known iter.Seq[string], remedy string) {
	if !l.blind && !l.full() {
		l.fail(n.Position, fmt.Sprintf("unknown %s %s", what, n), suggest(n.text, known)+remedy)
	}
}
