package cli_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"midwatch/internal/needs"
)

// It runs alone: other tests would make its history so uneven that nothing is abnormal.
func TestAGameThatTurnsSlowIsCalledAbnormalOnceAndStillPasses(t *testing.T) {
	const game = "start: log ready; show buy\ntap buy: after %s; log <- Purchase"
	s := stage{
		game: fmt.Sprintf(game, "50ms"), limits: "find: 5s, within: 20s, react: 15s, stall: 20s, launch: 10s",
		cases: `notify: {command: [sh, -c, 'echo "$MIDWATCH_EVENT $MIDWATCH_TEXT" >> told.txt']}
cases: [{id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase}}, {wait: 200ms}]}]`,
	}
	needs.Program(t, "sh", "dash")
	dir := s.write(t)
	for range 3 {
		wantText(t, midwatch(t, dir, "run", "--cycles", "2").wantStatus(0).stderr.String(), "Forecast: about ", " for 2 cycles", "95% bound")
	}

	// The suite's own edits must not cut a step off from its history.
	writeFile(t, dir, "suite.yaml", "# a comment\n"+readFile(t, dir, "suite.yaml"))
	writeFile(t, dir, "script.txt", fmt.Sprintf(game, "4s"))
	writeFile(t, dir, "told.txt", "")
	c := midwatch(t, dir, "run", "--cycles", "3", "--json").wantStatus(0)
	r := c.result()
	if len(r.Abnormal) != 1 || len(r.Abnormal[0].Steps) == 0 || r.Abnormal[0].Steps[0] != "buy: expect" || r.Abnormal[0].Cycle == 3 {
		t.Fatalf("want one early notice that names the expect, got %+v\n%s", r.Abnormal, c.stderr.String())
	}
	wantText(t, c.stderr.String(), "Abnormal: In cycle", "Abnormal      In cycle")
	wantText(t, readFile(t, r.Dir, "report.html"), "See why the run was abnormally slow", `id="abnormal"`, "buy: expect")
	wantText(t, readFile(t, dir, "told.txt"), "danger Run "+r.Run, "abnormally slow", "buy: expect")
}

func TestAHangIsToldWhileItLasts(t *testing.T) {
	t.Parallel()
	dir := stage{
		game: "start: log ready; show buy\ntap buy: log <- Purchase", limits: "within: 2m, react: 2m, stall: 2m",
		cases: "notify: {command: [sh, -c, 'echo \"$MIDWATCH_TEXT\" >> told.txt']}\ncases: [{id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase}}]}]",
	}.write(t)
	needs.Program(t, "sh", "dash")
	midwatch(t, dir, "run").wantStatus(0)
	writeFile(t, dir, "script.txt", "start: log ready; show buy")
	c := start(t, dir, "run")
	defer c.kill()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(readFile(t, dir, "told.txt"), "buy: expect"); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("nobody was told")
		}
	}
}

func TestAFirstRunIsForecastAndIsNotAbnormal(t *testing.T) {
	t.Parallel()
	dir := stage{
		game:  "start: log ready; show buy\ntap buy: after 1s; log <- Purchase",
		cases: "cases: [{id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase, within: 10s}}]}]", limits: "react: 5s",
	}.write(t)
	c := midwatch(t, dir, "run", "--for", "1h", "--cycles", "3", "--json").wantStatus(0)
	wantText(t, c.stderr.String(), "Forecast: about ", "3 cycles can begin before ")
	wantText(t, c.stdout.String(), `"abnormal": []`)
}

func TestAResumedRunForecastsWhatIsLeft(t *testing.T) {
	t.Parallel()
	dir := shop.write(t)
	stuck(t, dir, "--cycles", "3").kill()
	c := midwatch(t, dir, "run", "--resume", "--json")
	wantReasons(c, stoppedCycle, goodCycle, goodCycle)
	wantText(t, c.stderr.String(), "Forecast: about ", " for 2 cycles")
}
