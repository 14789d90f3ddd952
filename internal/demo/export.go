// Package demo holds the suites that test Skyforge, the bundled game.
package demo

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed suite online
var sources embed.FS

// A Suite is one of the bundled suites.
type Suite string

// The suites.
const (
	Basic  Suite = "basic"
	Online Suite = "online" // for the game's online edition
)

// Export writes the suite into dir, which it creates if need be. If a file is
// there already and differs, it writes nothing.
func (which Suite) Export(dir string) error {
	files, err := which.files()
	if err == nil {
		err = addSchemas(files)
	}
	if err != nil {
		return err
	}
	var missing []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		switch old, err := os.ReadFile(path); {
		case errors.Is(err, fs.ErrNotExist):
			missing = append(missing, name)
		case err != nil:
			return unwritable(err)
		case !bytes.Equal(old, files[name]):
			return fmt.Errorf("%s exists and differs from the demo's, so nothing was written; export to a new folder, or move that file away", path)
		}
	}
	for _, name := range missing {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return unwritable(err)
		}
		if err := os.WriteFile(path, files[name], 0o644); err != nil {
			return unwritable(err)
		}
	}
	return nil
}

func unwritable(err error) error {
	return fmt.Errorf("cannot export the demo's suite: %w; name a folder that you can write to", err)
}

// files returns the contents of the suite's folder, by relative path.
func (which Suite) files() (map[string][]byte, error) {
	files, err := which.cropImages()
	if err != nil {
		return nil, err
	}
	root := "suite"
	if which == Online {
		root = "online"
	}
	err = fs.WalkDir(sources, root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(path, root+"/")], err = sources.ReadFile(path)
		}
		return err
	})
	return files, err
}
