package cli_test

import "testing"

func TestSheetGoesInAndComesBack(t *testing.T) {
	t.Parallel()
	dir := stage{game: "start: log ready", cases: oneGoodCase}.write(t)
	writeFile(t, dir, "plan.csv", "ID;Title\nup;It starts\n007;Later\n")
	wantText(t, midwatch(t, dir, "import", "plan.csv", "--into", "").wantStatus(2).stderr.String(), "with --into DIR")
	wantText(t, midwatch(t, dir, "import", "plan.csv", "--into", ".").wantStatus(0).stdout.String(), "1 added, 1 retitled")
	r := midwatch(t, dir, "run", "--json").wantStatus(0).result()
	wantText(t, midwatch(t, dir, "report", "--sheet", "plan.csv").wantStatus(0).stdout.String(), "plan-results.csv")
	wantText(t, readFile(t, r.Dir, "plan-results.csv"), "up;It starts;PASS;anchor_matched;1 of 1 cycle", "007;Later;SKIP;not_automated")
}
