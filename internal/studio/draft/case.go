package draft

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/unicode/norm"

	"midwatch/internal/suite/edit"
)

func (c *change) oneCase(d *Draft) {
	now := storedCase{title: d.Title, at: d.At}
	now.id = norm.NFC.String(cmp.Or(c.suite.Secrets.Mask(strings.TrimSpace(d.ID)), d.stored.id, caseID(c.suite, d, d.Title)))
	for _, s := range d.Steps {
		now.steps = append(now.steps, c.line(s))
	}
	switch other := findCase(c.suite, now.id); {
	case other != nil && now.id != d.stored.id:
		c.fail(fmt.Errorf("the id %q is used at %s; give this case another", now.id, other.Position))
	case d.stored.id == "":
		c.newCase(d, now.id)
	default:
		c.oldCase(d, now)
	}
	c.done = append(c.done, func() {
		now.rpc, now.state = d.stored.rpc, d.stored.state
		d.ID, d.stored = now.id, now
	})
}

// newCase puts a case after all others. Anywhere else, it could come between two of which one follows on from the other.
func (c *change) newCase(d *Draft, id string) {
	n := pair(edit.Map(), "id", edit.Text(id))
	if d.Title != "" {
		pair(n, "title", c.text(d.Title))
	}
	if d.At != "" {
		pair(n, "at", edit.Text(d.At))
	}
	pair(n, "steps", c.steps(d.Steps))

	last := top(c.files[len(c.files)-1])
	switch list := last.under("cases"); {
	case len(c.files) == 1:
		if !c.start("cases", edit.List(n)) {
			c.push(list, n)
		}
	case list.node() != nil && edit.Vacant(list.node()):
		c.set(last, "cases", edit.Lines(edit.List(n)))
	case list.node() != nil:
		c.push(list, n)
	case last.node() != nil && last.node().Kind == yaml.SequenceNode:
		c.push(last, n)
	default: // it holds a single case, or none
		name := slug(c.suite, id, "case") + ".yaml"
		if name <= norm.NFC.String(filepath.Base(last.file.Path)) {
			name = stem(last.file.Path) + "_more.yaml"
		}
		file, err := edit.Open(filepath.Join(filepath.Dir(last.file.Path), name))
		if c.fail(err); err == nil {
			file.Start("", edit.List(n))
			c.fail(file.Settle())
			c.files = append(c.files, file)
		}
	}
}

func (c *change) oldCase(d *Draft, now storedCase) {
	was := d.stored
	i := slices.IndexFunc(c.files, func(file *edit.File) bool { return caseNode(file, was.id) != nil })
	if i < 0 || findCase(c.suite, was.id) == nil {
		c.fail(changed("the case " + was.id))
		return
	}
	at := spot{c.files[i], func() *yaml.Node { return caseNode(c.files[i], was.id) }}
	if !slices.Equal(linesOf(at.under("steps").node()), was.steps) {
		c.fail(changed(c.local(at.file.Path)))
	}
	switch now.title {
	case was.title:
	case "":
		c.delete(at, "title")
	default:
		c.set(at, "title", c.text(now.title), "id")
	}
	switch now.at {
	case was.at:
	case "":
		c.delete(at, "at")
	default:
		c.set(at, "at", edit.Text(now.at), "id", "title", "tags")
	}
	if !slices.Equal(now.steps, was.steps) {
		c.caseSteps(at, d.Steps, now.steps, was.steps)
		c.noteFollower(was.id)
	}
	if now.id != was.id {
		c.set(at, "id", edit.Text(now.id))
	}
	if old := findCase(c.suite, was.id); cmp.Or(old.Skip, old.NA) != "" {
		c.notes = append(c.notes, fmt.Sprintf("The case does not run while it has `skip` or `na`, at %s.", old.Position))
	}
}

// caseSteps turns the list have into want, and leaves the text of the steps that stay.
func (c *change) caseSteps(at spot, steps []Step, want, have []string) {
	list := at.under("steps")
	if edit.Vacant(list.node()) {
		c.set(at, "steps", c.steps(steps))
		return
	}
	places := align(steps, want, have)
	for i, s := range slices.Backward(steps) {
		if places[i] >= 0 {
			continue
		}
		// Adding before removing keeps the list from being empty, and so keeps its layout.
		after := slices.Max(append([]int{-1}, places[:i]...))
		c.edit(list, func(n *yaml.Node) error { return list.file.Insert(n, after+1, c.step(s)) })
	}
	for old := range slices.Backward(have) {
		if slices.Contains(places, old) {
			continue
		}
		shift, after := 0, -1
		for _, place := range places {
			if after = max(after, place); place < 0 && after < old {
				shift++
			}
		}
		c.edit(list, func(n *yaml.Node) error { return list.file.Remove(n, old+shift) })
	}
}

// align finds for each step its place in have, or -1. Steps that were read come first, since they cannot be written anew.
func align(steps []Step, want, have []string) []int {
	places := slices.Repeat([]int{-1}, len(steps))
	for _, read := range []bool{true, false} {
		from := 0
		for i, s := range steps {
			if (s.Written != "") == read {
				to := len(have)
				if next := slices.IndexFunc(places[i:], func(place int) bool { return place >= 0 }); next >= 0 {
					to = places[i+next]
				}
				if j := slices.Index(have[from:to], want[i]); j >= 0 {
					places[i] = from + j
				}
			}
			from = max(from, places[i]+1)
		}
	}
	return places
}

// caseNode finds a case in any of the forms that a file can have, or returns nil.
func caseNode(file *edit.File, id string) *yaml.Node {
	return withID(append(items(cmp.Or(edit.Get(file.Root, "cases"), file.Root)), file.Root), id)
}

func withID(nodes []*yaml.Node, id string) *yaml.Node {
	for _, n := range nodes {
		if norm.NFC.String(edit.TextOf(edit.Get(n, "id"))) == id {
			return n
		}
	}
	return nil
}

// items returns a copy of what a list holds. Any other node, and nil, holds none.
func items(list *yaml.Node) []*yaml.Node {
	if list == nil || list.Kind != yaml.SequenceNode {
		return nil
	}
	return slices.Clone(list.Content)
}
