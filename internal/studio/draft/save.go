package draft

import (
	"cmp"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v4"

	"midwatch/internal/suite"
	"midwatch/internal/suite/edit"
)

// Save writes a draft, wholly or not at all. The notes tell of what else it bears on.
// A new case with no steps is left out, so that a screen or a popup can be saved alone.
func (f *Folder) Save(d *Draft) (notes []string, _ error) {
	return f.change(func(c *change) {
		c.logPattern("rpc", d.RPC, &d.stored.rpc)
		c.logPattern("state", d.State, &d.stored.state)
		added := c.targets(d)
		for _, s := range d.Screens {
			c.screen(s)
		}
		for _, p := range d.Popups {
			c.popup(p)
		}
		if d.stored.id != "" || len(d.Steps) > 0 {
			c.oneCase(d)
		} else {
			c.notes = append(c.notes, "The case has no steps yet, so it is not in the suite.")
		}
		for _, s := range d.Screens {
			if old := s.stored.name; old != "" && old != s.Name && !c.mentioned("screens", old, old) {
				c.delete(c.section("screens"), old)
			}
		}
		c.tidy(d, added)
	})
}

func (c *change) logPattern(key, pattern string, stored *string) {
	if pattern != "" && pattern != *stored {
		c.declare("log", key, c.pattern(pattern))
		c.done = append(c.done, func() { *stored = pattern })
	}
}

func (c *change) screen(s *Screen) {
	n := edit.Lines(pair(edit.Map(), "see", c.target(s.See)))
	if s.From != "" {
		pair(n, "from", edit.Text(s.From))
	}
	if len(s.Steps) > 0 {
		pair(n, "steps", c.steps(s.Steps))
	}
	now := storedEntry{s.Name, edit.Line(n)}
	at := c.section("screens").under(s.Name)
	switch {
	case at.node() == nil:
		c.declare("screens", s.Name, n)
	case now == s.stored || edit.Line(at.node()) == now.line:
	case s.stored.name != s.Name:
		c.fail(fmt.Errorf("the suite has a screen %q already; give this one another name", s.Name))
	default:
		c.rewrite(at, n, "see", "from", "steps")
	}
	c.done = append(c.done, func() { s.stored = now })
}

func (c *change) popup(p *Popup) {
	steps := []Step{{Verb: Tap, Target: p.See}}
	see, id := c.target(p.See), p.stored.name
	if id == "" {
		var taken []string
		for _, other := range items(c.section("popups").node()) {
			taken = append(taken, edit.TextOf(edit.Get(other, "id")))
		}
		id = free(slug(c.suite, see.Value, "popup"), taken)
	}
	n := pair(pair(pair(edit.Map(), "id", edit.Text(id)), "see", see), "steps", c.steps(steps))
	now := storedEntry{id, edit.Line(n)}
	switch at := (spot{c.files[0], func() *yaml.Node { return withID(items(c.section("popups").node()), id) }}); {
	case now == p.stored:
	case at.node() != nil:
		c.rewrite(at, n, "see", "steps")
	case !c.start("popups", edit.List(n)):
		c.push(c.section("popups"), n)
	}
	c.done = append(c.done, func() { p.stored = now })
}

// rewrite makes some keys of a mapping as they are in want, and leaves the others.
func (c *change) rewrite(at spot, want *yaml.Node, keys ...string) {
	for _, key := range keys {
		if value := edit.Get(want, key); value != nil {
			c.set(at, key, value)
		}
	}
	for _, key := range keys {
		if edit.Get(want, key) == nil {
			c.delete(at, key)
		}
	}
}

// noteFollower tells of a case that begins where the saved one ends.
func (c *change) noteFollower(id string) {
	later := c.suite.Cases[slices.Index(c.suite.Cases, findCase(c.suite, id))+1:]
	i := slices.IndexFunc(later, func(next *suite.Case) bool { return len(next.Steps) > 0 && cmp.Or(next.Skip, next.NA) == "" })
	if i >= 0 && later[i].At == nil {
		c.notes = append(c.notes, fmt.Sprintf("The case %s begins where this one ends. Run it, to see that it still passes.", later[i].ID))
	}
}
