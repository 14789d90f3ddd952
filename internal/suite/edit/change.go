package edit

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Start gives a file that holds nothing its content, after any comments.
func (f *File) Start(comment string, root *yaml.Node) {
	text := strings.TrimPrefix(block(root, ""), "\n") + "\n"
	if comment != "" {
		text = "# " + comment + "\n" + text
	}
	if f.text != "" && !strings.HasSuffix(f.text, f.eol) {
		text = "\n" + text
	}
	f.Root = root
	f.insert(len(f.text), text)
}

func (f *File) insert(at int, text string) { f.splices = append(f.splices, splice{at, at, text}) }

// Set gives a mapping's key a value. A new key goes after the key named by
// after or, if there is none, last. A value with an anchor is refused, since
// its aliases would change too.
func (f *File) Set(mapping *yaml.Node, key string, value *yaml.Node, after string) error {
	if mapping.Kind != yaml.MappingNode || mapping.Line == 0 {
		return f.refuse(mapping, "this is not written out as a mapping")
	}
	i := index(mapping, key)
	if i < 0 {
		f.add(mapping, Map(Text(key), value), after)
		return nil
	}
	old := mapping.Content[i+1]
	switch {
	case old.Anchor != "":
		return f.refuse(old, "the value is shared as &"+old.Anchor)
	case old.Line == 0:
		return f.refuse(mapping, "the value has an edit that is not saved")
	case isLines(value) && !isFlow(mapping) && f.isBlank(mapping.Content[i], old):
		colon := f.skip(f.end(mapping.Content[i]), " \t")
		if !strings.HasPrefix(f.text[colon:], ":") {
			return f.refuse(mapping.Content[i], "this is not written as `key: value`")
		}
		end := max(colon+1, f.end(old))
		f.splices = append(f.splices, splice{colon + 1, end, ""})
		f.insert(f.until(end, breaks), block(value, strings.Repeat(" ", mapping.Content[0].Column+1)))
	case Vacant(old) && isFlow(old) && old.Kind == value.Kind: // its brackets may hold a comment
		f.addInBrackets(old, nil, value)
	case isEmpty(old):
		at := f.end(mapping.Content[i])
		to := f.skip(at, " \t")
		if strings.HasPrefix(f.text[to:], ":") {
			to++
		}
		f.splices = append(f.splices, splice{at, to, ": " + flow(value)})
	case isBlockText(old): // its first line may hold a comment
		at := f.start(old)
		header := f.until(f.token(at, spaces), spaces)
		f.splices = append(f.splices, splice{at, header, flow(value)}, splice{f.until(header, breaks), f.until(f.end(old), breaks), ""})
	case old.Kind == yaml.SequenceNode && !isFlow(old):
		return f.refuse(old, "a list of several lines can only be added to")
	default:
		f.splices = append(f.splices, splice{f.start(old), f.end(old), flow(value)})
	}
	mapping.Content[i+1] = value
	return nil
}

// isBlank reports whether a key's value holds nothing, not even a comment.
func (f *File) isBlank(key, value *yaml.Node) bool {
	return isEmpty(value) || Vacant(value) && !strings.Contains(f.text[f.end(key):f.end(value)], "#")
}

// Vacant reports whether a value is missing, null, [] or {}.
func Vacant(n *yaml.Node) bool {
	return n == nil || n.Tag == "!!null" || isFlow(n) && len(n.Content) == 0
}

func (f *File) add(mapping, pair *yaml.Node, after string) {
	i, before := len(mapping.Content), lastRead(mapping)
	if j := index(mapping, after); j >= 0 && mapping.Content[j+1].Line > 0 {
		i, before = j+2, mapping.Content[j+1]
	}
	if isFlow(mapping) {
		f.addInBrackets(mapping, before, pair)
	} else {
		indent := mapping.Content[0].Column - 1
		f.insert(f.below(f.end(before), indent), block(pair, strings.Repeat(" ", indent)))
	}
	mapping.Content = slices.Insert(mapping.Content, i, pair.Content...)
}

// Append adds items to the end of a list, in the list's own style.
func (f *File) Append(list *yaml.Node, items ...*yaml.Node) error {
	switch {
	case list.Kind != yaml.SequenceNode || list.Line == 0:
		return f.refuse(list, "this is not written out as a list")
	case len(items) == 0:
	case isFlow(list):
		f.addInBrackets(list, lastRead(list), List(items...))
	default:
		indent := f.indent(f.dash(list, 0))
		f.insert(f.below(f.end(list), indent), block(List(items...), strings.Repeat(" ", indent)))
	}
	list.Content = append(list.Content, items...)
	return nil
}

// Insert puts an item before a list's item i, or last.
func (f *File) Insert(list *yaml.Node, i int, item *yaml.Node) error {
	if i == len(list.Content) || list.Kind != yaml.SequenceNode {
		return f.Append(list, item)
	}
	if isFlow(list) {
		f.insert(f.start(list.Content[i]), flow(item)+", ")
	} else {
		dash := f.dash(list, i)
		margin := strings.Repeat(" ", f.indent(dash))
		if text := block(List(item), margin); i == 0 {
			f.insert(dash, strings.TrimLeft(text, "\n ")+"\n"+margin)
		} else {
			f.insert(f.below(f.end(list.Content[i-1]), len(margin)), text)
		}
	}
	list.Content = slices.Insert(list.Content, i, item)
	return nil
}

func (f *File) addInBrackets(collection, before, more *yaml.Node) {
	text := flow(more)
	if text = text[1 : len(text)-1]; len(collection.Content) > 0 {
		text = ", " + text
	}
	if before == nil {
		f.insert(f.token(f.start(collection), spaces)+1, text)
	} else {
		f.insert(f.end(before), text)
	}
}

func (f *File) refuse(n *yaml.Node, why string) error {
	return fmt.Errorf("%s:%d: %s", f.Path, n.Line, why)
}
