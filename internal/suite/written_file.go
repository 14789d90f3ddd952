package suite

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
)

// files reads the paths that `expect: {file}` names.
func (l *loader) files(n *node, p Platform) map[string]string {
	files := map[string]string{}
	for _, e := range l.named(n, "save: ~/saves/*.sav") {
		name := slashed(l.filled(e.value))
		switch {
		case p.Android != nil:
			if name != "" && !path.IsAbs(name) {
				l.mismatch(e.value, "a whole path on the phone", "Write one such as /sdcard/Android/data/PACKAGE/files/*.sav.")
			}
		case !strings.HasPrefix(name, "~/"):
			name = l.locate(filepath.FromSlash(name))
		}
		files[e.key.text] = name
	}
	return files
}

// fileName reads the name of an expected file.
func (l *loader) fileName(n *node) string {
	name := l.name(n)
	if name != "" {
		l.fileUses = append(l.fileUses, fileUse{n.Position, name})
	}
	return name
}

type fileUse struct {
	place Position
	name  string
}

// checkFiles reports the expected files that no platform has.
func (l *loader) checkFiles() {
	for _, use := range l.fileUses {
		if lacking := l.suite.lacking(use.name); len(lacking) == len(l.suite.Platforms) && len(lacking) > 0 {
			l.fail(use.place, lacksFile(lacking, use.name), addFile(use.name))
		}
	}
	l.suite.fileUses = l.fileUses
}

// missingFiles warns of the expected files that only some platforms have.
func (s *Suite) missingFiles(warnings problemSet) {
	for _, use := range s.fileUses {
		if lacking := s.lacking(use.name); len(lacking) > 0 {
			warnings.add(use.place, lacksFile(lacking, use.name), addFile(use.name)+" Until then, the step cannot be judged there.")
		}
	}
}

func (s *Suite) lacking(file string) (platforms []string) {
	for _, p := range s.Platforms {
		if _, has := p.Files[file]; !has {
			platforms = append(platforms, p.Name)
		}
	}
	return platforms
}

func lacksFile(platforms []string, name string) string {
	return fmt.Sprintf("the file %q has no path on platform %s", name, strings.Join(platforms, ", "))
}

func addFile(name string) string {
	return fmt.Sprintf("Add `files: {%s: PATH}` to the platform.", name)
}
