package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"midwatch/internal/needs"
)

func TestAFullDiskCostsPicturesAndNoVerdict(t *testing.T) {
	t.Parallel()
	needs.SmallDisk(t, "48m", func(disk string) {
		const cycles = 20
		dir := stage{
			game:   "start: show buy\ntap buy: log <- Purchase",
			cases:  `cases: [{id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase}}, {snapshot: shop}]}]`,
			limits: shop.limits,
		}.write(t)
		c := start(t, dir, "run", "--json", "--data", disk, "--cycles", "20")
		awaitTrigger(t, dir, "start")
		// Another program takes all the space, and whatever comes free.
		hog, err := os.Create(filepath.Join(disk, "hog"))
		if err != nil {
			t.Fatal(err)
		}
		defer hog.Close()
		go func() {
			for chunk := make([]byte, 1<<20); t.Context().Err() == nil; {
				if _, err := hog.Write(chunk); err != nil {
					time.Sleep(20 * time.Millisecond)
				}
			}
		}()

		r := c.wait().wantStatus(0).result()
		if got := strings.Count(reasons(r), "anchor_matched"); got != cycles {
			t.Errorf("%d cases passed, want %d", got, cycles)
		}
		if readFile(t, r.Dir, "result.json") != c.stdout.String() {
			t.Error("result.json differs from what --json printed")
		}
		if pictures, _ := filepath.Glob(filepath.Join(r.Dir, "*", "*.png")); len(pictures) >= cycles {
			t.Error("every picture was kept, so the disk was never full")
		}
	})
}
