package cli_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/record"
	"midwatch/internal/report"
)

// BenchmarkLongRecord records and shows a long night, and gives the heap's growth
// after the first 100 cycles. It then has the program, as a process of its own,
// write that run's reports, and gives its time and peak memory.
func BenchmarkLongRecord(b *testing.B) {
	for _, cycles := range []int{300, 3000} {
		b.Run(fmt.Sprint(cycles), func(b *testing.B) { longRecord(b, cycles, 126) })
	}
}

func longRecord(b *testing.B, cycles, cases int) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for b.Loop() {
		s := shop
		for i := range cases - 3 {
			s.cases += fmt.Sprintf("  - {id: one-more-case-%d}\n", i)
		}
		dir := s.write(b)
		stuck(b, dir, "--cycles", fmt.Sprint(cycles)).kill()
		store, err := record.Open(b.Context(), filepath.Join(dir, ".midwatch"))
		must(err)
		runs, err := os.ReadDir(store.Dir(""))
		must(err)
		journal, err := store.Reopen(b.Context(), runs[0].Name())
		must(err)
		run, err := store.Load(b.Context(), journal.ID)
		must(err)
		progress := report.NewProgress(io.Discard)
		add := func(e event.Event) {
			must(journal.Append(b.Context(), e))
			progress.Show(e)
		}
		var early float64
		for n := 2; n <= cycles; n++ {
			add(event.CycleStarted{Cycle: n, At: time.Now()})
			for _, c := range run.Cases {
				add(event.CaseEnded{Cycle: n, Result: event.Result{Case: c.ID, Reason: event.AnchorMatched, Detail: strings.Repeat("x", 150), Steps: make([]event.Step, 3)}})
			}
			add(event.CycleEnded{Cycle: n})
			if n == 100 {
				early = heap()
			}
		}
		b.ReportMetric((heap()-early)/1e3, "heap-growth-kB")
		must(journal.Close())
		must(store.Close())
		began := time.Now()
		c := midwatch(b, dir, "report").wantStatus(0)
		b.ReportMetric(time.Since(began).Seconds(), "report-s")
		wantText(b, c.stdout.String(), fmt.Sprint(cycles, " cycles"))
		b.ReportMetric(float64(c.cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6, "report-peak-MB")
	}
}
