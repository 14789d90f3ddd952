package edit

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"midwatch/internal/suite"
)

// The parser tells only where a node starts. This file finds where it ends.

const (
	breaks = "\r\n\u0085\u2028\u2029"
	spaces = " \t" + breaks
)

type place struct{ line, column, offset int }

func (f *File) start(n *yaml.Node) int {
	p := f.last // going on from it keeps a file of one long line linear
	if p.line != n.Line || p.column > n.Column {
		p = place{n.Line, 1, f.lines[min(n.Line, len(f.lines))-1]}
	}
	for ; p.column < n.Column; p.column++ {
		_, size := utf8.DecodeRuneInString(f.text[p.offset:])
		p.offset += size
	}
	f.last = p
	return p.offset
}

// until returns the offset of the next of some characters, or the text's end.
func (f *File) until(at int, chars string) int {
	if i := strings.IndexAny(f.text[at:], chars); i >= 0 {
		return at + i
	}
	return len(f.text)
}

func (f *File) nextLine(at int) int {
	at = f.until(at, breaks)
	if strings.HasPrefix(f.text[at:], "\r\n") {
		return at + 2
	}
	_, size := utf8.DecodeRuneInString(f.text[at:])
	return at + size
}

func (f *File) skip(at int, chars string) int {
	return len(f.text) - len(strings.TrimLeft(f.text[at:], chars))
}

// token passes over some characters, and over comments, anchors and tags.
func (f *File) token(at int, chars string) int {
	for at = f.skip(at, chars); at < len(f.text); at = f.skip(at, chars) {
		switch f.text[at] {
		case '#':
			at = f.until(at, breaks)
		case '&':
			at = f.until(at, spaces+",[]{}")
		case '!':
			at = f.until(at, spaces)
		default:
			return at
		}
	}
	return at
}

func isEmpty(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 }
func isFlow(n *yaml.Node) bool  { return n.Style&yaml.FlowStyle != 0 }
func isBlockText(n *yaml.Node) bool {
	return n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
}

// end returns the offset after a node's last character.
func (f *File) end(n *yaml.Node) int {
	switch {
	case n.Kind == yaml.AliasNode:
		return f.start(n) + len("*"+suite.ShowBraces(n.Value))
	case isEmpty(n):
		return f.start(n)
	case n.Kind == yaml.ScalarNode:
		return f.scalarEnd(n)
	}
	opening := f.token(f.start(n), spaces)
	at := min(opening+1, len(f.text))
	if last := lastRead(n); last != nil {
		at = f.end(last)
	}
	if !isFlow(n) || n.Kind == yaml.MappingNode && !strings.HasPrefix(f.text[opening:], "{") { // as in [tap: a]
		return at
	}
	return min(f.token(at, spaces+",:")+1, len(f.text))
}

// lastRead returns the last of a collection's nodes that stands in the text, or nil.
func lastRead(n *yaml.Node) *yaml.Node {
	for i := len(n.Content) - 1; i >= 0; i-- {
		if n.Content[i].Line > 0 {
			return n.Content[i]
		}
	}
	return nil
}

func (f *File) scalarEnd(n *yaml.Node) int {
	at := f.token(f.start(n), spaces)
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		quote := f.text[at]
		for at++; at < len(f.text); at++ {
			if quote == '"' && f.text[at] == '\\' || quote == '\'' && strings.HasPrefix(f.text[at:], "''") {
				at++
			} else if f.text[at] == quote {
				return at + 1
			}
		}
		return len(f.text)
	}
	if isBlockText(n) {
		at = f.until(at, breaks)
	}
	// With no escapes, the text is the value but for its white space.
	for word := range strings.FieldsFuncSeq(suite.ShowBraces(n.Value), func(r rune) bool { return strings.ContainsRune(spaces, r) }) {
		at = min(f.skip(at, spaces)+len(word), len(f.text))
	}
	return at
}

// dash returns the offset of the dash before an item of a list of several lines.
func (f *File) dash(list *yaml.Node, i int) int {
	if i == 0 {
		return f.token(f.start(list), spaces)
	}
	return f.token(f.end(list.Content[i-1]), spaces)
}

// indent counts the spaces before an offset.
func (f *File) indent(at int) int { return at - len(strings.TrimRight(f.text[:at], " ")) }

// below returns the end of the line at an offset, or of the comments under it
// that are indented further than indent, and so belong to it.
func (f *File) below(at, indent int) int {
	at = f.until(at, breaks)
	for line := f.nextLine(at); line < len(f.text); line = f.nextLine(line) {
		first, end := f.skip(line, " \t"), f.until(line, breaks)
		if first == end {
			continue
		}
		if f.text[first] != '#' || first-line <= indent {
			break
		}
		at = end
	}
	return at
}
