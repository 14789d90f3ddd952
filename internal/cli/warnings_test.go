package cli_test

import (
	"strings"
	"testing"
)

func TestWarningsOfFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, dir, "a.log", "hello\nWARNING: slow 12\nWARNING: slow 7\n")
	writeFile(t, dir, "b.log", "WARNING: slow 1\n")
	run := func(args ...string) string {
		return strings.Join(strings.Fields(midwatch(t, dir, append([]string{"warnings"}, args...)...).wantStatus(0).stdout.String()), " ")
	}
	wantText(t, run("a.log", "b.log"), "2 of 2 3 warning WARNING: slow <*>")
	wantText(t, run("--json", "--all", "a.log"), `"lines": [ 2, 3 ]`, `"level": "info"`)
	if both := run("--json", "a.log", "b.log"); strings.Contains(both, "lines") || strings.Contains(both, "hello") {
		t.Error(both)
	}
	wantText(t, midwatch(t, dir, "warnings", "c.log").wantStatus(2).stderr.String(), "c.log")
	wantText(t, midwatch(t, dir, "warnings", "--format", "unty", "a.log").wantStatus(2).stderr.String(), "unity")
}

func TestARunCountsItsWarnings(t *testing.T) {
	t.Parallel()
	const game = "start: show buy\ntap buy: log WARNING: slow 12; log heartbeat: ERROR: idle; "
	dir := stage{game: game + "log <- Purchase", cases: "cases: [{id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase}}]}]"}.write(t)
	summary := midwatch(t, dir, "run", "--cycles", "2").wantStatus(0).stdout.String()
	wantText(t, summary, "2 of 2 cycles, 2 times, in buy; since before our records", "WARNING: slow <*>")
	if strings.Contains(summary, "ERROR: idle") {
		t.Error("an ignored line was counted:", summary)
	}
	writeFile(t, dir, "script.txt", game+"log ERROR: no gold; log <- Purchase")
	wantText(t, midwatch(t, dir, "run", "--json", "--build", "b2").wantStatus(0).stdout.String(), `"trend": "new"`, `"build": "b2"`, `"before_records": true`)
}
