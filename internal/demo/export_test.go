package demo_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"midwatch/internal/demo"
	"midwatch/internal/suite"
)

func load(t *testing.T) *suite.Suite {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "new", "folder")
	if err := demo.Basic.Export(dir); err != nil {
		t.Fatal(err)
	}
	s, err := suite.Load(dir, suite.Options{Lookup: func(name string) (string, bool) { return "midwatch", name == "MIDWATCH" }})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestExportedSuiteIsClean(t *testing.T) {
	s := load(t)
	if len(s.Cases) != 26 {
		t.Errorf("%d cases, want 26", len(s.Cases))
	}
	if review := s.Review(); review.PlatformWords != 0 || len(review.Warnings) != 0 {
		t.Errorf("%d platform words; warnings: %v", review.PlatformWords, review.Warnings)
	}
	for _, c := range s.Cases {
		if c.Title == "" || len(c.Tags) == 0 {
			t.Errorf("%s lacks a title or tags", c.ID)
		}
	}
}

func TestExportKeepsAUsersChanges(t *testing.T) {
	dir := load(t).Dir
	if err := demo.Basic.Export(dir); err != nil {
		t.Fatalf("exporting over an untouched copy: %v", err)
	}
	edited, removed := filepath.Join(dir, "suite.yaml"), filepath.Join(dir, "images", "play.png")
	if err := os.WriteFile(edited, []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(removed); err != nil {
		t.Fatal(err)
	}
	err := demo.Basic.Export(dir)
	if err == nil || !strings.Contains(err.Error(), edited) || !strings.Contains(err.Error(), "new folder") {
		t.Errorf("got %v, want a refusal that names the file and the remedy", err)
	}
	if text, _ := os.ReadFile(edited); string(text) != "mine" {
		t.Error("the edited file was overwritten")
	}
	if _, err := os.Stat(removed); err == nil {
		t.Error("a refused export wrote a file")
	}
	if err := demo.Basic.Export(edited); err == nil {
		t.Error("exporting into a file succeeded")
	}
}
