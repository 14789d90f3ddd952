package draft

import (
	"image"
	"image/color"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

const (
	head  = "platforms:\n  pc: {desktop: {command: ./game}}\n"
	first = "cases:\n  - id: first\n    steps:\n      - key: a\n"
)

type files map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir string, all files) {
	t.Helper()
	for name, text := range all {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
}

func open(t *testing.T, all files) *Folder {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "süite 一")
	write(t, dir, all)
	f, err := Open(func() (*suite.Suite, error) {
		return suite.Load(dir, suite.Options{Device: "pc", AllowEmpty: true, Lookup: func(name string) (string, bool) {
			return "hunter.2", name == "PASSWORD"
		}})
	})
	must(t, err)
	return f
}

func stored(t *testing.T, f *Folder) files {
	t.Helper()
	all, dir := files{}, os.DirFS(f.Suite.Dir)
	must(t, fs.WalkDir(dir, ".", func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() {
			var data []byte
			data, err = fs.ReadFile(dir, path)
			all[path] = string(data)
		}
		return err
	}))
	return all
}

func save(t *testing.T, f *Folder, d *Draft) []string {
	t.Helper()
	notes, err := f.Save(d)
	must(t, err)
	return notes
}

func holds(t *testing.T, f *Folder, name, want string) {
	t.Helper()
	if got := stored(t, f)[name]; got != want {
		t.Fatalf("%s holds\n%s\nwant\n%s", name, got, want)
	}
}

// refused checks that a save fails with some words, and leaves every file as it was.
func refused(t *testing.T, f *Folder, d *Draft, words string) error {
	t.Helper()
	before := stored(t, f)
	_, err := f.Save(d)
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got the error %v, want one with %q", err, words)
	}
	if after := stored(t, f); !maps.Equal(before, after) {
		t.Fatalf("a refused save changed the files to %q", after)
	}
	return err
}

// frame is a screen of random blocks, on which any crop is unique.
func frame(seed uint64) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, 320, 200))
	for y := range 200 {
		for x := range 320 {
			v := rand.NewPCG(seed, uint64(y/4*80+x/4)).Uint64()
			img.SetRGBA(x, y, color.RGBA{uint8(v), uint8(v >> 8), uint8(v >> 16), 255})
		}
	}
	return img
}

var screen = frame(1)

func button(name string, x int) *Target {
	return &Target{Name: name, Frame: screen, At: image.Pt(x+20, 52), Box: image.Rect(x, 40, x+40, 64)}
}

func tap(t *Target) Step   { return Step{Verb: Tap, Target: t} }
func key(name string) Step { return Step{Verb: Key, Text: name} }
func logged(pattern string) Step {
	return Step{Verb: Expect, Anchor: Anchor{Kind: event.LogProof, Value: pattern}}
}
