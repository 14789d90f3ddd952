package draft

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v4"

	"midwatch/internal/suite"
	"midwatch/internal/suite/edit"
)

// ErrChanged is wrapped by the error of a save that would overwrite what it has not read.
var ErrChanged = errors.New("was changed outside the studio")

// A Folder is a suite as it was last read.
type Folder struct {
	Suite *suite.Suite // replaced by Reload, Save and Recrop

	load func() (*suite.Suite, error)
	read map[string][]byte // its YAML files, by path
}

// Open reads a suite. It calls load now, and whenever the files have changed.
func Open(load func() (*suite.Suite, error)) (*Folder, error) {
	f := &Folder{load: load}
	if err := f.Reload(nil); err != nil {
		return nil, err
	}
	return f, nil
}

// Reload reads the files again, so that d, which may be nil, can be saved on top of them.
// What was changed in d's case comes into d, and the steps that were not saved follow it.
func (f *Folder) Reload(d *Draft) error {
	s, err := f.load()
	if err != nil {
		return err
	}
	paths, err := suite.FilesBeside(filepath.Join(s.Dir, s.File))
	if err != nil {
		return err
	}
	read := map[string][]byte{}
	for _, path := range paths {
		if read[path], err = os.ReadFile(path); err != nil {
			return err
		}
	}
	f.Suite, f.read = s, read
	if d == nil || d.stored.id == "" {
		return nil
	}
	now := &Draft{}
	if findCase(s, d.stored.id) != nil {
		if now, err = f.Case(d.stored.id); err != nil {
			return err
		}
	}
	f.merge(d, now)
	return nil
}

// merge brings into d what has become of its case in the files.
func (f *Folder) merge(d, now *Draft) {
	was := d.stored
	d.stored, d.stored.rpc, d.stored.state = now.stored, was.rpc, was.state
	if now.ID == "" { // it is gone, so what was recorded is a new case
		d.Steps = slices.DeleteFunc(d.Steps, func(s Step) bool { return s.Written != "" })
		return
	}
	if d.Title == was.title {
		d.Title = now.Title
	}
	if d.At == was.at {
		d.At = now.At
	}
	if slices.Equal(was.steps, now.stored.steps) {
		return
	}
	left, kept := slices.Clone(was.steps), map[string][]Step{}
	var unsaved []Step
	for _, s := range d.Steps {
		line := f.line(s)
		if i := slices.Index(left, line); i >= 0 {
			left, kept[line] = slices.Delete(left, i, i+1), append(kept[line], s)
		} else {
			unsaved = append(unsaved, s)
		}
	}
	d.Steps = nil
	for _, s := range now.Steps {
		if own := kept[s.Written]; len(own) > 0 {
			d.Steps, kept[s.Written] = append(d.Steps, own[0]), own[1:]
		} else if i := slices.Index(left, s.Written); i >= 0 { // removed from the draft
			left = slices.Delete(left, i, i+1)
		} else {
			d.Steps = append(d.Steps, s)
		}
	}
	d.Steps = append(d.Steps, unsaved...)
}

// Case opens one of the suite's cases.
func (f *Folder) Case(id string) (*Draft, error) {
	c := findCase(f.Suite, id)
	if c == nil {
		return nil, fmt.Errorf("the suite has no case %q; reload it, and choose one from the list", id)
	}
	file, err := edit.Open(filepath.Join(f.Suite.Dir, c.File))
	if err != nil {
		return nil, err
	}
	n := caseNode(file, id)
	if n == nil {
		return nil, fmt.Errorf("%s: the id of the case %q is not written out there; reload the suite, or change the case in an editor", c.Position, id)
	}
	list := edit.Get(n, "steps")
	if list == nil && len(c.Steps) > 0 || list != nil && (list.Kind == yaml.AliasNode || file.Shared(list)) || file.Shared(n) {
		return nil, fmt.Errorf("%s: the case %q shares its text with another through a YAML alias; change it in an editor, or record a new case", c.Position, id)
	}
	d := &Draft{ID: id, Title: c.Title}
	if c.At != nil {
		d.At = c.At.Name
	}
	d.stored = storedCase{id: id, title: d.Title, at: d.At, steps: linesOf(list)}
	if len(c.Steps) != len(d.stored.steps) {
		return nil, changed(c.File)
	}
	for i, line := range d.stored.steps {
		d.Steps = append(d.Steps, Step{Verb: Verb(c.Steps[i].Verb), Written: line})
	}
	return d, nil
}

func findCase(s *suite.Suite, id string) *suite.Case {
	if i := slices.IndexFunc(s.Cases, func(c *suite.Case) bool { return c.ID == id }); i >= 0 {
		return s.Cases[i]
	}
	return nil
}

// linesOf writes each item of a list, which may be nil, on one line.
func linesOf(list *yaml.Node) (lines []string) {
	if list != nil {
		for _, item := range list.Content {
			lines = append(lines, edit.Line(item))
		}
	}
	return lines
}

func changed(file string) error {
	return fmt.Errorf("%s %w, so nothing was written; reload, then try again", file, ErrChanged)
}
