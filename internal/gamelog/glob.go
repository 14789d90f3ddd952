package gamelog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"midwatch/internal/device"
)

// A match is a file that a pattern names.
type match struct {
	path string
	info facts
}

// A noMatchError names a pattern that matches no file.
type noMatchError string

func (e noMatchError) Error() string {
	return fmt.Sprintf("no file matches %s; check the path under `logs`, and that the game's file logging is on", string(e))
}

func (noMatchError) Unwrap() error { return fs.ErrNotExist }

func unreadable(err error) error {
	if errors.Is(err, device.ErrLost) {
		return err
	}
	return fmt.Errorf("%w; check the path under `logs`, and that this user may read it", err)
}

// expand returns the files and folders that pattern names. It differs from
// filepath.Glob in taking each part of the path literally where that exists,
// and in reporting a folder that it cannot read.
func expand(d disk, pattern string) ([]match, error) {
	info, err := d.stat(pattern)
	if err == nil {
		return []match{{pattern, info}}, nil
	}
	if !strings.ContainsAny(pattern, "*?[") {
		return nil, unlessAbsent(err)
	}
	name := filepath.Base(pattern)
	folders, failed := expand(d, filepath.Dir(pattern))
	var found []match
	add := func(path string) error {
		info, err := d.stat(path)
		if err == nil {
			found = append(found, match{path, info})
		}
		return err
	}
	for _, folder := range folders {
		if !folder.info.Type.IsDir() || add(filepath.Join(folder.path, name)) == nil {
			continue
		}
		names, err := d.list(folder.path)
		failed = errors.Join(failed, unlessAbsent(err))
		for _, entry := range names {
			// A malformed pattern is a literal name that does not exist yet.
			if ok, _ := filepath.Match(name, entry); ok {
				failed = errors.Join(failed, unlessAbsent(add(filepath.Join(folder.path, entry))))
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

// Glob returns the regular files that match a pattern, by path: on a device's
// storage or, if that is nil, on this host.
func Glob(ctx context.Context, storage device.Storage, pattern string) (map[string]device.FileInfo, error) {
	var d disk = hostDisk{}
	if storage != nil {
		d = &remoteDisk{storage: storage}
	}
	d.visit(ctx)
	found, err := expand(d, pattern)
	files := map[string]device.FileInfo{}
	for _, m := range found {
		if m.info.Type.IsRegular() {
			files[m.path] = m.info.FileInfo
		}
	}
	return files, err
}
