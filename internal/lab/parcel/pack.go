package parcel

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Source says what to pack.
type Source struct {
	Dir   string   // the suite's folder
	File  string   // the suite file's name in it
	Name  string   // of the folder when it is unpacked
	Build string   // a file anywhere on this host, or empty
	Omit  []string // files and folders that stay behind, like all whose names start with a dot
}

// A Parcel is ready to send.
type Parcel struct {
	Hash string // names the whole

	manifest []byte
	entries  []entry
	sources  map[string]string // a file on this host for each hash
}

// Pack lists and hashes a suite's files. A link inside the folder is packed as
// a copy of what it leads to, and any other is refused.
func Pack(ctx context.Context, s Source) (*Parcel, error) {
	root, err := resolve(s.Dir)
	if err != nil {
		return nil, err
	}
	top := path.Join("suite", s.Name)
	l := lister{root: root, manifest: manifest{Suite: path.Join(top, s.File)}}
	for _, omit := range s.Omit {
		if found, err := resolve(omit); err == nil && omit != "" && found != root {
			l.omit = append(l.omit, found)
		}
	}
	if s.Build != "" {
		l.Build = path.Join("build", filepath.Base(s.Build))
		if l.build, err = resolve(s.Build); err == nil {
			err = l.add(ctx, l.build, l.Build, nil)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the build: %w; mend `install`", err)
		}
	}
	if err := l.add(ctx, root, top, nil); err != nil {
		return nil, err
	}
	p := &Parcel{entries: l.Entries, sources: map[string]string{}}
	for i, source := range l.sources {
		if e := &l.Entries[i]; e.Mode.IsRegular() {
			if e.Hash, e.Size, err = hashFile(ctx, source); err != nil {
				return nil, err
			}
			p.sources[e.Hash] = source
		}
	}
	if err := l.check(); err != nil {
		return nil, err
	}
	if p.manifest, err = json.Marshal(l.manifest); err != nil {
		return nil, err
	}
	p.Hash, _, err = digest(ctx, io.Discard, bytes.NewReader(p.manifest))
	return p, err
}

func resolve(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}

func hashFile(ctx context.Context, name string) (string, int64, error) {
	f, err := os.Open(name)
	if err != nil {
		return "", 0, err
	}
	defer f.Close()
	return digest(ctx, io.Discard, f)
}

// A lister walks a folder, and meets the bounds before a byte is read.
type lister struct {
	manifest
	root, build string
	omit        []string
	sources     []string // one for each entry
	bytes       int64
}

// add lists a source that is free of links. Above are the folders that led to it.
func (l *lister) add(ctx context.Context, source, as string, above []string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return nil // a socket or a pipe has no content
	}
	l.Entries, l.sources = append(l.Entries, entry{Path: as, Mode: info.Mode() & (fs.ModeDir | fs.ModePerm)}), append(l.sources, source)
	switch l.bytes += info.Size(); {
	case len(l.Entries) > MaxFiles:
		return errTooMany
	case l.bytes > MaxBytes:
		return errTooLarge
	case !info.IsDir() || ctx.Err() != nil:
		return context.Cause(ctx)
	}
	children, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	above = append(above, source)
	for _, child := range children {
		name := filepath.Join(source, child.Name())
		if !l.travels(name) {
			continue
		}
		target, err := filepath.EvalSymlinks(name)
		if err == nil && slices.Contains(l.omit, target) {
			continue
		}
		if err != nil || target != l.build && !l.travels(target) || slices.Contains(above, target) {
			return fmt.Errorf("the link %q leads out of the files that travel, or in a circle; put a copy in its place, or start its name with a dot to leave it behind", name)
		}
		if err := l.add(ctx, target, path.Join(as, child.Name()), above); err != nil {
			return err
		}
	}
	return nil
}

// travels reports whether a path is in the folder, and under nothing that stays behind.
func (l *lister) travels(name string) bool {
	for ; name != l.root; name = filepath.Dir(name) {
		if name == filepath.Dir(name) || strings.HasPrefix(filepath.Base(name), ".") || slices.Contains(l.omit, name) {
			return false
		}
	}
	return true
}

// Sent counts the files that a store lacked.
type Sent struct {
	Files, Of int
	Bytes     int64
}

// Send gives the store what it lacks.
func (p *Parcel) Send(ctx context.Context, store Store) (sent Sent, err error) {
	for _, e := range p.entries {
		if e.Mode.IsDir() {
			continue
		}
		sent.Of++
		has, err := store.Has(ctx, e.Hash)
		if err == nil && !has {
			sent.Files, sent.Bytes = sent.Files+1, sent.Bytes+e.Size
			err = sendFile(ctx, store, e.Hash, p.sources[e.Hash])
		}
		if err != nil {
			return sent, fmt.Errorf("cannot send %q: %w", p.sources[e.Hash], err)
		}
	}
	if has, err := store.Has(ctx, p.Hash); has || err != nil {
		return sent, err
	}
	return sent, store.Put(ctx, p.Hash, bytes.NewReader(p.manifest))
}

func sendFile(ctx context.Context, store Store, hash, name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	return store.Put(ctx, hash, f)
}
