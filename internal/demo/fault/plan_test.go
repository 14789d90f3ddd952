package fault_test

import (
	"slices"
	"testing"

	"midwatch/internal/demo/fault"
)

var sites = []fault.Site{{Call: "Buy"}, {Call: "Sort", Retap: true}}

func TestEachDeckHoldsEachKindOnce(t *testing.T) {
	for seed := range uint64(50) {
		plan, dealt, warnings := fault.Plan{Seed: seed, Every: 2}, map[fault.Kind]int{}, 0
		cycles := 3 * plan.Every * len(fault.Kinds())
		for cycle := 1; cycle <= cycles; cycle++ {
			faults := plan.Faults(cycle, sites)
			if shard := (fault.Plan{Seed: seed, Every: 2, Skip: cycle - 1}); !slices.Equal(shard.Faults(1, sites), faults) {
				t.Fatalf("seed %d: cycle %d differs when a run begins with it", seed, cycle)
			}
			for _, f := range faults {
				switch {
				case f.Kind == fault.Warning:
					warnings++
				case cycle%2 == 0, f.Kind == fault.DroppedTap && f.At != "Sort":
					t.Errorf("seed %d: cycle %d has %v", seed, cycle, f)
				default:
					dealt[f.Kind]++
				}
			}
		}
		for _, kind := range fault.Kinds() {
			if dealt[kind] != 3 {
				t.Errorf("seed %d: %s was dealt %d times from 3 decks", seed, kind, dealt[kind])
			}
		}
		if warnings != cycles/2 {
			t.Errorf("%d warnings in %d cycles", warnings, cycles)
		}
	}
}

func TestAFaultStrikesOnceInItsCycle(t *testing.T) {
	journal := fault.Journal(t.TempDir())
	for _, launch := range []struct {
		cycle int
		site  string
		want  fault.Kind
	}{{1, "Sort", fault.None}, {1, "Buy", fault.Crash}, {1, "Buy", fault.None}, {2, "Buy", fault.Crash}} {
		trouble, err := journal.Launch("run", launch.cycle, []fault.Fault{{Kind: fault.Crash, At: "Buy"}})
		if err != nil {
			t.Fatal(err)
		}
		if got, again := trouble.Strike(launch.site), trouble.Strike(launch.site); got != launch.want || again != fault.None {
			t.Errorf("%+v: got %q and then %q", launch, got, again)
		}
		if err := trouble.Close(); err != nil {
			t.Fatal(err)
		}
	}
	want := []fault.Entry{
		{Launch: 1, Deed: fault.Launched, Name: "run"}, {Launch: 2, Deed: fault.Launched, Name: "run"},
		{Launch: 2, Deed: fault.Struck, Name: "Buy", Kind: fault.Crash}, {Launch: 3, Deed: fault.Launched, Name: "run"},
	}
	if got, err := journal.Read(1); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
