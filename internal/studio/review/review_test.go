package review_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"midwatch/internal/event"
	"midwatch/internal/studio/review"
	"midwatch/internal/suite"
)

const missed = "Target big bag was not found in 10s: nothing resembles it."

var clue = event.Clue{Target: "big bag"}

// folder holds files that each hold their own name.
func folder(t *testing.T, names ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestAMissShowsTheFrameThatLackedItsTarget(t *testing.T) {
	dir := folder(t, "shot.png", "before.png", "after.png", "route.png")
	run := event.Run{Snapshots: []event.Snapshot{{Picture: "shot.png"}}, Cycles: []event.Cycle{{Results: []event.Result{
		{Case: "a", Reason: event.TargetNotFound, Detail: missed, Clue: clue, Fallbacks: 1, Pictures: []string{"shot.png", "before.png", "after.png"}},
		{Case: "a", Reason: event.TargetNotFound, Detail: missed, Clue: clue, Pictures: []string{"shot.png", "pruned.png"}},
		{Case: "b", Reason: event.NoRoute, Detail: "The route failed. " + missed, Clue: clue, Pictures: []string{"route.png"}},
		{Case: "c", Reason: event.AnchorMatched, Detail: "Matched: " + missed},
	}}}}
	night, err := review.Open(run, dir, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	all := night.State().Misses
	if len(all) != 1 || all[0].Target != "big bag" || all[0].Count != 3 || !slices.Equal(all[0].Cases, []string{"a", "b"}) {
		t.Fatalf("got %+v", all)
	}
	file, err := night.Picture(&suite.Suite{}, all[0].Key, review.Seen)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if got, _ := io.ReadAll(file); string(got) != "before.png" {
		t.Errorf("it shows %s", got)
	}
}

func TestNoPictureComesFromOutsideTheRun(t *testing.T) {
	dir := filepath.Join(folder(t, "other.png"), "run")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	run := event.Run{Cycles: []event.Cycle{{Results: []event.Result{{Reason: event.TargetNotFound, Detail: missed, Clue: clue, Pictures: []string{"../other.png"}}}}}}
	night, err := review.Open(run, dir, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if file, err := night.Picture(&suite.Suite{}, night.State().Misses[0].Key, review.Seen); err == nil {
		t.Error("it opened", file.Name())
	}
}

func TestSpoiledDecisionsAreNotOverwritten(t *testing.T) {
	if _, err := review.Open(event.Run{}, folder(t, "review.json"), t.TempDir()); err == nil || !strings.Contains(err.Error(), "delete it") {
		t.Errorf("got %v", err)
	}
}
