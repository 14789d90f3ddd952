package parcel

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// FuzzUnpack holds that no manifest puts anything outside the folder that it is unpacked into.
func FuzzUnpack(f *testing.F) {
	hash, _, err := digest(f.Context(), io.Discard, strings.NewReader("a"))
	if err != nil {
		f.Fatal(err)
	}
	for _, path := range []string{"képek/é.png", "../a", "a/b", "home"} {
		f.Add(`{"suite":"a","entries":[{"path":"a","mode":420,"size":1,"hash":"#"},{"path":"home","mode":2147484141},{"path":"` + path + `","size":1,"hash":"#"}]}`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		store, around := shelf{hash: []byte("a")}, t.TempDir()
		dir := filepath.Join(around, "suite")
		u, err := Cache{Dir: t.TempDir()}.Unpack(t.Context(), store, store.keep(t, []byte(strings.ReplaceAll(text, "#", hash))), dir)
		if err == nil && !strings.HasPrefix(u.Suite, dir+string(filepath.Separator)) {
			t.Errorf("the suite is at %q", u.Suite)
		}
		made, err := os.ReadDir(around)
		if must(t, err); slices.ContainsFunc(made, func(e os.DirEntry) bool { return e.Name() != "suite" }) {
			t.Errorf("it made %v", made)
		}
	})
}
