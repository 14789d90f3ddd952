package draft

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v4"

	"midwatch/internal/suite"
	"midwatch/internal/suite/edit"
)

// A change gathers the edits of one save in memory, and makes them all or none.
type change struct {
	writer
	folder   *Folder
	root     *os.Root
	files    []*edit.File // in the order in which they load, so the suite file is first
	pictures []edit.Content
	newNames []string // of pictures, without the extension
	unused   []string // pictures to remove, by their paths in the suite
	done     []func() // tell the draft what was saved
	notes    []string
}

// change loads the suite as it is now, lets plan edit it, and writes the result.
func (f *Folder) change(plan func(*change)) (notes []string, _ error) {
	s, err := f.load()
	if err != nil {
		return nil, fmt.Errorf("nothing was written, since the suite's files have a mistake now; mend it and reload:\n%w", err)
	}
	c := &change{writer: writer{suite: s, names: map[*Target]string{}}, folder: f}
	if c.root, err = os.OpenRoot(s.Dir); err != nil {
		return nil, err
	}
	defer c.root.Close()
	paths, err := suite.FilesBeside(filepath.Join(s.Dir, s.File))
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		file, err := edit.Open(path)
		if err != nil {
			return nil, err
		}
		c.files = append(c.files, file)
	}
	if plan(c); c.err != nil {
		return nil, c.err
	}
	if err := c.write(); err != nil {
		return nil, err
	}
	for _, tell := range c.done {
		tell()
	}
	return c.notes, nil
}

func (c *change) write() error {
	contents := slices.Clone(c.pictures) // first, so that no file ever names a picture that is missing
	for _, file := range c.files {
		read, edited := file.Bytes()
		if bytes.Equal(read, edited) {
			continue
		}
		if now, _ := os.ReadFile(file.Path); !bytes.Equal(now, read) || !bytes.Equal(read, c.folder.read[file.Path]) {
			return changed(c.local(file.Path))
		}
		contents = append(contents, edit.Content{Path: file.Path, Data: edited})
	}
	var old []edit.Content
	for _, content := range contents {
		data, err := c.root.ReadFile(c.local(content.Path))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("nothing was written, since %s is no plain file inside the suite; if a link leads to it, put the real thing in its place: %w", c.local(content.Path), err)
		}
		old = append(old, edit.Content{Path: content.Path, Data: data})
	}
	err := edit.Write(contents...)
	if err == nil {
		if err = c.folder.Reload(nil); err != nil {
			err = fmt.Errorf("not saved, since the suite would not load:\n%w", err)
		}
	}
	if err != nil {
		return errors.Join(err, undo(contents, old))
	}
	for _, path := range c.unused {
		_ = c.root.Remove(path) // a picture that stays does no harm
	}
	return nil
}

// undo puts back what was replaced, unless somebody else has written there since.
func undo(written, old []edit.Content) (err error) {
	for i, was := range slices.Backward(old) {
		switch now, _ := os.ReadFile(was.Path); {
		case !bytes.Equal(now, written[i].Data):
		case was.Data == nil:
			err = errors.Join(err, os.Remove(was.Path))
		default:
			err = errors.Join(err, edit.Write(was))
		}
	}
	return err
}

// local returns a file's path in the suite.
func (c *change) local(path string) string {
	rel, _ := filepath.Rel(c.suite.Dir, path) // both are absolute
	return filepath.ToSlash(rel)
}

// A spot finds a node of a file anew after each edit.
type spot struct {
	file *edit.File
	node func() *yaml.Node
}

func top(file *edit.File) spot { return spot{file, func() *yaml.Node { return file.Root }} }

func (s spot) under(key string) spot {
	return spot{s.file, func() *yaml.Node { return edit.Get(s.node(), key) }}
}

// edit makes one edit of the node at a spot.
func (c *change) edit(at spot, do func(*yaml.Node) error) {
	switch n := at.node(); {
	case c.err != nil:
	case n == nil:
		c.fail(changed(c.local(at.file.Path)))
	case at.file.Shared(n):
		c.fail(fmt.Errorf("%s:%d: this is shared through a YAML alias, so more than it would change; write it out in an editor, and reload", c.local(at.file.Path), n.Line))
	default:
		if c.fail(do(n)); c.err == nil {
			c.fail(at.file.Settle())
		}
	}
}

// set gives a key a value. A new key goes after the last of those named that is there.
func (c *change) set(at spot, key string, value *yaml.Node, after ...string) {
	if old := at.under(key).node(); old != nil && edit.Line(old) == edit.Line(value) {
		return
	} else if old != nil && old.Kind == yaml.SequenceNode && old.Style&yaml.FlowStyle == 0 {
		c.delete(at, key)
	}
	c.edit(at, func(n *yaml.Node) error {
		before := ""
		for _, name := range after {
			if edit.Get(n, name) != nil {
				before = name
			}
		}
		return at.file.Set(n, key, value, before)
	})
}

func (c *change) delete(at spot, key string) {
	if at.under(key).node() != nil {
		c.edit(at, func(n *yaml.Node) error { return at.file.Delete(n, key) })
	}
}

// sections are the keys of a suite file, in the order that puts a new one where a reader looks for it.
var sections = []string{"platforms", "devices", "log", "targets", "screens", "popups", "routines", "cases"}

// start gives the suite file a section with its first content, unless it has one with some.
func (c *change) start(section string, content *yaml.Node) bool {
	at := top(c.files[0])
	if !edit.Vacant(at.under(section).node()) {
		return false
	}
	c.set(at, section, edit.Lines(content), sections[:slices.Index(sections, section)]...)
	return true
}

func (c *change) section(name string) spot { return top(c.files[0]).under(name) }

// declare gives a key of one of the suite file's sections a value.
func (c *change) declare(section, key string, value *yaml.Node) {
	if !c.start(section, pair(edit.Map(), key, value)) {
		c.set(c.section(section), key, value)
	}
}

func (c *change) push(at spot, item *yaml.Node) {
	c.edit(at, func(list *yaml.Node) error { return at.file.Append(list, item) })
}

// mentioned reports whether any of some texts stands in the files, outside a section's own entry of that name.
func (c *change) mentioned(section, name string, texts ...string) bool {
	own := c.section(section).node()
	return slices.ContainsFunc(c.files, func(file *edit.File) bool {
		return edit.Holds(file.Root, func(n *yaml.Node) bool {
			if n.Kind != yaml.ScalarNode || !slices.Contains(texts, edit.TextOf(n)) {
				return false
			}
			isKey := own != nil && slices.Contains(own.Content, n) && slices.Index(own.Content, n)%2 == 0
			return !isKey && !edit.Holds(edit.Get(own, name), func(inner *yaml.Node) bool { return inner == n })
		})
	})
}
