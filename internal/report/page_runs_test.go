package report

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
)

// nightOf is a finished run in which the function gives each result its reason.
func nightOf(cycles, cases int, reason func(cycle, n int) event.Reason) event.Run {
	at := time.Date(2027, 1, 4, 22, 0, 0, 0, time.UTC)
	run := event.Run{
		RunStarted: event.RunStarted{ID: "20270104-220000", At: at, Suite: "skyforge", Build: "1.8", Platform: "android", Plan: event.Plan{Cycles: cycles}},
		Rerun:      []string{"midwatch", "run", "my suite"}, End: &event.RunEnded{At: at.Add(time.Duration(cycles) * 2 * time.Minute)},
	}
	for n := range cases {
		run.Cases = append(run.Cases, event.Case{ID: fmt.Sprintf("case-%d", n)})
	}
	trace := &event.Trace{Log: []string{"first line", "last line"}}
	for cycle := 1; cycle <= cycles; cycle++ {
		c := event.Cycle{N: cycle, Took: time.Duration(100+cycle*cycle%13) * time.Second, Results: make([]event.Result, cases)}
		for n := range cases {
			r := event.Result{
				Case: run.Cases[n].ID, Reason: reason(cycle, n), Resolution: 20 * time.Millisecond,
				Time:    event.Split{Product: 400 * time.Millisecond, Waits: 2 * time.Second, Harness: time.Second},
				Harness: event.Chores{Capture: 500 * time.Millisecond},
			}
			if r.Reason != event.AnchorMatched {
				r.Detail, r.Trace = fmt.Sprintf("No line done_%d came within 3s of the tap at suite.yaml:%d; %d came instead.", n, n, cycle), trace
			}
			c.Results[n] = r
		}
		run.Cycles, run.Frames = append(run.Cycles, c), append(run.Frames, event.Frames{Cycle: cycle, Count: 900, P50: 16e6, P95: time.Duration(18+cycle%5) * 1e6, P99: 30e6})
		run.Samples = append(run.Samples, event.Sample{Moment: event.CycleEnd, Cycle: cycle, At: at.Add(time.Duration(cycle) * 2 * time.Minute), Vitals: event.Vitals{
			Percent: new(100 - 50*float64(cycle)/float64(cycles)), Celsius: new(30 + float64(cycle%7)), Memory: new(int64(400+cycle) * 1e6),
		}})
	}
	return run
}

func allPass(int, int) event.Reason { return event.AnchorMatched }

// nightShapes are the ordinary night, and those that make the page largest.
func nightShapes() map[string]func(cycle, n int) event.Reason {
	kinds := []event.Reason{event.AnchorMatched, event.AnchorMissing, event.Skipped, event.DeviceLost, event.ScreenOnly, event.TargetNotFound}
	return map[string]func(int, int) event.Reason{
		"green":     allPass,
		"chequered": func(cycle, n int) event.Reason { return kinds[(cycle+n)%len(kinds)] },
		"failing":   func(int, int) event.Reason { return event.AnchorMissing },
	}
}

const (
	oddText = "</pre></title>\"'><img id=planted src=planted.png><script>document.title='planted'</script>\x1b[31m\u202e{{.}}"
	oddFile = "cycle-0001/a#b?c%20 <i>&'\".png"
)

// oddNight has oddText wherever the game or the user can put text, and its pictures in dir.
func oddNight(tb testing.TB, dir string) event.Run {
	tb.Helper()
	path := filepath.Join(dir, oddFile)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		tb.Fatal(err)
	}
	file, err := os.Create(path)
	if err != nil {
		tb.Skip(err) // this system has no such file names
	}
	defer file.Close()
	if err := png.Encode(file, image.NewGray(image.Rect(0, 0, 64, 36))); err != nil {
		tb.Fatal(err)
	}
	text, film := oddText+strings.Repeat("W", 150), []string{"cycle-0001/lost.jpg", "../outside.png", oddFile}
	run := nightOf(6, 3, nightShapes()["chequered"])
	run.Suite, run.Build, run.Device, run.Rerun[2] = text, text, text, text
	run.Cases[0] = event.Case{ID: text, Title: text}
	for _, c := range run.Cycles {
		c.Results[0].Case = text
		for i := range c.Results {
			r := &c.Results[i]
			r.Detail, r.Margin, r.Pictures, r.Trace = text, 0.9, film, &event.Trace{Film: film, Log: []string{text}}
		}
	}
	run.Past = event.Past{Runs: 1, LastGood: &event.Origin{Run: "20270103-220000", Build: text}}
	run.Crashes = []event.Crash{{Cycle: 2, Detail: text}}
	run.Incidents = []event.Incident{{Cycle: 1, Case: text, Cause: event.Crashed, Detail: text, Film: film}}
	run.Snapshots = []event.Snapshot{{Cycle: 1, Case: text, Name: text, Group: 1, Flags: []event.Flag{event.Blank}, Picture: oddFile, Marked: "lost.png"}}
	run.Warnings = []event.Warning{{Template: text, Example: text, Level: event.ErrorLevel, Count: 9, Cycles: 3, Cases: []string{text}, Trend: event.New, First: event.FirstSeen{Build: text}}}
	return run
}

func pageOf(tb testing.TB, run event.Run, dir string) string {
	tb.Helper()
	var out strings.Builder
	if err := WritePage(&out, run, dir); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}
