package edit

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"midwatch/internal/lazy"
	"midwatch/internal/suite"
)

// Text makes a value that a suite reads as exactly this text, with no variables.
func Text(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: strings.ReplaceAll(text, "${", "$${")}
}

// Source makes a value that is written as it is given, so that its variables count.
// A number, a size or a duration gets no quotes.
func Source(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text, Tag: sourceTag}
}

// Lines marks a collection to be written with an entry a line, where its place allows.
func Lines(n *yaml.Node) *yaml.Node {
	n.Tag = linesTag
	return n
}

// These tags only choose a layout, and are never written.
const sourceTag, linesTag = "source", "lines"

func isLines(n *yaml.Node) bool { return n.Tag == linesTag && len(n.Content) > 0 }

// Line writes a value on one line, the same however it is laid out or quoted.
func Line(n *yaml.Node) string { return flow(plainCopy(n)) }

func plainCopy(n *yaml.Node) *yaml.Node {
	if n = resolve(n); n.Kind == yaml.ScalarNode {
		return Source(suite.ShowBraces(n.Value))
	}
	c := &yaml.Node{Kind: n.Kind}
	for _, inner := range n.Content {
		c.Content = append(c.Content, plainCopy(inner))
	}
	return c
}

// Map makes a mapping of keys and values in turn.
func Map(pairs ...*yaml.Node) *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Content: pairs} }

// List makes a list.
func List(items ...*yaml.Node) *yaml.Node { return &yaml.Node{Kind: yaml.SequenceNode, Content: items} }

// TextOf undoes [Text]. Variables stay as written, and nil is empty.
func TextOf(n *yaml.Node) string {
	if n == nil {
		return ""
	}
	return strings.ReplaceAll(suite.ShowBraces(resolve(n).Value), "$${", "${")
}

// Get returns what a mapping itself holds under a key, or nil.
func Get(mapping *yaml.Node, key string) *yaml.Node {
	if i := index(resolve(mapping), key); i >= 0 {
		return resolve(mapping).Content[i+1]
	}
	return nil
}

func index(mapping *yaml.Node, key string) int {
	for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func resolve(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

var (
	plain   = lazy.Regexp(`^(?:\pL|\./)(?:[\pL\pM\pN _./()-]*[\pL\pM\pN_./()-])?$`)
	bare    = lazy.Regexp(`^(?:true|-?\d[\w.]*|\$\{\w+\})$`)
	keyword = lazy.Regexp(`^(?i:null|true|false|yes|no|on|off|y|n)$`)
)

// flow writes a value on one line, in a form that is right inside brackets too.
func flow(n *yaml.Node) string {
	var parts []string
	switch n.Kind {
	case yaml.MappingNode:
		for i := 0; i < len(n.Content); i += 2 {
			parts = append(parts, flow(n.Content[i])+": "+flow(n.Content[i+1]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case yaml.SequenceNode:
		for _, item := range n.Content {
			parts = append(parts, flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		if plain().MatchString(n.Value) && !keyword().MatchString(n.Value) {
			return n.Value
		}
		if n.Tag == sourceTag && bare().MatchString(n.Value) {
			return n.Value
		}
		if n.Tag == sourceTag && !strings.ContainsFunc(n.Value, func(r rune) bool { return !strconv.IsPrint(r) }) {
			return "'" + strings.ReplaceAll(n.Value, "'", "''") + "'"
		}
		return strconv.Quote(n.Value) // YAML has all of Go's escapes
	}
}

// block writes a collection with an entry a line. Each line follows a line break.
func block(n *yaml.Node, indent string) string {
	var b strings.Builder
	switch n.Kind {
	case yaml.MappingNode:
		for i := 0; i < len(n.Content); i += 2 {
			b.WriteString("\n" + indent + flow(n.Content[i]) + ":")
			if value := n.Content[i+1]; isLines(value) {
				b.WriteString(block(value, indent+"  "))
			} else {
				b.WriteString(" " + flow(value))
			}
		}
	case yaml.SequenceNode:
		for _, item := range n.Content {
			b.WriteString("\n" + indent + "- " + strings.TrimLeft(block(item, indent+"  "), "\n "))
		}
	default:
	}
	if b.Len() == 0 {
		return flow(n)
	}
	return b.String()
}
