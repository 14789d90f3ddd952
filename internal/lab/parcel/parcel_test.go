package parcel

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

type shelf map[string][]byte

func (s shelf) Has(_ context.Context, hash string) (bool, error) { return s[hash] != nil, nil }

func (s shelf) Put(_ context.Context, hash string, content io.Reader) (err error) {
	s[hash], err = io.ReadAll(content)
	return err
}

func (s shelf) Get(_ context.Context, hash string, to io.Writer) error {
	if s[hash] == nil {
		return fs.ErrNotExist
	}
	_, err := to.Write(s[hash])
	return err
}

func (s shelf) keep(t *testing.T, content []byte) string {
	t.Helper()
	hash, _, err := digest(t.Context(), io.Discard, bytes.NewReader(content))
	must(t, err)
	s[hash] = content
	return hash
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folder makes files, each of which holds its name.
func folder(t *testing.T, names ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range names {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o750))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600))
	}
	return dir
}

func files(t *testing.T, dir string) (names []string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func send(t *testing.T, s Source, store Store) (string, Sent) {
	t.Helper()
	p, err := Pack(t.Context(), s)
	must(t, err)
	sent, err := p.Send(t.Context(), store)
	must(t, err)
	return p.Hash, sent
}

func TestRoundTrip(t *testing.T) {
	dir := folder(t, "suite.yaml", "game", "képek/é.png", ".env", ".git/config", "képek/.hidden", "results/midwatch.db")
	must(t, os.Chmod(filepath.Join(dir, "game"), 0o700))
	must(t, os.Mkdir(filepath.Join(dir, "home"), 0o750))
	source := Source{Dir: dir, File: "suite.yaml", Name: "shop", Build: filepath.Join(folder(t, "a.apk"), "a.apk"), Omit: []string{filepath.Join(dir, "results")}}
	store, cache, to := shelf{}, Cache{t.TempDir()}, t.TempDir()
	hash, _ := send(t, source, store)
	u, err := cache.Unpack(t.Context(), store, hash, to)
	must(t, err)
	if got, want := files(t, to), []string{"build/a.apk", "suite/shop/game", "suite/shop/képek/é.png", "suite/shop/suite.yaml"}; !slices.Equal(got, want) {
		t.Errorf("unpacked %q, want %q", got, want)
	}
	for name, want := range map[string]string{u.Suite: "suite.yaml", u.Build: "a.apk"} {
		if got, _ := os.ReadFile(name); string(got) != want {
			t.Errorf("%s holds %q", name, got)
		}
	}
	_, err = os.Stat(filepath.Join(to, "suite/shop/home"))
	must(t, err)
	if info, _ := os.Stat(filepath.Join(to, "suite/shop/game")); runtime.GOOS != "windows" && info.Mode()&0o100 == 0 {
		t.Errorf("the game's mode is %v", info.Mode())
	}

	if _, err := cache.Unpack(t.Context(), shelf{}, hash, to); err != nil {
		t.Errorf("the cache did not serve: %v", err)
	}
	must(t, cache.Prune(time.Now().Add(time.Hour)))
	if left := files(t, cache.Dir); left != nil {
		t.Errorf("pruning left %q", left)
	}
	must(t, os.WriteFile(filepath.Join(dir, "suite.yaml"), []byte("new"), 0o600))
	if again, sent := send(t, source, store); again == hash || sent != (Sent{Files: 1, Of: 4, Bytes: 3}) {
		t.Errorf("after one change, sent %+v", sent)
	}
}

func TestLinks(t *testing.T) {
	outside := filepath.Join(folder(t, "other"), "other")
	for target, travels := range map[string]bool{"suite.yaml": true, "images": true, ".env": false, ".": false, "..": false, "gone": false, outside: false} {
		dir := folder(t, "suite.yaml", ".env", "images/a.png")
		if err := os.Symlink(target, filepath.Join(dir, "link")); err != nil {
			t.Skip(err)
		}
		if _, err := Pack(t.Context(), Source{Dir: dir, File: "suite.yaml", Name: "s"}); travels != (err == nil) {
			t.Errorf("a link to %s: %v", target, err)
		}
	}
}

func TestTooLarge(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs sparse files")
	}
	dir := folder(t, "suite.yaml", "big")
	must(t, os.Truncate(filepath.Join(dir, "big"), MaxBytes+1))
	if _, err := Pack(t.Context(), Source{Dir: dir, File: "suite.yaml", Name: "s"}); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestBadParcelWritesNothing(t *testing.T) {
	store, top := shelf{}, t.TempDir()
	good, damaged := store.keep(t, []byte("x")), strings.Repeat("0", 64)
	store[damaged] = []byte("y")
	to := filepath.Join(top, "in")
	bad := []entry{
		{Path: "../out", Size: 1, Hash: good},
		{Path: filepath.ToSlash(filepath.Join(top, "out")), Size: 1, Hash: good},
		{Path: `..\out`, Size: 1, Hash: good},
		{Path: "link", Mode: fs.ModeSymlink, Size: 1, Hash: good},
		{Path: "odd", Size: 1, Hash: "../" + good},
		{Path: "damaged", Size: 1, Hash: damaged},
		{Path: "longer", Hash: good},
	}
	must(t, os.Mkdir(to, 0o750))
	if os.Symlink(top, filepath.Join(to, "up")) == nil {
		bad = append(bad, entry{Path: "up/out", Size: 1, Hash: good})
	}
	before := files(t, top)
	for _, e := range bad {
		list, err := json.Marshal(manifest{Suite: "s", Entries: []entry{e, {Path: "s", Size: 1, Hash: good}}})
		must(t, err)
		if _, err := (Cache{t.TempDir()}).Unpack(t.Context(), store, store.keep(t, list), to); err == nil || !slices.Equal(files(t, top), before) {
			t.Errorf("%+v: got %v, and the files %q", e, err, files(t, top))
		}
	}
}
