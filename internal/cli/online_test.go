package cli_test

import (
	"strings"
	"testing"

	"midwatch/internal/needs"
)

func TestOnlineSuite(t *testing.T) {
	t.Parallel()
	for platform, account := range map[string]string{"bridge": "qa1", "window": "qa2"} {
		t.Run(platform, func(t *testing.T) {
			t.Parallel()
			if platform == "window" {
				needs.Program(t, "Xvfb", "xvfb")
			}
			c := midwatch(t, t.TempDir(), "demo", "--suite", "online", "--platform", platform, "--data", "data", "--json").wantStatus(0)
			r := c.result()
			// The patch is for the first of the two cycles, and the known bug fails in both.
			got := reasons(r)
			if strings.Count(got, "anchor_matched") != 9+8 || strings.Count(got, "anchor_missing") != 2 {
				t.Errorf("reasons: %s", got)
			}
			wantText(t, c.stderr.String(), "FAIL 2", "SKY-142")
			wantText(t, readFile(t, r.Dir, "report.html"), "demo --suite online --platform "+platform)
			wantText(t, readFile(t, r.Dir, "cycle-0002", "game.log"), "account="+account, "app: paused", "Ranking failed")
		})
	}
}

// editedOnline exports the online suite with one change, and returns its folder.
func editedOnline(t *testing.T, file, from, to string) string {
	t.Helper()
	dir := t.TempDir()
	midwatch(t, dir, "demo", "--suite", "online", "--export", ".").wantStatus(0)
	text := readFile(t, dir, file)
	wantText(t, text, from)
	writeFile(t, dir, file, strings.Replace(text, from, to, 1))
	return dir
}

func TestOnlineSuiteCatchesAWrongPrice(t *testing.T) {
	t.Parallel()
	dir := editedOnline(t, "cases/2-play.yaml", "price: 120", "price: 100")
	wantText(t, midwatch(t, dir, "check").wantStatus(0).stdout.String(), "10 cases, 0 warnings, 0 platform words")
	c := midwatch(t, dir, "run", "--case", "purchase").wantStatus(1)
	wantText(t, c.stdout.String()+c.stderr.String(), "FAIL 1", "1130", "1150")
}

func TestOnlineSuiteRestoresTheNetworkAfterAFailure(t *testing.T) {
	t.Parallel()
	dir := editedOnline(t, "cases/3-trouble.yaml", "{state: Offline}", "{state: Nowhere, within: 500ms}")
	r := midwatch(t, dir, "run", "--case", "network-loss", "--case", "background", "--json").wantStatus(1).result()
	if got := reasons(r); got != "anchor_missing anchor_matched" {
		t.Errorf("reasons: %s", got)
	}
	wantText(t, readFile(t, r.Dir, "cycle-0001", "game.log"), "Ranking failed", "<- Resume")
}

func TestDemoRefusesAnUnknownSuite(t *testing.T) {
	wantText(t, midwatch(t, t.TempDir(), "demo", "--suite", "nope").wantStatus(2).stderr.String(), "basic or online")
}
