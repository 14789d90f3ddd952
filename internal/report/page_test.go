package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"midwatch/internal/event"
)

func TestAGreenPageStillSaysWhatToDo(t *testing.T) {
	run := nightOf(300, 2, allPass)
	wantText(t, pageOf(t, run, t.TempDir()), "✓ Passed", "2 of 2 cases", "Nothing in this run needs you", "0.40 s", "± 20 ms", "Battery temperature")

	run.Cycles[7].Results[1].Margin = 0.93
	run.Warnings = []event.Warning{{Template: "pool is full", Level: event.WarningLevel, Count: 200, Cycles: 147, First: event.FirstSeen{BeforeRecords: true}}}
	wantText(t, pageOf(t, run, t.TempDir()), "Read 1 kind of warning", "in 147 of 300 cycles", "since before our records", "Watch 1 case that nearly ran out of time", "93%")
}

func TestAPageOfARunThatNeverBegan(t *testing.T) {
	run := event.Run{RunStarted: event.RunStarted{Cases: []event.Case{{ID: "buy"}}}}
	wantText(t, pageOf(t, run, t.TempDir()), "Inconclusive", "0 of 1 case", "Finish the run", "no result")
}

func TestCausesBeyondTheCardsAreStillNamed(t *testing.T) {
	wantText(t, pageOf(t, nightOf(2, 126, nightShapes()["failing"]), t.TempDir()), "Report 126 failures", "106 more causes", "No line done_125 came")
}

func TestThePageStaysSmall(t *testing.T) {
	for name, shape := range nightShapes() {
		n := len(pageOf(t, nightOf(300, 126, shape), t.TempDir()))
		if t.Log(name, n); n >= 2e6 {
			t.Errorf("%s: %d bytes", name, n)
		}
	}
}

func TestTheGridDrawsEachColumnOnceWithItsGravestVerdict(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cycles := rapid.IntRange(1, 1000).Draw(t, "cycles")
		failed := rapid.SliceOfN(rapid.IntRange(1, cycles), 1, 9).Draw(t, "failed")
		run := nightOf(cycles, 1, func(cycle, _ int) event.Reason {
			if slices.Contains(failed, cycle) {
				return event.Crashed
			}
			return event.AnchorMatched
		})
		g := newGrid(run, caseRows(run))
		drawn := make([]event.Verdict, g.Columns)
		for _, p := range g.Troubled[0].Paths {
			for _, stroke := range strings.Split(p.Path, "M")[1:] {
				var x, y, width float64
				if _, err := fmt.Sscanf(stroke, "%g %gh%g", &x, &y, &width); err != nil {
					t.Fatal(err)
				}
				for i := int(x); float64(i) < x+width; i++ {
					drawn[i] += p.Verdict
				}
			}
		}
		want := slices.Repeat([]event.Verdict{event.Pass}, g.Columns)
		for _, cycle := range failed {
			want[(cycle-1)/g.PerColumn] = event.Fail
		}
		if !slices.Equal(drawn, want) || g.Columns > mostColumns {
			t.Fatalf("drew %v, want %v", drawn, want)
		}
	})
}

func BenchmarkWritePage(b *testing.B) {
	for name, shape := range nightShapes() {
		for _, cycles := range []int{300, 3000} {
			b.Run(fmt.Sprintf("%s/%dx126", name, cycles), func(b *testing.B) {
				run, dir := nightOf(cycles, 126, shape), b.TempDir()
				for b.Loop() {
					if err := WritePage(io.Discard, run, dir); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(len(pageOf(b, run, dir)))/1000, "kB")
			})
		}
	}
}
