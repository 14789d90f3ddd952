package cli_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestFiftyKillsLoseNoCycleAndNoPrintedVerdict(t *testing.T) {
	t.Parallel()
	s := shop
	s.game = strings.Replace(s.game, "tap buy #1: log waiting\n", "", 1)
	dir, random := s.write(t), rand.New(rand.NewPCG(4, 50))
	// The moments span the start of a process and a cycle, on this host as it is now.
	began := time.Now()
	midwatch(t, dir, "run", "--data", "trial").wantStatus(0)
	span := min(time.Since(began)*5/4, 1500*time.Millisecond)

	const kills = 50
	var printed strings.Builder
	args := []string{"run", "--json", "--for", "10h"}
	c := start(t, dir, args...)
	eventually(t, "the first launch", func() bool { return launches(t, dir) >= 2 })
	for range kills {
		time.Sleep(time.Duration(random.Int64N(int64(span))))
		printed.WriteString(c.kill().stderr.String())
		c = start(t, dir, append(args, "--resume")...)
	}
	before := launches(t, dir)
	eventually(t, "a whole cycle", func() bool { return launches(t, dir) > before+2 })
	_ = c.cmd.Process.Signal(syscall.SIGTERM) // the status tells
	printed.WriteString(c.wait().stderr.String())

	recorded := map[string]bool{}
	r := c.wantStatus(3).result()
	for i, cycle := range r.Cycles {
		if cycle.N != i+1 || len(cycle.Cases) != 3 {
			t.Errorf("cycle %d is %+v", i+1, cycle)
		}
		for _, result := range cycle.Cases {
			recorded[fmt.Sprintf("cycle %d %s %s %s", cycle.N, result.Verdict, result.ID, result.Reason)] = true
			if result.Reason != "anchor_matched" && result.Reason != "interrupted" && result.Reason != "run_ended" {
				t.Errorf("cycle %d: %+v", cycle.N, result)
			}
		}
	}
	lines := regexp.MustCompile(`(?m)^cycle \d+  (PASS|FAIL|BLOCKED|SKIP) .*$`).FindAllString(printed.String(), -1)
	for _, line := range lines {
		line = strings.Join(strings.Fields(line), " ")
		if !recorded[line] {
			t.Errorf("%q was printed twice, or is not in the result", line)
		}
		delete(recorded, line)
	}
	if len(r.Cycles) < launches(t, dir)-1 || len(lines) < 3*len(r.Cycles)-kills {
		t.Errorf("%d cycles for %d launches, and %d printed verdicts", len(r.Cycles), launches(t, dir)-1, len(lines))
	}
	t.Logf("%d cycles, %d printed verdicts, %d cases interrupted", len(r.Cycles), len(lines), strings.Count(reasons(r), "interrupted"))
}
