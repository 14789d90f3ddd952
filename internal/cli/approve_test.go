package cli_test

import (
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"midwatch/internal/report"
	"midwatch/internal/testgame/puppet"
)

const lookAndBuy = `cases:
  - {id: look, steps: [{see: buy}, {snapshot: shop}]}
  - {id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase}}, {snapshot: ../../Paid}]}`

func shelves(rules string) string { return "tap buy: log <- Purchase\nstart: show buy bag\n" + rules }

// groups lists the first snapshot's groups, each as its number, cycles and flags.
func groups(r report.Result) string {
	var all []string
	for _, g := range r.Snapshots[0].Groups {
		all = append(all, fmt.Sprint(g.Group, g.Cycles, g.Flags))
	}
	return strings.Join(all, ", ")
}

func wantGroups(t *testing.T, r report.Result, want string) {
	t.Helper()
	if got := groups(r); got != want {
		t.Fatalf("groups:\n got %s\nwant %s", got, want)
	}
}

func TestApproveAndThenDiffer(t *testing.T) {
	t.Parallel()
	dir := stage{game: shelves("start #1: show buy\nstart #5: show buy\nstart #6: show buy"), cases: lookAndBuy}.write(t)
	wantText(t, midwatch(t, dir, "approve").wantStatus(2).stderr.String(), "holds no run")
	before := midwatch(t, dir, "run", "--json", "--cycles", "3").wantStatus(0).result()
	wantGroups(t, before, "2 [2 3] [], 1 [1] []")
	wantText(t, midwatch(t, dir, "approve", "--group", "1").wantStatus(2).stderr.String(), "--case look --name shop")
	wantText(t, midwatch(t, dir, "approve").wantStatus(0).stdout.String(), "look/shop: group 2")
	if stored, _ := filepath.Glob(filepath.Join(dir, "references", "test", "*", "*.png")); len(stored) != 4 {
		t.Errorf("want two pictures and two masks, got %v", stored)
	}

	c := midwatch(t, dir, "run", "--json", "--cycles", "2").wantStatus(0)
	after := c.result()
	if got, want := reasons(after), "screen_only anchor_matched | screen_differs anchor_matched"; got != want || after.SuiteHash != before.SuiteHash {
		t.Fatalf("got %s, want %s, and the same hash", got, want)
	}
	wantGroups(t, after, "1 [1] [], 2 [2] [differs]")
	wantText(t, after.Cycles[1].Cases[1].Detail, "Matched", "differs from its reference")
	marked := after.Snapshots[0].Groups[1].Marked
	wantText(t, c.stderr.String(), "SNAPSHOT  look/shop", filepath.Join(after.Dir, marked))
	wantText(t, readFile(t, after.Dir, marked), "PNG")

	// What a person paints white is ignored, also after the next approval.
	mask := image.NewGray(image.Rect(0, 0, 640, 360))
	draw.Draw(mask, puppet.Box("bag").Inset(-4), image.White, image.Point{}, draw.Src)
	var file strings.Builder
	if err := png.Encode(&file, mask); err != nil {
		t.Fatal(err)
	}
	writeFile(t, dir, "references/test/look/shop.640x360.mask.png", file.String())
	midwatch(t, dir, "approve", "--run", before.Run, "--name", "shop", "--group", "2").wantStatus(0)
	wantGroups(t, midwatch(t, dir, "run", "--json").result(), "1 [1] []")

	writeFile(t, dir, "suite.yaml", strings.ReplaceAll(readFile(t, dir, "suite.yaml"), "640x360", "800x450"))
	other := midwatch(t, dir, "run", "--json").result()
	wantGroups(t, other, "1 [1] []")
	wantText(t, strings.Join(other.Unmeasured, "\n"), "800x450 on test is not comparable")
}

func TestApproveRefusesABlankOrLostPicture(t *testing.T) {
	t.Parallel()
	dir := stage{game: "start: black", cases: `cases: [{id: look, steps: [{snapshot: shop}]}]`}.write(t)
	r := midwatch(t, dir, "run", "--json").result()
	wantGroups(t, r, "1 [1] [blank]")
	wantText(t, midwatch(t, dir, "approve", "--json").wantStatus(1).stdout.String(), "flagged blank", `"stored": []`)
	midwatch(t, dir, "approve", "--group", "1").wantStatus(0)
	r = midwatch(t, dir, "run", "--json").result()
	wantGroups(t, r, "1 [1] []")
	if err := os.Remove(filepath.Join(r.Dir, r.Snapshots[0].Groups[0].Picture)); err != nil {
		t.Fatal(err)
	}
	wantText(t, midwatch(t, dir, "approve").wantStatus(1).stdout.String(), "no picture of group 1 was kept")
}

func TestGroupsOutliveAResume(t *testing.T) {
	t.Parallel()
	dir := stage{game: shelves("start #2: show buy\nstart #3: busy 1m\nstart #4: show buy"), cases: lookAndBuy}.write(t)
	c := start(t, dir, "run", "--cycles", "5")
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); <-time.After(20 * time.Millisecond) {
		if diary, _ := os.ReadFile(filepath.Join(dir, puppet.Diary)); strings.Count(string(diary), "start\n") == 3 {
			break
		}
	}
	if err := c.cmd.Process.Signal(syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	c.wait()
	wantGroups(t, midwatch(t, dir, "run", "--resume", "--json").result(), "1 [1 5] [], 2 [2 4] []")
}
