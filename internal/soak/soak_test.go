package soak

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"midwatch/internal/cli"
	"midwatch/internal/demo"
	"midwatch/internal/demo/audit"
	"midwatch/internal/demo/fault"
	"midwatch/internal/needs"
	"midwatch/internal/suite"
)

var (
	soakCycles = flag.Int("soak.cycles", 300, "cycles of BenchmarkSoak; every second one has a fault")
	soakShards = flag.Int("soak.shards", 6, "runs among which those cycles are shared, side by side")
	soakSeed   = flag.Uint64("soak.seed", 1, "seed of the fault plan")
	soakKeep   = flag.String("soak.keep", "", "keep records, logs and journals in this new folder")
)

// asMidwatch makes the test binary act as midwatch, and so also as its demo game.
const asMidwatch = "MIDWATCH_TEST_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(asMidwatch) != "" {
		os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
	}
	needs.Main(m)
}

// BenchmarkSoak plays the demo's suite against the real game, with and without recovery.
func BenchmarkSoak(b *testing.B) {
	for _, mode := range []string{"ladder", "baseline"} {
		b.Run(mode, func(b *testing.B) {
			s := soak{dir: b.TempDir(), seed: *soakSeed, cycles: *soakCycles, shards: *soakShards, baseline: mode == "baseline"}
			if *soakKeep != "" {
				s.dir = filepath.Join(*soakKeep, mode)
			}
			var night audit.Night
			for b.Loop() {
				night = s.play(b)
			}
			f := night.Figures()
			fmt.Printf("\n%s: %d of %d cycles finished\n%s%s", mode, len(night), s.cycles, night, byKind(night))
			for unit, n := range map[string]int{
				"cycles": len(night), "faults": f.Faults, "false-PASS": f.FalsePass, "false-FAIL": f.FalseFail, "worst-cost": f.Worst,
				"beyond-own-cycle": f.Spilt, "lost-unprovoked": f.Unprovoked, "acted-twice": f.Twice,
			} {
				b.ReportMetric(float64(n), unit)
			}
			b.ReportMetric(f.Mean(), "mean-cost")
			b.ReportMetric(float64(f.Cost)/float64(max(f.Costly, 1)), "mean-cost-if-any")
			if !s.baseline {
				wantSound(b, night, s.cycles)
				if f.Mean() > 1.5 {
					b.Errorf("a fault costs %.2f cases on average, want 1.5 at most", f.Mean())
				}
			}
		})
	}
}

func TestShortSoak(t *testing.T) {
	t.Parallel()
	s := soak{dir: t.TempDir(), seed: 10, cycles: 2, shards: 1} // a crash, and the cycle after it
	night := s.play(t)
	wantSound(t, night, s.cycles)
	if f := night.Figures(); f.Faults != 1 || f.Cost != 1 {
		t.Errorf("want one fault that costs one case:\n%s", night)
	}
}

func TestDemoEndsWithTheJournal(t *testing.T) {
	t.Parallel()
	output, _ := midwatch(t, "demo", "--faults", "--seed", "10", "--cycles", "1", "--tag", "smoke", "--data", t.TempDir()).CombinedOutput()
	if want := "cycle 1, crash at EnterWorld: enter-world FAIL crashed\n  faults 1  false PASS 0  false FAIL 0"; !strings.Contains(string(output), want) {
		t.Errorf("want %q in:\n%s", want, output)
	}
}

func midwatch(tb testing.TB, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(tb.Context(), os.Args[0], args...)
	cmd.Env = append(cmd.Environ(), asMidwatch+"=1")
	return cmd
}

func wantSound(tb testing.TB, night audit.Night, cycles int) {
	tb.Helper()
	if len(night) != cycles {
		tb.Errorf("%d of %d cycles finished", len(night), cycles)
	}
	for _, c := range night {
		if len(c.FalsePass)+len(c.FalseFail) > 0 || c.Fault.Kind == fault.None && len(c.Lost) > 0 {
			tb.Errorf("%s\n%s", c, slices.Concat(c.FalsePass, c.FalseFail, c.Lost)[0].Detail)
		}
	}
}

func byKind(night audit.Night) string {
	var text strings.Builder
	for _, kind := range fault.Kinds() {
		f := slices.DeleteFunc(slices.Clone(night), func(c audit.Cycle) bool { return c.Fault.Kind != kind }).Figures()
		if f.Faults > 0 {
			fmt.Fprintf(&text, "  %-15s %s\n", kind, f)
		}
	}
	return text.String()
}

type soak struct {
	dir            string
	seed           uint64
	cycles, shards int
	baseline       bool
}

// play shares the plan among runs, each of which keeps a fault with the clean cycle after it.
func (s soak) play(tb testing.TB) audit.Night {
	const every = 2
	share := every * ((s.cycles-1)/(every*s.shards) + 1)
	nights := make([]audit.Night, s.shards)
	var running sync.WaitGroup
	for skip := 0; skip < s.cycles; skip += share {
		running.Go(func() {
			var err error
			if nights[skip/share], err = s.shard(tb, fault.Plan{Seed: s.seed, Every: every, Skip: skip}, min(share, s.cycles-skip)); err != nil {
				tb.Errorf("the run from cycle %d: %v", skip+1, err)
			}
		})
	}
	running.Wait()
	return slices.Concat(nights...)
}

func (s soak) shard(tb testing.TB, plan fault.Plan, cycles int) (audit.Night, error) {
	dir := filepath.Join(s.dir, fmt.Sprintf("from-%04d", plan.Skip+1))
	data, journal := filepath.Join(dir, "data"), fault.Journal(filepath.Join(dir, "journal"))
	if err := errors.Join(demo.Basic.Export(dir), os.Mkdir(string(journal), 0o750), journal.SetPlan(plan)); err != nil {
		return nil, err
	}
	cmd := midwatch(tb, "run", dir, "--data", data, "--cycles", strconv.Itoa(cycles), "--no-recovery="+strconv.FormatBool(s.baseline))
	cmd.Env = append(cmd.Env, demo.EnvJournal+"="+string(journal))
	output, err := cmd.CombinedOutput()
	if !slices.Contains([]int{0, 1, 3}, cmd.ProcessState.ExitCode()) {
		return nil, fmt.Errorf("%w\n%s", err, output)
	}
	if err := os.WriteFile(filepath.Join(dir, "output.txt"), output, 0o666); err != nil {
		return nil, err
	}
	cases, err := suite.Load(dir, suite.Options{Lookup: func(string) (string, bool) { return cmd.Path, true }})
	if err != nil {
		return nil, err
	}
	night, err := audit.Run(tb.Context(), cases, data, journal)
	for i := range night {
		night[i].N += plan.Skip
	}
	return night, err
}
