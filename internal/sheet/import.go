package sheet

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v4"

	"midwatch/internal/starter"
	"midwatch/internal/suite"
	"midwatch/internal/suite/edit"
)

// fileBytes is the size past which new cases go to another file. It leaves room for their steps.
const fileBytes = suite.MaxFileBytes / 4

// Changes are what an import did. The lists hold ids, but for Files and Notes.
type Changes struct {
	Added     []string `json:"added"`
	Retitled  []string `json:"retitled"`
	Unchanged int      `json:"unchanged"`
	Gone      []string `json:"gone"`    // in the suite and not in the sheet; they stay
	Files     []string `json:"files"`   // that took new cases
	Started   string   `json:"started"` // the suite file, if there was none
	Notes     []string `json:"notes"`
}

// An importer holds a suite's files while they are edited.
type importer struct {
	Changes
	dir   string
	files []*edit.File
}

// Import adds the sheet's new rows to the suite at path and updates the titles
// of the others. It starts a suite if there is none, and writes nothing on an error.
func (s *Sheet) Import(path string) (Changes, error) {
	im := importer{Changes: Changes{Added: []string{}, Retitled: []string{}, Gone: []string{}, Files: []string{}, Notes: append([]string{}, s.Notes...)}}
	if err := im.open(path); err != nil {
		return Changes{}, err
	}
	titles, found := make(map[string]string, len(s.Cases)), map[string]string{}
	for _, c := range s.Cases {
		titles[c.ID] = c.Title
	}
	for i, f := range im.files {
		for _, n := range casesIn(f, i == 0) {
			id, here := clean(edit.TextOf(edit.Get(n, "id"))), fmt.Sprintf("%s:%d", f.Path, n.Line)
			if id == "" {
				return Changes{}, fmt.Errorf("%s: this case has no id of its own; give it one", here)
			}
			if first := found[id]; first != "" {
				return Changes{}, fmt.Errorf("%s: the id %q is already used at %s; give each case an id of its own", here, id, first)
			}
			found[id] = here
			if title, listed := titles[id]; listed {
				im.retitle(f, n, id, title)
			} else {
				im.Gone = append(im.Gone, id)
			}
		}
	}
	if err := im.add(slices.DeleteFunc(slices.Clone(s.Cases), func(c Case) bool { return found[c.ID] != "" })); err != nil {
		return Changes{}, err
	}
	return im.Changes, edit.Save(im.files...)
}

func (im *importer) open(path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	fresh := filepath.Join(path, "suite.yaml")
	if ext := filepath.Ext(path); ext == ".yaml" || ext == ".yml" {
		fresh = path
	}
	var paths []string
	if info, err := os.Stat(path); exists(fresh) || exists(filepath.Join(path, "suite.yml")) || err == nil && !info.IsDir() {
		paths, err = suite.Files(path)
		if err != nil {
			return err
		}
	} else if paths, err = suite.FilesBeside(fresh); err != nil {
		return err
	} else {
		im.Started = fresh
	}
	im.dir = filepath.Dir(paths[0])
	for _, p := range paths {
		f, err := edit.Open(p)
		if err != nil {
			return err
		}
		im.files = append(im.files, f)
	}
	switch first := im.files[0]; {
	case im.Started != "":
		return first.StartWith(starter.Game{Command: []string{"./game"}}.Text())
	case first.Root != nil && first.Root.Kind != yaml.MappingNode:
		return fmt.Errorf("%s is no suite file; name a suite's folder", first.Path)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// listIn returns the node that holds a file's cases, which is a mapping if the file is one case.
func listIn(f *edit.File) *yaml.Node { return cmp.Or(edit.Get(f.Root, "cases"), f.Root) }

func casesIn(f *edit.File, suiteFile bool) []*yaml.Node {
	switch list := listIn(f); {
	case list == nil || suiteFile && list == f.Root:
		return nil
	case list.Kind == yaml.MappingNode:
		return []*yaml.Node{list}
	default:
		return list.Content
	}
}

// retitle leaves the title alone if the sheet has none.
func (im *importer) retitle(f *edit.File, c *yaml.Node, id, title string) {
	if title == "" || title == clean(edit.TextOf(edit.Get(c, "title"))) {
		im.Unchanged++
	} else if err := f.Set(c, "title", edit.Text(title), "id"); err != nil {
		im.Notes = append(im.Notes, fmt.Sprintf("%v, so change the title of %q by hand, to %q", err, id, title))
	} else {
		im.Retitled = append(im.Retitled, id)
	}
}

// add puts cases at the end of the first of the import's own files that has room.
func (im *importer) add(cases []Case) error {
	for n := 1; len(cases) > 0; n++ {
		path := filepath.Join(im.dir, "cases", "imported.yaml")
		if n > 1 {
			path = filepath.Join(im.dir, "cases", fmt.Sprintf("imported_%03d.yaml", n)) // these sort after it
		}
		i := slices.IndexFunc(im.files, func(f *edit.File) bool { return f.Path == path })
		if i < 0 {
			if exists(path) { // under another letter case
				continue
			}
			f, err := edit.Open(path)
			if err != nil {
				return err
			}
			i, im.files = len(im.files), append(im.files, f)
		}
		f := im.files[i]
		list := listIn(f)
		if f.Size() >= fileBytes || list != nil && list.Kind != yaml.SequenceNode {
			continue
		}
		var items []*yaml.Node
		for size := f.Size(); size < fileBytes && len(cases) > 0; cases = cases[1:] {
			c := cases[0]
			item := edit.Map(edit.Text("id"), edit.Text(c.ID))
			if c.Title != "" {
				item.Content = append(item.Content, edit.Text("title"), edit.Text(c.Title))
			}
			items, im.Added = append(items, item), append(im.Added, c.ID)
			size += len("- id: \n  title: \n") + len(c.ID) + len(c.Title)
		}
		if im.Files = append(im.Files, path); list == nil {
			f.Start("Give these cases steps, and move them to any file. Importing again changes only titles.", edit.List(items...))
		} else if err := f.Append(list, items...); err != nil {
			return err
		}
	}
	return nil
}
