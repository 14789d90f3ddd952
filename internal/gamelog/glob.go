package gamelog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// A match is a file that a pattern names.
type match struct {
	path string
	info fs.FileInfo
}

// A noMatchError names a pattern that matches no file.
type noMatchError string

func (e noMatchError) Error() string {
	return fmt.Sprintf("no file matches %s; check the path under `logs`, and that the game's file logging is on", string(e))
}

func (noMatchError) Unwrap() error { return fs.ErrNotExist }

func unreadable(err error) error {
	return fmt.Errorf("%w; check the path under `logs`, and that this user may read it", err)
}

// expand returns the files and folders that pattern names. It differs from
// filepath.Glob in taking each part of the path literally where that exists,
// and in reporting a folder that it cannot read.
func expand(pattern string) ([]match, error) {
	info, err := os.Stat(pattern)
	if err == nil {
		return []match{{pattern, info}}, nil
	}
	if !strings.ContainsAny(pattern, "*?[") {
		return nil, unlessAbsent(err)
	}
	name := filepath.Base(pattern)
	folders, failed := expand(filepath.Dir(pattern))
	var found []match
	add := func(path string) error {
		info, err := os.Stat(path)
		if err == nil {
			found = append(found, match{path, info})
		}
		return err
	}
	for _, folder := range folders {
		if !folder.info.IsDir() || add(filepath.Join(folder.path, name)) == nil {
			continue
		}
		entries, err := os.ReadDir(folder.path)
		failed = errors.Join(failed, unlessAbsent(err))
		for _, entry := range entries {
			// A malformed pattern is a literal name that does not exist yet.
			if ok, _ := filepath.Match(name, entry.Name()); ok {
				failed = errors.Join(failed, unlessAbsent(add(filepath.Join(folder.path, entry.Name()))))
			}
		}
	}
	return found, failed
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}

// openShared opens a file for reading and leaves its writer free to rename or
// delete it. On Windows os.Open does not, and opening within a root does.
func openShared(path string) (*os.File, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	return os.OpenInRoot(filepath.Split(path))
}
