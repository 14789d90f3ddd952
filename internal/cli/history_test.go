package cli_test

import (
	"database/sql"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"midwatch/internal/cli"
	"midwatch/internal/record"
)

func TestHistoryOfRealRuns(t *testing.T) {
	t.Parallel()
	dir := stage{game: "start: show buy\ntap buy: log <- Purchase", cases: buyCase}.write(t)
	say := func(want int, args ...string) string {
		t.Helper()
		c := midwatch(t, dir, append([]string{"history"}, args...)...).wantStatus(want)
		return c.stdout.String() + c.stderr.String()
	}
	wantText(t, say(2), "holds no run")
	midwatch(t, dir, "run", "--build", "b17").wantStatus(0)
	wantText(t, say(0, "--html", "history.html"), "1 night", "b17", "passed", "100% (2.5 to 100)")
	wantText(t, readFile(t, dir, "history.html"), "b17")
	wantText(t, say(2, "--device", "none"), "no night has --device none; choose from: bridge")
	wantText(t, say(2, "prune"), "--older-than")
	wantText(t, say(2, "prune", "--older-than", "6m"), "days or hours")
	wantText(t, say(0, "prune", "--older-than", "1d"), "Freed 0 B")
	wantText(t, say(0, "prune", "--keep", "0", "--dry-run"), " file", "Would free")
	wantText(t, say(0, "prune", "--keep", "0"), " file", "Freed")
	wantText(t, say(0, "--json"), `"b17"`, `"pass_rate"`)
}

// aYear fills the summaries of 365 nights of 300 cycles by 126 cases.
const aYear = `
WITH RECURSIVE night(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM night WHERE n < 365)
INSERT INTO runs (n, id, started, mode, suite, suite_hash, build, platform, device, plan_cycles, gate_passes, gate_battery_floor, gate_battery_asked)
SELECT n, strftime('%Y%m%d-220000', '2026-01-01', n || ' days'), n * 86400000000, 'regression', '', '', '1.4.' || n, 'android', 'phone', 300, 0, 0, 0 FROM night;
INSERT INTO orders (id, document) SELECT id, '{"Suite": "midwatch demo"}' FROM runs;
INSERT INTO summaries (run, suite, outcome, cycles, timed, total, squares, least, most)
SELECT n, 'midwatch demo', iif(n % 29, 'passed', 'failed'), 300, 300, 300 * mean, 300 * (mean * mean + 9), mean - 8, mean + 9 + n * n % 23
FROM (SELECT n, 110 + n / 20.0 AS mean FROM runs);
WITH RECURSIVE k(c) AS (SELECT 1 UNION ALL SELECT c + 1 FROM k WHERE c < 126)
INSERT INTO case_summaries (run, case_id, failed, taps, timed, total, squares, least, most)
SELECT n, 'case-' || c, f, 900, 300 - f, (300 - f) * 0.5, (300 - f) * 0.26, 0.2, 0.9
FROM (SELECT n, c, iif(n % 29 = 0 AND c % 30 = 0, c, 0) AS f FROM runs, k);`

func BenchmarkHistoryOfAYear(b *testing.B) {
	dir := b.TempDir()
	store, err := record.Open(b.Context(), dir)
	if err != nil {
		b.Fatal(err)
	}
	defer store.Close()
	db, err := sql.Open("sqlite", filepath.Join(dir, "midwatch.db"))
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	if _, err := db.ExecContext(b.Context(), aYear); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		var complaint strings.Builder
		if cli.Main([]string{"history", "--demo", "--data", dir, "--html", filepath.Join(dir, "history.html")}, io.Discard, &complaint) != 0 {
			b.Fatal(&complaint)
		}
	}
}
