package edit

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Remove takes item i out of a list, with the comments on its own lines.
// The list must have no edit that is not settled.
func (f *File) Remove(list *yaml.Node, i int) error {
	if list.Kind != yaml.SequenceNode {
		return f.refuse(list, "this is not written out as a list")
	}
	if isFlow(list) {
		return f.cut(list, i, i+1, f.start(list.Content[i]))
	}
	return f.cut(list, i, i+1, f.dash(list, i))
}

// Delete is [File.Remove] for a mapping's key, which need not be there.
func (f *File) Delete(mapping *yaml.Node, key string) error {
	i := index(mapping, key)
	if i < 0 {
		return nil
	}
	return f.cut(mapping, i, i+2, f.start(mapping.Content[i]))
}

// cut takes out the nodes from i up to j, whose text starts at from.
func (f *File) cut(n *yaml.Node, i, j, from int) error {
	last := n.Content[j-1]
	if f.Shared(last) {
		return f.refuse(last, "this is shared through an alias")
	}
	to := f.end(last)
	switch margin := from - f.indent(from); {
	case isFlow(n):
		if comma := f.token(to, spaces); strings.HasPrefix(f.text[comma:], ",") {
			next := f.skip(comma+1, " ")
			if strings.HasPrefix(f.text[next:], "#") { // a comment needs its space
				next = comma + 1
			}
			f.splices = append(f.splices, splice{comma, next, ""})
		} else if i > 0 {
			comma = f.token(f.end(n.Content[i-1]), spaces)
			if f.skip(comma+1, spaces) == from {
				from = comma
			}
		}
		f.splices = append(f.splices, splice{from, to, ""})
	case j-i == len(n.Content): // with nothing in its place, it would be null
		f.splices = append(f.splices, splice{from, f.until(to, breaks), "  " + flow(&yaml.Node{Kind: n.Kind})})
	case !slices.Contains(f.lines, margin):
		return f.refuse(last, "this does not start a line")
	default:
		if to = f.until(to, breaks); to == len(f.text) { // the file goes on ending without a line break
			margin = len(strings.TrimSuffix(f.text[:margin], f.eol))
		}
		f.splices = append(f.splices, splice{margin, f.nextLine(to), ""})
	}
	n.Content = slices.Delete(n.Content, i, j)
	return nil
}

// Shared reports whether an alias stands for a node, or for one that holds it.
func (f *File) Shared(n *yaml.Node) bool {
	return Holds(f.Root, func(alias *yaml.Node) bool {
		return alias.Kind == yaml.AliasNode && Holds(alias.Alias, func(inner *yaml.Node) bool { return inner == n })
	})
}

// Holds reports whether a node, or any that is written inside it, passes a test.
func Holds(n *yaml.Node, test func(*yaml.Node) bool) bool {
	return n != nil && (test(n) || slices.ContainsFunc(n.Content, func(inner *yaml.Node) bool { return Holds(inner, test) }))
}
