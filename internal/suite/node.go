package suite

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/unicode/norm"
)

// A node is a YAML value with its aliases and merges resolved. Scalars are all
// text as written: the key that they belong to decides what they mean.
type node struct {
	Position
	kind    nodeKind
	text    string
	null    bool // nothing, ~ or null: an empty list or mapping where one is wanted
	items   []*node
	entries []entry
	height  int // the levels of collections in it
}

type nodeKind int

const (
	scalarNode nodeKind = iota
	listNode
	mappingNode
	brokenNode // reported already, so readers pass over it in silence
)

type entry struct{ key, value *node }

// get returns a mapping's value for the key, or nil.
func (n *node) get(key string) *node {
	for _, e := range n.entries {
		if e.key.text == key {
			return e.value
		}
	}
	return nil
}

// empty reports whether the node is nothing, or a collection of nothing.
func (n *node) empty() bool {
	return n.null || (n.kind == listNode || n.kind == mappingNode) && len(n.items)+len(n.entries) == 0
}

// String describes the node in a message. It leaves ${NAME} as written, so
// that no message holds a secret, or a piece of one.
func (n *node) String() string {
	switch {
	case n.kind == listNode:
		return "a list"
	case n.kind == mappingNode:
		return "a mapping"
	case n.null && n.text == "":
		return "nothing"
	default:
		return fmt.Sprintf("%.200q", n.text)
	}
}

// A treeBuilder turns one file's YAML into nodes. An alias shares its anchor's
// node and is charged its full size, so a runaway file is refused in linear time.
type treeBuilder struct {
	*loader
	file    string
	anchors map[*yaml.Node]anchored
	size    int // about the bytes so far, had the aliases been written out
	refused bool
}

type anchored struct {
	node *node
	size int
}

func (b *treeBuilder) tree(y *yaml.Node) *node {
	if n := b.build(y, 0); !b.refused {
		return n
	}
	return &node{kind: brokenNode}
}

func (b *treeBuilder) build(y *yaml.Node, depth int) *node {
	n := &node{Position: Position{b.file, y.Line, y.Column}, kind: brokenNode}
	if b.refused {
		return n
	}
	if y.Kind == yaml.AliasNode {
		return b.alias(y, n, depth)
	}
	if depth > maxNesting {
		b.tooDeep(n.Position)
		b.refused = true
		return n
	}
	before := b.size
	b.size += len(y.Value) + 2 // with the least that parts it from the next
	children := make([]*node, len(y.Content))
	for i, c := range y.Content {
		children[i] = b.build(c, depth+1)
		n.height = max(n.height, children[i].height+1)
	}
	switch {
	case strings.HasPrefix(y.Tag, "!") && !strings.HasPrefix(y.Tag, "!!"):
		b.fail(n.Position, "YAML reads a leading ! as a tag, and suites have no tags", "Put the text in 'single quotes'.")
	case y.Kind == yaml.SequenceNode:
		n.kind, n.items = listNode, children
	case y.Kind == yaml.MappingNode:
		n.kind, n.entries = mappingNode, b.pair(children)
	default:
		n.kind, n.text, n.null = scalarNode, ShowBraces(y.Value), y.Tag == "!!null"
	}
	if y.Anchor != "" {
		b.anchors[y] = anchored{n, b.size - before}
	}
	return n
}

func (b *treeBuilder) alias(y *yaml.Node, broken *node, depth int) *node {
	a, complete := b.anchors[y.Alias]
	b.size += a.size
	switch {
	case !complete:
		b.fail(broken.Position, fmt.Sprintf("the alias *%s stands inside its own anchor", y.Value), "Use `repeat` to run steps again.")
	case b.size > MaxFileBytes:
		b.fail(broken.Position, fmt.Sprintf("with its aliases written out, the file is larger than %d MB", MaxFileBytes>>20),
			"Use routines and `repeat` in place of aliases of aliases.")
	case depth+a.node.height > maxNesting:
		b.tooDeep(broken.Position)
	default:
		return a.node
	}
	b.refused = true
	return broken
}

// pair makes a mapping's entries from its keys and values in turn. Its own
// keys win over merged ones, and earlier merges over later.
func (b *treeBuilder) pair(children []*node) []entry {
	entries := make([]entry, 0, len(children)/2)
	seen := map[string]*node{}
	var merges []*node
	for i := 0; i < len(children); i += 2 {
		key, value := children[i], children[i+1]
		if key.kind != scalarNode {
			b.mismatch(key, "a key", "Write `key: value`. Text that starts with a bracket needs 'single quotes'.")
			continue
		}
		if !norm.NFC.IsNormalString(key.text) {
			key = &node{Position: key.Position, text: norm.NFC.String(key.text)}
		}
		if first := seen[key.text]; first != nil {
			b.fail(key.Position, fmt.Sprintf("the key %s is written twice, first on line %d", key, first.Line), "Remove or rename one of them.")
			continue
		}
		seen[key.text] = key
		if value.null && value.text == "" {
			value = &node{Position: key.Position, null: true} // there is nothing else to point at
		}
		switch {
		case key.text != "<<":
			entries = append(entries, entry{key, value})
		case value.kind == listNode:
			merges = value.items
		default:
			merges = []*node{value}
		}
	}
	for _, merge := range merges {
		if merge.kind != mappingNode {
			b.mismatch(merge, "a mapping to merge", "Write `<<: *NAME`, where &NAME marks a mapping.")
		}
		for _, e := range merge.entries {
			if seen[e.key.text] == nil {
				seen[e.key.text] = e.key
				entries = append(entries, e)
			}
		}
	}
	return entries
}

func (l *loader) tooDeep(at Position) {
	l.fail(at, fmt.Sprintf("this is nested more than %d levels deep", maxNesting), "Write it with fewer levels.")
}
