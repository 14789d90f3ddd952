package fleet_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/fleet"
	"midwatch/internal/needs"
	"midwatch/internal/record"
	"midwatch/internal/runner"
	"midwatch/internal/suite"
	"midwatch/internal/testgame/puppet"
)

func TestMain(m *testing.M) {
	puppet.Main()
	needs.Main(m)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAPanicOrAHangCostsOneLane(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	self, err := os.Executable()
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "script.txt"), []byte("start: log <- Hello"), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "suite.yaml"), fmt.Appendf(nil, `
platforms: {test: {bridge: {command: [%q, %s, script.txt, 640x360]}}}
log: {rpc: '<- (?P<name>\w+)'}
cases: [{id: hello, steps: [restart: true, expect: {rpc: Hello}]}]`, self, puppet.Arg), 0o600))
	store, err := record.Open(ctx, t.TempDir())
	must(t, err)
	defer store.Close()
	journal, err := store.NewRun(ctx, time.Now(), record.Orders{})
	must(t, err)
	defer journal.Close()

	var struck sync.WaitGroup
	struck.Add(2)
	release, closed := make(chan struct{}), make(chan struct{}, 8)
	crew := fleet.Crew{Sink: journal, Warn: func(error) {}, Patience: 5 * time.Second}
	for name, step := range map[string]func(){
		"sound":  struck.Wait,
		"panics": func() { struck.Done(); panic("oops") },
		"hangs":  func() { struck.Done(); <-release; panic("released") },
	} {
		load := func(key string) (*suite.Suite, error) { return suite.Load(dir, suite.Options{Device: key}) }
		lane, err := fleet.Place(ctx, fleet.Request{Load: load, Device: name, Several: true})
		must(t, err)
		own, err := journal.Lane(ctx, name)
		must(t, err)
		lane.Order.Key, lane.Budget, lane.Config.ID, lane.Config.Sink, lane.Config.Plan = own.Dir, 1<<30, own.ID, own, event.Plan{Cycles: 3}
		lane.Ready = func(_ context.Context, c *runner.Config) { c.Stepping = func(string, suite.Step) { step() } }
		lane.Warn = func(err error) {
			if strings.Contains(err.Error(), "released") {
				closed <- struct{}{}
			}
		}
		crew.Members, crew.Start = append(crew.Members, fleet.Member{Key: name, Lane: lane}), lane.Config.Started("", time.Now())
	}
	crew.Start.ID, crew.Start.Plan.Sharing = journal.ID, event.SplitCycles
	must(t, crew.Play(ctx))
	close(release)
	<-closed

	run, err := store.Load(ctx, journal.ID)
	must(t, err)
	if run.Tally()[event.Pass] != 3 || len(run.Uncounted) != 2 || run.End.Cut != "" {
		t.Errorf("%v, with %d uncounted attempts, ended %+v", run.Tally(), len(run.Uncounted), run.End)
	}
	if notes := fmt.Sprint(run.Notes); len(run.Notes) != 2 || !strings.Contains(notes, "oops") || !strings.Contains(notes, "nothing was heard") {
		t.Errorf("notes: %s", notes)
	}
}
