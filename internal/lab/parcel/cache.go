package parcel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"
)

// A Cache is a folder that keeps fetched files by hash. Goroutines and processes may share it.
type Cache struct{ Dir string }

// Unpacked says where a parcel's parts are.
type Unpacked struct {
	Suite string // the suite file, for suite.Load
	Build string // stands in for the platform's `install`; empty if the parcel has no build
}

// Unpack writes a parcel into dir, which it makes, and fetches only what the
// cache lacks. Nothing lands outside dir, and each file is checked against its hash.
func (c Cache) Unpack(ctx context.Context, store Store, hash, dir string) (u Unpacked, err error) {
	m, err := c.manifest(ctx, store, hash)
	if err != nil {
		return u, fmt.Errorf("cannot read the list of the suite's files: %w", err)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return u, err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return u, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return u, err
	}
	defer root.Close()
	for _, e := range m.Entries {
		if err := c.place(ctx, store, root, e); err != nil {
			return u, fmt.Errorf("cannot unpack %q: %w", e.Path, err)
		}
	}
	if u.Suite = filepath.Join(dir, m.Suite); m.Build != "" {
		u.Build = filepath.Join(dir, m.Build)
	}
	return u, nil
}

func (c Cache) manifest(ctx context.Context, store Store, hash string) (m manifest, err error) {
	f, err := c.open(ctx, store, hash, maxManifest)
	if err != nil {
		return m, err
	}
	defer f.Close()
	if err := json.NewDecoder(f).Decode(&m); err != nil {
		return m, err
	}
	return m, m.check()
}

func (c Cache) place(ctx context.Context, store Store, root *os.Root, e entry) error {
	if e.Mode.IsDir() {
		return root.MkdirAll(e.Path, e.Mode.Perm()|0o700)
	}
	from, err := c.open(ctx, store, e.Hash, e.Size)
	if err != nil {
		return err
	}
	defer from.Close()
	if err := root.MkdirAll(path.Dir(e.Path), 0o750); err != nil {
		return err
	}
	if err := root.Remove(e.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	to, err := root.OpenFile(e.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, e.Mode.Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// open returns checked content of at most the given size.
func (c Cache) open(ctx context.Context, store Store, hash string, most int64) (*os.File, error) {
	if !hashForm.MatchString(hash) {
		return nil, fmt.Errorf("%q is not a hash", hash)
	}
	name := filepath.Join(c.Dir, hash)
	if found, size, _ := hashFile(ctx, name); found != hash || size > most {
		if err := c.fetch(ctx, store, hash, most); err != nil {
			return nil, err
		}
	}
	_ = os.Chtimes(name, time.Time{}, time.Now()) // at worst it is pruned early, and fetched again
	return os.Open(name)
}

func (c Cache) fetch(ctx context.Context, store Store, hash string, most int64) error {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(c.Dir, "part-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(store.Get(ctx, hash, &bounded{draft, most}), draft.Close()); err != nil {
		return err
	}
	if found, _, err := hashFile(ctx, draft.Name()); err != nil {
		return err
	} else if found != hash {
		return errDamaged
	}
	return os.Rename(draft.Name(), filepath.Join(c.Dir, hash))
}

var errDamaged = errors.New("what arrived does not match its hash; start the run again, and change no file while it is being sent")

// A bounded writer refuses more than it was promised.
type bounded struct {
	to   io.Writer
	left int64
}

func (b *bounded) Write(p []byte) (int, error) {
	if b.left -= int64(len(p)); b.left < 0 {
		return 0, errDamaged
	}
	return b.to.Write(p)
}

// Prune removes the files that no parcel has used since the given time.
func (c Cache) Prune(since time.Time) error {
	files, err := os.ReadDir(c.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, f := range files {
		if info, statErr := f.Info(); statErr == nil && info.ModTime().Before(since) {
			err = errors.Join(err, os.Remove(filepath.Join(c.Dir, f.Name())))
		}
	}
	return err
}
