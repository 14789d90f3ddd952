package rig

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"midwatch/internal/device/process"
	"midwatch/internal/suite"
)

// A home is the game's home folder: the user's own, or a copy of a template.
type home struct {
	dir      string
	template string
	scratch  string // holds the copy
	env      []string
}

// newHome makes any copy's folder in parent, or if that is empty in the
// system's temporary folder.
func newHome(p suite.Program, parent string) (home, error) {
	if p.Home == "" {
		dir, _ := standingHome(p)
		return home{dir: dir}, nil
	}
	scratch, err := os.MkdirTemp(parent, "midwatch-home-")
	if err != nil {
		return home{}, err
	}
	dir := filepath.Join(scratch, "home")
	return home{dir: dir, template: p.Home, scratch: scratch, env: process.HomeEnv(dir)}, nil
}

// standingHome returns the home folder of a game that gets no copy, and whether
// the suite chose it.
func standingHome(p suite.Program) (dir string, chosen bool) {
	dir, _ = os.UserHomeDir() // without one, a log under ~ is reported as missing
	for _, pair := range p.Env {
		if own, ok := strings.CutPrefix(pair, "HOME="); ok {
			dir, chosen = own, true
		}
	}
	return dir, chosen
}

// inHome resolves a path that may start with "~/".
func inHome(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(dir, rest)
	}
	return path
}

func (h home) reset() error {
	if h.template == "" {
		return nil
	}
	err := removeTree(h.dir)
	if err == nil {
		err = os.CopyFS(h.dir, os.DirFS(h.template))
	}
	if err != nil {
		return fmt.Errorf("cannot make a fresh copy of the home folder %s: %w", h.template, err)
	}
	return nil
}

func (h home) remove() error { return removeTree(h.scratch) }

// removeTree removes a folder even if a game has made parts of it read-only.
func removeTree(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // the second removal tells the outcome
		}
		return nil
	})
	return os.RemoveAll(dir)
}
