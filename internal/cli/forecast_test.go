package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type forecastJSON struct {
	Seconds, Confidence float64
	Upper               float64 `json:"upper_seconds"`
	Basis               string
	Cycles              int
	CyclesAtBound       int `json:"cycles_at_bound"`
}

func forecastOf(t *testing.T, dir, args string) (f forecastJSON) {
	t.Helper()
	if err := json.Unmarshal(midwatch(t, dir, strings.Fields("forecast --json "+args)...).wantStatus(0).stdout.Bytes(), &f); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestForecastOfASuite(t *testing.T) {
	t.Parallel()
	dir := stage{game: "start: show buy\ntap buy: log <- Purchase", cases: buyCase}.write(t)
	if f := forecastOf(t, dir, ""); f.Seconds <= 0 || f.Upper < 3*f.Seconds || !strings.Contains(f.Basis, "no earlier run") {
		t.Errorf("before any run: %+v", f)
	}
	refused(t, dir, "forecast --backtest", "two timed runs")
	if _, err := os.Stat(filepath.Join(dir, ".midwatch")); err == nil {
		t.Error("forecast made a data folder")
	}
	for range 2 {
		midwatch(t, dir, "run").wantStatus(0)
	}
	wantText(t, forecastOf(t, dir, "").Basis, "2 earlier runs")
	wantText(t, forecastOf(t, dir, "--device another").Basis, "no earlier run")
	wantText(t, midwatch(t, dir, "forecast", "--backtest").wantStatus(0).stdout.String(), "Jenkins", "Costliest verbs", "launch")
}

func TestForecastFromFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, dir, "h.csv", "run,case,seconds\n1,a,40\n1,b,20\n1,c,5\n2,a,40\n2,b,20\n")
	writeFile(t, dir, "cases", "A\r\n\r\nc\r\n")
	if f := forecastOf(t, dir, "--history h.csv --cases cases --cycles 2"); f.Seconds != 90 || f.Upper <= 90 || f.Confidence != 0.95 {
		t.Errorf("two cycles: %+v", f)
	}
	if f := forecastOf(t, dir, "--history h.csv --for 9m30s"); f.Cycles != 10 || f.CyclesAtBound >= 10 || f.Seconds != 600 || f.Upper < 600 {
		t.Errorf("for a length of time: %+v", f)
	}
	refused(t, dir, "forecast --cases cases", "--history")
	refused(t, dir, "forecast --history cases", "cases:1:", "run,case,seconds")
	refused(t, dir, "forecast --history h.csv --tag x", "--tag has no effect")
}
