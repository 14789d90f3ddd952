package edit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func TestEditsKeepAllElse(t *testing.T) {
	set := func(f *File) error { return f.Set(f.Root.Content[0], "title", Text("New"), "id") }
	add := func(f *File) error { return f.Append(Get(f.Root, "steps"), Map(Text("tap"), Text("b"))) }
	for _, c := range []struct {
		edit          func(*File) error
		before, after string
	}{
		{set, "- id: é勇\n  title: old  # why\n", "- id: é勇\n  title: New  # why\n"},
		{set, "- {id: 勇😀, at: ${X}, title: 'it''s', tags: [a]}", "- {id: 勇😀, at: ${X}, title: New, tags: [a]}"},
		{set, "- title: \"a \\\"\n    b\" # c\n", "- title: New # c\n"},
		{set, "- title: one ${A}\n    two\n  id: a\n", "- title: New\n  id: a\n"},
		{set, "- title: >- # c\n    one\n\n    # two\n  # d\n  id: a\n", "- title: New # c\n  # d\n  id: a\n"},
		{set, "- title: # c\n  id: a\n", "- title: New # c\n  id: a\n"},
		{set, "- {id: a, title: }\n", "- {id: a, title: New }\n"},
		{set, "- {id: &a x, title: *a}\n", "- {id: &a x, title: New}\n"},
		{set, "- {id: a, steps: []}\n", "- {id: a, title: New, steps: []}\n"},
		{set, "-   id: a # c\n    steps: []\n", "-   id: a # c\n    title: New\n    steps: []\n"},
		{set, "- id: a", "- id: a\n  title: New"},
		{add, "steps: [] # c\n", "steps: [{tap: b}] # c\n"},
		{add, "steps: [{tap: [1, 2]}, # c\n ]\n", "steps: [{tap: [1, 2]}, {tap: b}, # c\n ]\n"},
		{add, "steps:\n- see:\n    target: a\n  # c\n# d\nid: a\n", "steps:\n- see:\n    target: a\n  # c\n- tap: b\n# d\nid: a\n"},
		{add, "steps: &s\n  - {a: [b,\n     c, # ]\n    ]}\n", "steps: &s\n  - {a: [b,\n     c, # ]\n    ]}\n  - tap: b\n"},
		{add, "steps:\n  - a:\n\nid: a\n", "steps:\n  - a:\n  - tap: b\n\nid: a\n"},
	} {
		for _, enc := range []encoding.Encoding{encoding.Nop, unicode.UTF8BOM, unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
			for _, eol := range []string{"\n", "\r\n"} {
				stored := func(text string) string {
					text, _ = enc.NewEncoder().String(strings.ReplaceAll("# top\n"+text, "\n", eol))
					return text
				}
				f := opened(t, stored(c.before))
				err := c.edit(f)
				if err == nil {
					err = Save(f)
				}
				if got, _ := os.ReadFile(f.Path); err != nil || string(got) != stored(c.after) {
					t.Errorf("%q became %q, %v", c.before, got, err)
				}
			}
		}
	}
}

func opened(t *testing.T, text string) *File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.yaml")
	if err := Write(Content{path, []byte(text)}); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestSharedValueIsRefused(t *testing.T) {
	f := opened(t, "title: &t a\ntype: *t\n")
	if err := f.Set(f.Root, "title", Text("b"), ""); err == nil || !strings.Contains(err.Error(), "a.yaml:1") {
		t.Errorf("got %v", err)
	}
}

func TestNothingIsSavedIfOneFileChangedMeanwhile(t *testing.T) {
	a, b := opened(t, "k: a"), opened(t, "k: a")
	for _, f := range []*File{a, b} {
		if err := f.Set(f.Root, "k", Text("b"), ""); err != nil {
			t.Fatal(err)
		}
	}
	if err := Write(Content{b.Path, []byte("k: c")}); err != nil {
		t.Fatal(err)
	}
	err := Save(a, b)
	if got, _ := os.ReadFile(a.Path); err == nil || string(got) != "k: a" {
		t.Errorf("got %q, %v", got, err)
	}
}
