package client

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"midwatch/internal/lab"
)

var errBudget = errors.New("the run's budget for it is spent; raise --evidence for the next run")

// fetch brings evidence into a lane's folder. An error is the hub's, and worth
// another try; a file that can never be had is told of, and costs no verdict.
func (c *Client) fetch(ctx context.Context, dir string, files []lab.File) error {
	for _, f := range files {
		err := c.fetchFile(ctx, dir, f)
		_, path := errors.AsType[*fs.PathError](err)
		_, link := errors.AsType[*os.LinkError](err)
		switch {
		case errors.Is(err, errBudget):
			if !c.full {
				c.Say("Some evidence is not kept: " + err.Error() + ".")
			}
			c.full = true
		case path, link, errors.Is(err, lab.ErrNoBlob), errors.Is(err, lab.ErrMismatch):
			c.Say(fmt.Sprintf("A file of evidence was not kept: %v.", err))
		case err != nil:
			return err
		}
	}
	return nil
}

func (c *Client) fetchFile(ctx context.Context, dir string, f lab.File) error {
	if !fs.ValidPath(f.Path) {
		return &fs.PathError{Op: "write", Path: f.Path, Err: fs.ErrInvalid}
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(f.Path), 0o750); err != nil {
		return err
	}
	part := f.Path + ".part"
	draft, err := root.Create(part)
	if err != nil {
		return err
	}
	defer func() { _ = root.Remove(part) }() // it is gone if all went well
	// The hub's copy goes when the run is collected, so this one must be on the disk.
	if err := errors.Join(c.Conn.Get(ctx, c.Order.Run, f.Hash, draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	growth := sizeOf(filepath.Join(dir, part)) - sizeOf(filepath.Join(dir, f.Path)) // a log comes again as it grows
	if c.Budget > 0 && c.kept+growth > c.Budget {
		return errBudget
	}
	if err = root.Rename(part, f.Path); err == nil {
		c.kept += growth
	}
	return err
}

// sizeOf is the size of a file, or of all in a folder, as far as it can be read.
func sizeOf(name string) (size int64) {
	_ = filepath.Walk(name, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size
}
