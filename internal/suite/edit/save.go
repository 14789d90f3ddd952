package edit

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Save writes the files that have edits. None is replaced until all are
// checked and on the disk. To edit a file further, open it again.
func Save(files ...*File) error {
	var contents []Content
	for _, f := range files {
		if len(f.splices) == 0 && f.settled == nil {
			continue
		}
		data, err := f.edited()
		if err != nil {
			return err
		}
		if now, _ := os.ReadFile(f.Path); !bytes.Equal(now, f.stored) {
			return fmt.Errorf("%s was changed meanwhile; try again", f.Path)
		}
		contents = append(contents, Content{f.Path, data})
	}
	return Write(contents...)
}

// A Content is all that a file is to hold.
type Content struct {
	Path string
	Data []byte
}

// Write replaces files, each whole or not at all. Links and permissions are kept.
func Write(contents ...Content) error {
	var moves [][2]string
	defer func() {
		for _, m := range moves {
			_ = os.Remove(m[0])
		}
	}()
	for _, c := range contents {
		if target, err := filepath.EvalSymlinks(c.Path); err == nil {
			c.Path = target
		}
		draft := filepath.Join(filepath.Dir(c.Path), "."+rand.Text()) // the loader passes over a leading dot
		moves = append(moves, [2]string{draft, c.Path})
		if err := c.draft(draft); err != nil {
			return fmt.Errorf("cannot write %s: %w", c.Path, err)
		}
	}
	for _, m := range moves {
		if err := os.Rename(m[0], m[1]); err != nil {
			return fmt.Errorf("cannot replace %s; close it if it is open: %w", m[1], err)
		}
	}
	return nil
}

func (c Content) draft(path string) error {
	old, err := os.Stat(c.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	case err == nil && (!old.Mode().IsRegular() || old.Mode().Perm()&0o200 == 0):
		err = errors.New("it is read-only, or no plain file")
	}
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	_, err = file.Write(c.Data)
	return errors.Join(err, file.Sync(), file.Close())
}
