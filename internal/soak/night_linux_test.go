package soak

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"midwatch/internal/demo/audit"
	"midwatch/internal/demo/fault"
	"midwatch/internal/event"
	"midwatch/internal/evidence"
	"midwatch/internal/record"
	"midwatch/internal/report"
	"midwatch/internal/rig"
	"midwatch/internal/runner"
)

var nightCycles = flag.Int("night.cycles", 0, "run TestLongNight for so many cycles, a multiple of 100")

const megabyte = 1e6

// TestLongNight is a benchmark in all but name: only a test can have a simulated clock.
func TestLongNight(t *testing.T) {
	const span = 100
	if *nightCycles < 2*span {
		t.Skip("it takes minutes; ask for it with -night.cycles 3000")
	}
	// All spans have the same faults, so that their costs can be compared.
	gauges, night := simulate(t, *nightCycles, span, func(cycle int) []fault.Fault {
		return fault.Plan{Seed: *soakSeed, Every: 3}.Faults((cycle-1)%span+1, sites())
	})
	first, last := gauges[0], gauges[len(gauges)-1]
	peak := last.peak
	fmt.Printf("%s\npeak RSS with the report written: %.0f MB, of which the device holds %.1f MB\n",
		night.Figures(), peak/megabyte, float64(newBoard().bytes())/megabyte)
	if peak > 150*megabyte {
		t.Errorf("peak RSS is %.0f MB, want 150 at most", peak/megabyte)
	}
	// A leak of 30 bytes a case would exceed this margin in 3,000 cycles.
	if last.heap > first.heap+2*megabyte {
		t.Errorf("the live heap grew from %.1f to %.1f MB", first.heap/megabyte, last.heap/megabyte)
	}
	// Equal work varies by up to a tenth on a shared host.
	if last.cpu > first.cpu*11/10 {
		t.Errorf("the last %d cycles took %v of CPU, and the first %v", span, last.cpu, first.cpu)
	}
}

func TestShortNight(t *testing.T) {
	kinds := len(fault.Kinds())
	_, night := simulate(t, kinds, kinds/2, func(cycle int) []fault.Fault {
		return fault.Plan{Seed: *soakSeed, Every: 1}.Faults(cycle, sites())
	})
	if night.Figures().Faults != kinds {
		t.Errorf("not every kind of fault struck:\n%s", night)
	}
}

// simulate plays a night on a simulated clock, checks its verdicts, goroutines
// and files, and returns a gauge for each span of cycles.
func simulate(t *testing.T, cycles, span int, faults func(cycle int) []fault.Fault) (gauges []gauge, night audit.Night) {
	b, data := newBoard(), t.TempDir()
	s := b.suite(t)
	dev := &table{board: b, journal: fault.Journal(t.TempDir()), faults: faults}
	synctest.Test(t, func(t *testing.T) {
		ctx := t.Context()
		store, err := record.Open(ctx, data)
		check(t, err)
		defer store.Close()
		plan := event.Plan{Cycles: cycles}
		journal, err := store.NewRun(ctx, time.Now(), record.Orders{Plan: plan})
		check(t, err)
		defer journal.Close()
		dev.log = &pipe{more: make(chan struct{}, 1)}
		m := &meter{t: t, journal: journal, progress: report.NewProgress(io.Discard), span: span, cpu: cpuTime(t)}
		c := runner.Config{ID: journal.ID, Plan: plan, Suite: s, Cases: s.Cases, Sink: m, Now: time.Now, Evidence: evidence.Open(journal.Dir, 2<<30)}
		c.Rig, err = rig.On(ctx, dev, s, s.Platforms[0])
		check(t, err)

		check(t, runner.Run(ctx, c))

		check(t, c.Rig.Close(ctx))
		check(t, c.Evidence.Close())
		run, err := store.Load(ctx, journal.ID)
		check(t, err)
		check(t, report.WriteResult(io.Discard, run, journal.Dir))
		report.Summary(io.Discard, run, journal.Dir)
		t.Logf("%v of simulated time", run.End.At.Sub(run.At).Round(time.Second))
		gauges = m.gauges
		gauges[len(gauges)-1].peak = peakRSS(t) // the report belongs to the night; the audit does not
	})
	night, err := audit.Run(t.Context(), s, data, dev.journal)
	check(t, err)
	wantSound(t, night, cycles)
	for _, g := range gauges {
		if g.goroutines > gauges[0].goroutines || g.files > gauges[0].files {
			t.Errorf("not level:\n%s\n%s", gauges[0], g)
		}
	}
	return gauges, night
}

// A gauge is the state of this process at the end of a span of cycles.
type gauge struct {
	cycle, goroutines, files int
	heap, peak               float64       // bytes
	cpu                      time.Duration // spent in the span
}

func (g gauge) String() string {
	return fmt.Sprintf("cycle %4d: CPU %5.1f s, live heap %5.1f MB, peak RSS %3.0f MB, %d goroutines, %d open files",
		g.cycle, g.cpu.Seconds(), g.heap/megabyte, g.peak/megabyte, g.goroutines, g.files)
}

// A meter is a run's sink, which also takes the gauges.
type meter struct {
	t        *testing.T
	journal  *record.Journal
	progress *report.Progress
	span     int
	cpu      time.Duration
	gauges   []gauge
}

func (m *meter) Append(ctx context.Context, e event.Event) error {
	if err := m.journal.Append(ctx, e); err != nil {
		return err
	}
	m.progress.Show(e)
	if end, ok := e.(event.CycleEnded); ok && end.Cycle%m.span == 0 {
		synctest.Wait() // for pictures that are still being written
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		files, err := os.ReadDir("/proc/self/fd")
		check(m.t, err)
		now := cpuTime(m.t)
		g := gauge{end.Cycle, runtime.NumGoroutine(), len(files), float64(memory.HeapAlloc), peakRSS(m.t), now - m.cpu}
		m.t.Log(g)
		m.gauges, m.cpu = append(m.gauges, g), now
	}
	return nil
}

func cpuTime(t *testing.T) time.Duration {
	var usage syscall.Rusage
	check(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// peakRSS is not read from getrusage, which carries over the peak of the parent process.
func peakRSS(t *testing.T) (bytes float64) {
	status, err := os.ReadFile("/proc/self/status")
	check(t, err)
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(rest, &bytes)
	check(t, err)
	return bytes * 1024
}
