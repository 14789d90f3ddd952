package rig

import "path/filepath"

// RealPath makes a path absolute, and resolves the links in as much of it as exists.
func RealPath(path string) string {
	path, _ = filepath.Abs(path) // fails only without a working folder
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}
