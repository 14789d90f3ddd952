package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
)

// locate settles the data folder, and the name that the suite has in it.
func (f *runFlags) locate(demo bool, args []string) error {
	f.data = cmp.Or(f.data, os.Getenv("MIDWATCH_DATA"))
	if demo {
		// Its suite is in a new folder each time.
		f.orders.Suite = "midwatch demo"
		if f.data != "" {
			return nil
		}
		cache, err := os.UserCacheDir()
		if err != nil {
			return fmt.Errorf("%w; choose a folder for the results with --data", err)
		}
		f.data = filepath.Join(cache, "midwatch", "demo")
		return nil
	}
	dir, file := suitePath(args), ""
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		if dir, file = filepath.Split(dir); file == "suite.yaml" || file == "suite.yml" {
			file = ""
		}
	}
	f.data = cmp.Or(f.data, filepath.Join(dir, ".midwatch"))
	// A relative name still holds when the two folders are moved together.
	path := filepath.Join(realPath(dir), file)
	relative, _ := filepath.Rel(realPath(f.data), path)
	f.orders.Suite = cmp.Or(relative, path)
	return nil
}

// realPath makes a path absolute, and resolves links in as much of it as exists.
func realPath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}
