package suite

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// slashed reads backslashes as separators, so that a suite written on one
// system loads on another.
func slashed(path string) string { return strings.ReplaceAll(path, `\`, "/") }

// locate returns the absolute form of a path in the suite. Systems store
// accented names composed or decomposed, so each part takes the spelling that exists.
func (l *loader) locate(path string) string {
	path = filepath.Clean(slashed(path))
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.suite.Dir, path)
	}
	return respell(path)
}

func respell(path string) string {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if dir == path || norm.NFC.String(path) == norm.NFD.String(path) || exists(path) {
		return path
	}
	dir = respell(dir)
	for _, form := range []norm.Form{norm.NFC, norm.NFD} {
		if p := filepath.Join(dir, form.String(name)); exists(p) {
			return p
		}
	}
	return filepath.Join(dir, name)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// cause strips the path from an error, for a message that names the file already.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
