package report

import (
	"fmt"
	"os/exec"
	"slices"
	"testing"

	"midwatch/internal/event"
	"midwatch/internal/needs"
)

func TestOneCrashInTwentyCasesIsOneFinding(t *testing.T) {
	run := nightOf(20, 20, allPass)
	for n, c := range run.Cycles {
		c.Results[n].Reason = event.Crashed
		c.Results[n].Detail = fmt.Sprintf("The game was ended by SIGSEGV %dms after the tap at s.yaml:%d; its last line was “step%d”. Report it.", n, n, n)
	}
	game := newFindings(run).Game
	if len(game) != 1 || len(game[0].Cases) != 20 || game[0].Frequency(run) != "20 of 20 cycles" {
		t.Fatalf("%d findings, the first %+v", len(game), game[0])
	}
	wantText(t, game[0].BugText(run), "The game crashed", "SIGSEGV", "Build: 1.8", "Rerun: midwatch run 'my suite' --case case-0", "last line")
}

func TestDifferentFaultsStayApart(t *testing.T) {
	const fatal = "The game logged a fatal error after the %s: “%s”. Report it."
	details := []string{
		"The game was ended by SIGSEGV 2s after the launch.", "The game was ended by SIGABRT 2s after the launch.",
		"The game exited with status 1 2s after the launch.", "The game exited with status 3 2s after the launch.",
		fmt.Sprintf(fatal, "launch", "null in Shop at 0x1f pid=7"), fmt.Sprintf(fatal, "launch", "null in Bag at 0x1f"),
		fmt.Sprintf(fatal, "launch", "save failed errno=28"), fmt.Sprintf(fatal, "launch", "save failed errno=13"),
		fmt.Sprintf(fatal, "launch", "server said 404"), fmt.Sprintf(fatal, "launch", "server said 500"),
	}
	gists := each(details, func(d string) string { return gist(event.Crashed, d) })
	if len(distinct(slices.Clone(gists))) != len(details) {
		t.Errorf("merged: %q", gists)
	}
	if again := gist(event.Crashed, fmt.Sprintf(fatal, "tap at s.yaml:3", "null in Shop at 0x2e pid=8")); again != gists[4] {
		t.Errorf("%q is not %q", again, gists[4])
	}
}

func TestNewFailuresComeFirstAndTheRigApart(t *testing.T) {
	run := nightOf(4, 5, func(cycle, n int) event.Reason {
		if n > 0 && cycle > 1 {
			return event.AnchorMatched
		}
		return []event.Reason{event.AnchorMissing, event.AnchorMissing, event.DeviceLost, event.TargetNotFound, event.Skipped}[n]
	})
	if f := newFindings(run).Game[0]; f.Newness(run.Past) != "" {
		t.Errorf("with no earlier run: %s", f.Newness(run.Past))
	}
	run.Past = event.Past{Runs: 2, LastGood: &event.Origin{Run: "a", Build: "1.6"}, Failing: map[event.Failure]event.Origin{
		{Case: "case-0", Reason: event.AnchorMissing}: {Run: "b", Build: "1.7"},
	}}
	all := newFindings(run)
	got := each(slices.Concat(all.Game, all.Rig, all.Suite, all.Skips), func(f *finding) string { return f.First.Case + " " + f.Newness(run.Past) })
	if want := []string{"case-1 New since build 1.6", "case-0 Seen since build 1.7", "case-2 ", "case-3 ", "case-4 "}; !slices.Equal(got, want) || len(all.Rig) != 1 {
		t.Errorf("got %q", got)
	}
	if want := []flakyCase{{"case-1", 3, 1, 0}, {"case-3", 3, 0, 1}}; !slices.Equal(all.Flaky, want) {
		t.Errorf("flaky: %v", all.Flaky)
	}
}

func TestAShellReadsTheRerunCommandAsItsWords(t *testing.T) {
	const id = "it's $HOME `x` \"y\" *; z"
	f := finding{First: event.Result{Case: id}}
	command := f.Rerun(event.Run{Rerun: []string{"printf", "%s|", "", "a b"}})
	out, err := exec.CommandContext(t.Context(), needs.Program(t, "sh", "dash"), "-c", command).Output()
	if err != nil || string(out) != "|a b|--case|"+id+"|" {
		t.Errorf("%s gave %q, %v", command, out, err)
	}
}
