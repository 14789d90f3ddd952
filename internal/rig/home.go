package rig

import (
	"fmt"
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

func newHome(p suite.Program) (home, error) {
	if p.Home == "" {
		dir, _ := os.UserHomeDir() // without one, a log under ~ is reported as missing
		for _, pair := range p.Env {
			if own, ok := strings.CutPrefix(pair, "HOME="); ok {
				dir = own
			}
		}
		return home{dir: dir}, nil
	}
	scratch, err := os.MkdirTemp("", "midwatch-home-")
	if err != nil {
		return home{}, err
	}
	dir := filepath.Join(scratch, "home")
	return home{dir: dir, template: p.Home, scratch: scratch, env: process.HomeEnv(dir)}, nil
}

func (h home) reset() error {
	if h.template == "" {
		return nil
	}
	err := os.RemoveAll(h.dir)
	if err == nil {
		err = os.CopyFS(h.dir, os.DirFS(h.template))
	}
	if err != nil {
		return fmt.Errorf("cannot make a fresh copy of the home folder %s: %w", h.template, err)
	}
	return nil
}
