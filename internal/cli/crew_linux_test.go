package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"midwatch/internal/event"
	"midwatch/internal/record"
	"midwatch/internal/testgame/phone"
)

// lastRun reads the latest run of a suite's folder from its record.
func lastRun(tb testing.TB, dir string) event.Run {
	tb.Helper()
	store, err := record.Open(tb.Context(), filepath.Join(dir, ".midwatch"))
	if err != nil {
		tb.Fatal(err)
	}
	defer store.Close()
	id, _ := store.Latest(tb.Context(), "", "") // the next call tells
	run, err := store.Load(tb.Context(), id)
	if err != nil {
		tb.Fatal(err)
	}
	return run
}

// wantCounted checks that the cycles are numbered from 1 with no gap, and whose they are, in any order.
func wantCounted(t *testing.T, run event.Run, want ...string) {
	t.Helper()
	var got []string
	for i, c := range run.Cycles {
		if got = append(got, c.Device); c.N != i+1 {
			t.Errorf("cycle %d is in place %d", c.N, i+1)
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("cycles on %q, want %q", got, want)
	}
}

func wantNote(t *testing.T, run event.Run, kind event.NoteKind, device string) {
	t.Helper()
	if !slices.ContainsFunc(run.Notes, func(n event.Note) bool { return n.Kind == kind && n.Device == device }) {
		t.Errorf("no %s of %s in %+v", kind, device, run.Notes)
	}
}

func TestEachDeviceRunsEveryCycleWithItsOwnValues(t *testing.T) {
	t.Parallel()
	dir := accounts("one", "two").write(t)
	midwatch(t, dir, "run", "--device", "all", "--cycles", "2", "--case", "play").wantStatus(0)
	wantCounted(t, lastRun(t, dir), "one", "one", "two", "two")
	if got := readFile(t, dir, "accounts"); strings.Count(got, "one qa1 qa1\n") != 2 || strings.Count(got, "two qa2 qa2\n") != 2 {
		t.Errorf("accounts:\n%s", got)
	}
	for args, says := range map[string]string{
		"--device one,three": `add "three" under`, "--device one --device one": "twice", "--device all,one": "name no other",
		"--device one,": "empty name", "--split": "needs --device all",
	} {
		wantText(t, midwatch(t, dir, strings.Fields("run "+args)...).wantStatus(2).stderr.String(), says)
	}
}

func TestOneCycleIsSplitByChains(t *testing.T) {
	t.Parallel()
	s := till(sells, "")
	s.cases += "  - {id: again, steps: [tap: buy, expect: {rpc: Buy}]}\ngates: {passes: 3}\n"
	dir := s.write(t)
	wantText(t, midwatch(t, dir, "run", "--device", "a,b,c", "--split").wantStatus(0).stderr.String(), "c has nothing to play")
	run := lastRun(t, dir)
	wantCounted(t, run, "a", "b")
	if a := run.Lanes[0].Cycles[0].Results; len(a) != 2 || a[0].Case != "buy" || a[1].Case != "again" || run.Tally()[event.Pass] != 3 {
		t.Errorf("a played %+v, of %v", a, run.Tally())
	}
	wantText(t, midwatch(t, dir, "run", "--device", "all").wantStatus(2).stderr.String(), "has no `devices`")
}

func TestABrokenDeviceIsSetAside(t *testing.T) {
	t.Parallel()
	s := till(sells, "")
	// The sound device waits until the other has had its five tries.
	s.platform = `hooks: {before_cycle: [sh, -c, 'test $MIDWATCH_DEVICE = good || { echo >>tries; exit 1; }; until [ "$(wc -l <tries)" -ge 5 ]; do sleep 0.05; done']}`
	dir := s.write(t)
	midwatch(t, dir, "run", "--device", "good,bad", "--split", "--cycles", "6", "--case", "play").wantStatus(0)
	run := lastRun(t, dir)
	wantCounted(t, run, slices.Repeat([]string{"good"}, 6)...)
	if wantNote(t, run, event.SetAside, "bad"); len(run.Uncounted) != 5 {
		t.Errorf("%d uncounted attempts", len(run.Uncounted))
	}
	midwatch(t, dir, "run", "--device", "good,bad", "--case", "play").wantStatus(3)
}

func TestSeveralDevicesAreResumed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		args   string
		status int
	}{"each": {"--cycles 2", 3}, "cycles": {"--split --cycles 4", 0}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := till(sells, "")
			s.platform = `hooks: {before_cycle: [sh, -c, 'echo >>accounts; while [ -e hold ]; do sleep 0.1; done']}`
			dir := s.write(t)
			writeFile(t, dir, "hold", "")
			killedOnceBegun(t, dir, nil, func() {
				eventually(t, "both devices", func() bool { return len(readFile(t, dir, "accounts")) == 2 })
			}, strings.Fields("--device a,b --case play "+c.args)...)
			if err := os.Remove(filepath.Join(dir, "hold")); err != nil {
				t.Fatal(err)
			}
			midwatch(t, dir, "run", "--resume").wantStatus(c.status)
			run := lastRun(t, dir)
			if passes := run.Tally()[event.Pass]; len(run.Cycles) != 4 || passes != 2+len(run.Uncounted) || len(run.Pauses) != 1 {
				t.Errorf("%d cycles, %d uncounted, %d PASS, pauses %v", len(run.Cycles), len(run.Uncounted), passes, run.Pauses)
			}
			wantText(t, midwatch(t, dir, "run", "--resume").wantStatus(2).stderr.String(), "nothing to resume")
		})
	}
}

func TestAPhoneThatDropsOutHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	s := till(sells, "")
	s.backEnd, s.limits = onPhone, strings.Replace(shopLimits, "offline: 20s", "offline: 3s", 1)
	dir := s.write(t)
	sound := puppetPhone(t, dir, phone.Options{})
	flaky := puppetPhone(t, dir, phone.Options{Beside: sound})
	flaky.When("<- Buy", flaky.Kill)
	startWith(t, dir, sound.Env(), "run", "--device", "all", "--cycles", "3").wait().wantStatus(3)
	run := lastRun(t, dir)
	wantNote(t, run, event.SetAside, record.LaneKey(flaky.Serial))
	for _, lane := range run.Lanes {
		if passes := lane.Tally()[event.Pass]; (passes == 6) != (lane.Device == sound.Serial) || len(run.Lanes) != 2 {
			t.Errorf("%d PASS on %s, one of %d", passes, lane.Device, len(run.Lanes))
		}
	}

	startWith(t, dir, sound.Env(), "run", "--device", sound.Serial+","+flaky.Serial, "--split", "--cycles", "2").wait().wantStatus(0)
	run = lastRun(t, dir)
	wantCounted(t, run, record.LaneKey(sound.Serial), record.LaneKey(sound.Serial))
	wantNote(t, run, event.CouldNotBegin, record.LaneKey(flaky.Serial))

	wantText(t, startWith(t, dir, sound.Env(), "run", "--device", "x,y").wait().wantStatus(2).stderr.String(), "no device could begin", `"x"`, `"y"`)
	if id := lastRun(t, dir).ID; id != run.ID {
		t.Errorf("run %s could not begin, and is on record", id)
	}
}

func TestARunOnOneHostStartsNoBroker(t *testing.T) {
	t.Parallel()
	s := till(sells, "")
	s.platform = `hooks: {before_cycle: [sh, -c, 'ls -l /proc/$PPID/fd >>files; true']}` // a file may be closed under ls
	dir := s.write(t)
	midwatch(t, dir, "run", "--case", "play").wantStatus(0)
	if run := lastRun(t, dir); run.Shared() {
		t.Errorf("a run on one device has %d lanes", len(run.Lanes))
	}
	midwatch(t, dir, "run", "--case", "play", "--device", "a,b").wantStatus(0)
	if files := readFile(t, dir, "files"); strings.Contains(files, "socket:") || !strings.Contains(files, ".midwatch/") {
		t.Errorf("midwatch had open:\n%s", files)
	}
}
