package suite

import (
	"fmt"
	"slices"
)

// maxCallBytes bounds the work on routines with arguments, whose steps are read
// anew for each set of values. A step counts as stepBytes.
const (
	maxCallBytes = 4 * MaxFileBytes
	stepBytes    = 100
)

// A call is one use of a routine with arguments.
type call struct {
	at     Position
	values map[string]string
	given  *node // the values as written
}

// declare reads what a routine takes. Its steps wait until their values are known.
func (l *loader) declare(n *node) *routine {
	r := &routine{node: n, bodies: map[string]block{}}
	if n.kind != mappingNode || n.get("args") == nil && n.get("steps") == nil {
		return r
	}
	r.node = &node{kind: brokenNode}
	l.fields(n, "a routine",
		field{"args", optional, func(n *node) {
			for _, item := range l.oneOrMore(n) {
				if !wholeVariable.MatchString(item.text) || slices.Contains(r.args, item.text) {
					l.mismatch(item, "a new argument's name", "Write each once, with letters, digits and _, as in `args: [item, price]`.")
					continue
				}
				r.args = append(r.args, item.text)
			}
		}},
		field{"steps", required, func(n *node) {
			r.node = n
			l.probe.noteLater(n, l.body)
		}},
	)
	return r
}

// arguments reads the values that a do gives, and reports whether all are there.
func (l *loader) arguments(name, with *node, r *routine) (call, bool) {
	c := call{at: name.Position, values: map[string]string{}, given: with}
	if len(r.args) == 0 {
		if with != nil && !with.empty() {
			l.fail(with.Position, fmt.Sprintf("the routine %s takes no arguments", name), "Remove `with`, or write the routine as {args: [NAME], steps: [...]}.")
		}
		return c, true
	}
	if with == nil {
		l.fail(name.Position, fmt.Sprintf("the routine %s needs its arguments", name), fmt.Sprintf("Write `do: {routine: %s, with: {%s: VALUE}}`.", name.text, r.args[0]))
		return c, false
	}
	var table []field
	for _, arg := range r.args {
		table = append(table, field{arg, required, func(n *node) {
			if value, ok := l.text(n); ok {
				c.values[arg] = value
			}
		}})
	}
	l.fields(with, "this call of "+name.String(), table...)
	return c, len(c.values) == len(r.args)
}

// asCalled returns what the call wrote for a value that is one argument, for a message to name.
func (l *loader) asCalled(n *node) *node {
	for arg := range l.call.values {
		if n.text == "${"+arg+"}" {
			return l.call.given.get(arg)
		}
	}
	return n
}

// spend counts work that is done for a call, and reports whether there is room for it.
func (l *loader) spend(bytes int) bool {
	if l.callBytes <= maxCallBytes && l.callBytes+bytes > maxCallBytes {
		l.fail(l.call.at, "written out for each set of arguments, the routines are too large", "Let fewer routines with arguments call each other.")
	}
	l.callBytes += bytes
	return l.callBytes <= maxCallBytes
}
