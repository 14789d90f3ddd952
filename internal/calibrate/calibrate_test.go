package calibrate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

const source = `secrets: [TOKEN]
platforms: {pc: {bridge: {command: [game]}}, other: {bridge: {command: [game]}}}
limits: {within: 3s}
targets: {ok: {point: [1, 1]}}
routines: {press: [{tap: ok}]}
screens: {home: {see: logo}}
cases:
  - {id: a, title: First, at: home, steps: [{do: press}, {expect: {log: one}}]}
  - {id: b, at: home, steps: [{type: "${TOKEN}${NAME}"}, {see: logo}, {expect: {log: two}}]}
  - {id: c, steps: [{key: enter}, {expect: {log: three}}]}
`

// A desk is a suite on disk, whose ledger is read afresh for each step.
type desk struct {
	*testing.T
	dir, text, name string
}

func newDesk(t *testing.T) *desk {
	return &desk{t, t.TempDir(), strings.Replace(source, "targets: {", "targets: {logo: {text: Logo}, ", 1), "Wren"}
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) open() *Ledger {
	d.Helper()
	d.must(os.WriteFile(filepath.Join(d.dir, "suite.yaml"), []byte(d.text), 0o600))
	s, err := suite.Load(d.dir, suite.Options{Lookup: func(name string) (string, bool) {
		return map[string]string{"TOKEN": "hunter2", "NAME": d.name}[name], true
	}})
	d.must(err)
	l, err := Open(s)
	d.must(err)
	return l
}

const ok = event.AnchorMatched

// pass makes one of the first cases, or with none is killed. The clock stands still.
func (d *desk) pass(reasons ...event.Reason) {
	d.Helper()
	p, err := d.open().Begin("pc", 0, time.Unix(1e9, 0))
	if d.must(err); len(reasons) == 0 {
		return
	}
	run := event.Run{End: &event.RunEnded{}, Cycles: []event.Cycle{{N: 1}}}
	for i, reason := range reasons {
		id := string(rune('a' + i))
		run.Cases = append(run.Cases, event.Case{ID: id})
		run.Cycles[0].Results = append(run.Cycles[0].Results, event.Result{Case: id, Reason: reason, Detail: "saw hunter2\n\"=\""})
	}
	_, err = p.End(run)
	d.must(err)
}

func TestOnlyWholeCleanPassesInARowConverge(t *testing.T) {
	clean := []event.Reason{ok, ok, ok}
	for name, c := range map[string]struct {
		passes [][]event.Reason
		want   bool
	}{
		"two":             {[][]event.Reason{clean, clean}, true},
		"one":             {[][]event.Reason{clean}, false},
		"subsets":         {[][]event.Reason{clean, {ok}, {ok, ok}}, false},
		"killed between":  {[][]event.Reason{clean, nil, clean}, false},
		"interrupted":     {[][]event.Reason{clean, {ok, event.Interrupted, event.RunCutShort}, clean}, false},
		"state lost":      {[][]event.Reason{{ok, ok, event.StateLost}, {ok, ok, event.StateLost}}, false},
		"nothing judged":  {slices.Repeat([][]event.Reason{{event.Skipped, event.NotApplicable, event.NotAutomated}}, 2), false},
		"scope moved":     {[][]event.Reason{clean, {ok, ok, event.Skipped}}, false},
		"failed later on": {[][]event.Reason{clean, clean, {event.AnchorShared}}, false},
	} {
		d := newDesk(t)
		for _, reasons := range c.passes {
			d.pass(reasons...)
		}
		if l := d.open(); (l.Progress("pc").State == event.Converged) != c.want || l.Progress("other").State != event.Uncalibrated {
			t.Errorf("%s: %+v", name, l.Progress("pc"))
		}
	}
}

func TestAnExpectThatNeverRanIsAFailure(t *testing.T) {
	d := newDesk(t)
	d.text = strings.Replace(d.text, "{expect: {log: three}}", "{if: {see: logo, steps: [{expect: {log: three}}]}}", 1) + "  - {id: d, steps: [{see: logo}]}\n"
	d.pass(ok, ok, event.ScreenOnly, event.ScreenOnly)
	if open := caseList(d.open().Undiagnosed()); open != "c" {
		t.Errorf("the open failures are %q", open)
	}
}

func TestChangesSinceConvergence(t *testing.T) {
	d := newDesk(t)
	d.pass(ok, ok, ok)
	d.pass(ok, ok, ok)
	was := d.text
	for _, c := range [][4]string{
		{"title: First", "title: Other", "Wren", "converged []"},
		{"\n", " # a comment\r\n", "Wren", "converged []"},
		{"[1, 1]", "[2, 2]", "Wren", "changed [a]"},
		{"{tap: ok}", "{tap: ok}, {tap: ok}", "Wren", "changed [a]"},
		{"log: two", "log: too", "Wren", "changed [b c]"},
		{"3s", "4s", "Wren", "changed [a b c]"},
		{"", "", "Ash", "changed [b c]"},
	} {
		d.text, d.name = strings.Replace(was, c[0], c[1], 1), c[2]
		if p := d.open().Progress("pc"); fmt.Sprint(p.State, " ", p.Changed) != c[3] {
			t.Errorf("%q: got %+v", c, p)
		}
	}
	if d.pass(ok, ok, ok); d.open().Progress("pc").Streak != 1 {
		t.Error("the count went on across a change")
	}
}

func TestFixesAreMarked(t *testing.T) {
	for _, c := range []struct {
		old, text string
		then      event.Reason
		want      Mark
	}{
		{"", "", ok, Unchanged},
		{"3s", "9s", ok, Widened},
		{"log: two", "log: two, within: 5s", ok, Widened},
		{"{see: logo}, ", "{see: {target: logo, within: 1m}}, ", ok, Widened},
		{"log: two", "log: two, within: 1s", ok, ""},
		{"log: two", "log: too, within: 5s", ok, ""},
		{"log: one", "log: won", ok, Elsewhere},
		{"id: b,", "id: b, skip: flaky,", event.Skipped, LeftScope},
	} {
		d := newDesk(t)
		d.pass(ok, event.AnchorLate, ok)
		if _, err := d.open().Begin("pc", 0, time.Now()); !errors.Is(err, ErrUndiagnosed) {
			t.Fatalf("an undiagnosed rerun gave %v", err)
		}
		d.must(d.open().Diagnose("b", "slow", "waited"))
		d.text = strings.Replace(d.text, c.old, c.text, 1)
		if d.pass(ok, c.then, ok); !d.open().Failures()[0].Resolved || d.open().Failures()[0].Mark != c.want {
			t.Errorf("%q: got %+v", c.text, d.open().Failures()[0])
		}
	}
}

func TestLedgerSurvivesEditorsAndMerges(t *testing.T) {
	d := newDesk(t)
	d.pass(ok, event.AnchorLate, ok)
	d.must(d.open().Diagnose("b", "typed hunter2\n======= \\", "\x1b[2J 勇者"))
	d.pass(ok, ok, ok)
	d.pass(ok, ok, ok)
	l := d.open()
	text, err := os.ReadFile(l.Path)
	sums, sumsErr := os.ReadFile(l.printsPath())
	if d.must(errors.Join(err, sumsErr)); strings.Contains(string(text)+string(sums), "hunter2") {
		t.Errorf("the secret is in:\n%s%s", text, sums)
	}
	lines := append(slices.Repeat(strings.Split(string(text), "\n"), 2), "<<<<<<< HEAD", "=======", ">>>>>>> theirs")
	rapid.Check(t, func(t *rapid.T) {
		d.must(os.WriteFile(l.Path, []byte("\uFEFF"+strings.Join(rapid.Permutation(lines).Draw(t, "lines"), "\r\n")), 0o600))
		merged := d.open()
		if p := merged.Progress("pc"); p.State != event.Converged || p.Passes != 3 || *merged.Failures()[0] != *l.Failures()[0] {
			t.Fatalf("got %+v and %+v", p, merged.Failures()[0])
		}
	})
	d.must(os.WriteFile(l.Path, append(text, "oops"...), 0o600))
	if s := StandingOf(l.suite, "pc"); s.State != event.Unreadable || !strings.Contains(s.Detail, "calibration.txt:") {
		t.Errorf("a damaged ledger gave %+v", s)
	}
}
