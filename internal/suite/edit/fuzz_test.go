package edit

import (
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// FuzzEdit makes one edit anywhere in a file. It may be refused; if not, the file says what was asked.
func FuzzEdit(f *testing.F) {
	for _, seed := range []string{
		"# top\n- id: é勇\n  title: 'it''s'  # why\n  steps:\n  - tap: [1, 2]\n  - {see: ${X}, title: }\n",
		"title: >- # c\r\n  one\r\n\r\n  two\r\nsteps: &s\r\n  - \"a \\\"\r\n    b\"\r\nagain: *s",
		"\uFEFF{steps: [tap: a, # ]\n ], title: !!str x, ? b : []}",
		"? [a]\n: - - b\n    - title:\n",
		"? a", "[&x''*x:]", "- &${A} a\n- *${A}",
	} {
		for how := range uint8(5) {
			f.Add(seed, how, how, "New: ${X}")
		}
	}
	f.Fuzz(func(t *testing.T, text string, where, how uint8, value string) {
		file := &File{Path: "a.yaml", eol: "\n", stored: []byte(text)}
		if file.read(file.stored) != nil || !utf8.ValidString(value) {
			return
		}
		var places []*yaml.Node
		Holds(file.Root, func(n *yaml.Node) bool {
			if n.Kind == yaml.MappingNode || n.Kind == yaml.SequenceNode {
				places = append(places, n)
			}
			return false
		})
		if len(places) == 0 {
			return
		}
		adds, err := editAt(file, places[int(where)%len(places)], int(how), value)
		if err != nil || file.Settle() != nil {
			return
		}
		if adds && !Holds(file.Root, func(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && TextOf(n) == TextOf(Text(value)) }) {
			t.Errorf("%q is not in %q", value, file.text)
		}
		if _, settled := file.Bytes(); (Marked(settled) == nil) != (Marked(file.stored) == nil) {
			t.Errorf("the byte order mark changed: %q", settled)
		}
	})
}

func editAt(f *File, n *yaml.Node, how int, value string) (adds bool, err error) {
	kind, i, key := how%5, how/5%max(len(n.Content), 1), "title"
	mapping := n.Kind == yaml.MappingNode
	if mapping && len(n.Content) > 0 {
		key = n.Content[i&^1].Value
	}
	switch {
	case mapping && kind == 0:
		return false, f.Delete(n, key)
	case mapping && kind == 1:
		return true, f.Set(n, "title", Text(value), key)
	case mapping && kind == 2:
		return true, f.Set(n, key, Lines(List(Text(value))), "")
	case mapping:
		return true, f.Set(n, key, Text(value), "")
	case kind == 0 && len(n.Content) > 0:
		return false, f.Remove(n, i)
	case kind == 1:
		return true, f.Insert(n, i, Map(Text("tap"), Text(value)))
	}
	return true, f.Append(n, Text(value))
}
