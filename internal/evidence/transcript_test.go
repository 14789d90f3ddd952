package evidence

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
)

func TestFlushPutsTheLogOnTheDisk(t *testing.T) {
	l := Open(t.TempDir(), plenty)
	at := time.Date(2027, 1, 4, 21, 0, 0, 0, time.UTC)
	l.BeginCycle(1)
	l.Remark(at, "tap start")
	l.Line(event.Line{At: at, Text: "login hunter2", Shown: "login ***"})
	l.Flush()
	if got := read(t, l, "cycle-0001/game.log"); got != "21:00:00.000 > tap start\n21:00:00.000   login ***\n" {
		t.Errorf("the log is %q", got)
	}
	check(t, l.Close())
}

func TestAFloodKeepsTheLinesBeforeAFault(t *testing.T) {
	const budget, lines = 4 << 20, 20_000
	l := Open(t.TempDir(), budget)
	flood := func(cycle int) {
		l.BeginCycle(cycle)
		for i := range lines {
			l.Line(event.Line{Shown: fmt.Sprintf("%080d", i)})
		}
	}
	// Every line is in the file, in order, or in the count of those left out.
	whole := func(cycle int) {
		t.Helper()
		next := 0
		for line := range strings.Lines(read(t, l, inCycle(cycle, "game.log"))) {
			var skipped int
			if _, err := fmt.Sscanf(line, " > %d lines are left out", &skipped); err == nil {
				next += skipped
			} else if next++; !strings.HasSuffix(line, fmt.Sprintf(" %080d\n", next-1)) {
				t.Fatalf("cycle %d has %q as line %d", cycle, line, next)
			}
		}
		if next != lines {
			t.Errorf("cycle %d accounts for %d lines", cycle, next)
		}
	}
	for cycle := 1; cycle < 12; cycle++ {
		flood(cycle)
		l.Flush()
	}
	if size := weigh(t, l.dir); size > budget/2+1000 {
		t.Errorf("good cycles took %d bytes", size)
	}
	flood(12)
	l.Film(12, "crash")
	if !strings.HasSuffix(read(t, l, "cycle-0012/game.log"), fmt.Sprintln(lines-1)) {
		t.Error("the last line before the fault is missing")
	}
	for cycle := 1; cycle <= 12; cycle++ {
		whole(cycle)
	}
	if err := l.Close(); !errors.Is(err, errFlood) || !errors.Is(err, errBudget) {
		t.Errorf("Close said %v", err)
	}
}
