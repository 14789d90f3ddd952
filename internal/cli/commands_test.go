package cli_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"midwatch/internal/needs"
)

func TestDemo(t *testing.T) {
	t.Parallel()
	c := midwatch(t, t.TempDir(), "demo", "--data", "data", "--cycles", "1", "--json").wantStatus(0)
	r := c.result()
	if got := strings.Count(reasons(r), "anchor_matched"); got != 26 {
		t.Errorf("%d cases passed, want 26", got)
	}
	if readFile(t, r.Dir, "result.json") != c.stdout.String() {
		t.Error("result.json differs from what --json printed")
	}
	wantText(t, readFile(t, r.Dir, "cycle-0001", "game.log"), "<- Purchase", "> tap at cases/")
	wantText(t, c.stderr.String(), "PASS 26  FAIL 0  EVIDENCE 0  BLOCKED 0  SKIP 0  NA 0")
}

func TestExportedDemoRunsInAWindow(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	midwatch(t, dir, "demo", "--export", "Prüfung 勇者").wantStatus(0)
	wantText(t, midwatch(t, dir, "check", "Prüfung 勇者").wantStatus(0).stdout.String(), "26 cases, 0 warnings, 0 platform words")
	needs.Program(t, "Xvfb", "xvfb")
	r := midwatch(t, dir, "run", "Prüfung 勇者", "--platform", "window", "--json").wantStatus(0).result()
	if got := strings.Count(reasons(r), "anchor_matched"); got != 26 {
		t.Errorf("%d cases passed, want 26", got)
	}
}

func TestMistakesComeAllAtOnce(t *testing.T) {
	dir := stage{cases: "cases:\n  - id: a\n    stpes: []\n  - id: b\n    steps: [{wait: 3}]"}.write(t)
	for _, command := range []string{"check", "run"} {
		c := midwatch(t, dir, command, "--json").wantStatus(2)
		wantText(t, c.stderr.String(), "suite.yaml:10:5", `"steps"`, "suite.yaml:12:", "^", "2 mistakes")
		var doc struct{ Errors []struct{ Line int } }
		if err := json.Unmarshal(c.stdout.Bytes(), &doc); err != nil || len(doc.Errors) != 2 {
			t.Errorf("%s --json gave %+v, %v", command, doc, err)
		}
	}
}

func TestBadArguments(t *testing.T) {
	dir := stage{cases: buyCase}.write(t)
	for args, want := range map[string]string{
		"run --cycles 0":       "1 or more",
		"run --platform phone": `choose from "test"`,
		"run --set TOKEN":      "NAME=VALUE",
		"run --cylces 2":       "midwatch run --help",
		"run nowhere":          "cannot open the suite",
		"rnu":                  "unknown command",
		"find a.png b.png":     "a.png",
	} {
		wantText(t, midwatch(t, dir, strings.Fields(args)...).wantStatus(2).stderr.String(), want)
	}
}

func TestFindOnARunsOwnPicture(t *testing.T) {
	dir := stage{game: "start: show buy", cases: `cases: [{id: look, steps: [{snapshot: shop}]}]`}.write(t)
	r := midwatch(t, dir, "run", "--json").result()
	shot := filepath.Join(r.Dir, r.Cycles[0].Cases[0].Pictures[0])
	var found struct {
		Found bool
		Box   [4]int
	}
	c := midwatch(t, dir, "find", "images/buy.png", shot, "--json", "--screen", "640x360").wantStatus(0)
	if err := json.Unmarshal(c.stdout.Bytes(), &found); err != nil || !found.Found || found.Box != [4]int{192, 64, 96, 48} {
		t.Errorf("got %+v, %v", found, err)
	}
	wantText(t, midwatch(t, dir, "find", "images/bag.png", shot).wantStatus(1).stdout.String(), "Not found")
}
