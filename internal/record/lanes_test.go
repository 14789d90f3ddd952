package record_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/record"
	"midwatch/internal/verdict"
)

// A sharedRun is a run on several devices, of the cases a and b.
type sharedRun struct {
	testing.TB
	store   *record.Store
	journal *record.Journal
	start   event.RunStarted
}

func (r sharedRun) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func laneStore(tb testing.TB) *record.Store {
	store, err := record.Open(tb.Context(), tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = store.Close() })
	return store
}

func share(tb testing.TB, store *record.Store, id string, cycles int) sharedRun {
	r := sharedRun{TB: tb, store: store}
	at, err := time.Parse("150405", id)
	r.must(err)
	r.journal, err = store.NewRun(tb.Context(), at, record.Orders{Suite: "s"})
	r.must(err)
	tb.Cleanup(func() { _ = r.journal.Close() })
	r.start = event.RunStarted{
		ID: r.journal.ID, At: time.Now(), Mode: event.Regression, Platform: "p",
		Plan: event.Plan{Cycles: cycles, Sharing: event.SplitCycles}, Cases: []event.Case{{ID: "a"}, {ID: "b"}},
	}
	r.must(r.journal.Append(tb.Context(), r.start))
	return r
}

func (r sharedRun) lane(key string) *record.Journal {
	lane, err := r.journal.Lane(r.Context(), key)
	r.must(err)
	return lane
}

func (r sharedRun) begin(key string) []event.Event {
	start := r.start
	start.ID, start.Device = "as its host calls it", key
	return []event.Event{start}
}

func (r sharedRun) end() event.Run {
	r.must(r.journal.Append(r.Context(), event.RunEnded{At: time.Now()}))
	run, err := r.store.Load(r.Context(), r.journal.ID)
	r.must(err)
	return run
}

func playedCycle(n int, a event.Reason, abandoned bool, pictures ...string) []event.Event {
	return []event.Event{
		event.CycleStarted{Cycle: n, At: time.Now()},
		event.CaseEnded{Cycle: n, Result: event.Result{Case: "a", Reason: a, Pictures: pictures, Time: event.Split{Harness: time.Second}}},
		event.CaseEnded{Cycle: n, Result: event.Result{Case: "b", Reason: event.AnchorMatched}},
		event.CycleEnded{Cycle: n, Abandoned: abandoned},
	}
}

// randomLane attempts some of the cycles, in any order, and may be killed part way.
func randomLane(random *rand.Rand, cycles int) (events []event.Event) {
	for _, i := range random.Perm(cycles)[random.IntN(2):] {
		switch n := i + 1; random.IntN(40) {
		case 0:
			events = append(events, playedCycle(n, event.AnchorMissing, random.IntN(2) == 0)...)
		case 1:
			events = append(append(events, playedCycle(n, event.AnchorMatched, false)...), event.Crash{Cycle: n})
		case 2, 3:
			events = append(events, playedCycle(n, event.HookFailed, false)...)
		case 4, 5, 6, 7, 8, 9, 10, 11:
			events = append(events, playedCycle(n, event.DeviceLost, true)...)
		default:
			events = append(events, playedCycle(n, event.AnchorMatched, false)...)
		}
	}
	if random.IntN(2) == 0 {
		events = events[:random.IntN(len(events))]
	}
	return events
}

// A witness works out, from the order in which events first arrive, what their run must come to.
type witness struct {
	winner          map[int]string // by cycle
	blocked         map[string]bool
	attempts, fails int
	crashed, spoilt bool
}

func (w *witness) see(key string, e event.Event) {
	switch e := e.(type) {
	case event.CycleStarted:
		w.attempts, w.blocked[key] = w.attempts+1, false
	case event.CaseEnded:
		w.blocked[key] = w.blocked[key] || e.Result.Verdict() == event.Blocked
		if e.Result.Verdict() == event.Fail {
			w.fails++
		}
	case event.Crash:
		w.crashed = true
	case event.CycleEnded:
		if !e.Abandoned && w.winner[e.Cycle] == "" {
			w.winner[e.Cycle], w.spoilt = key, w.spoilt || w.blocked[key]
		}
	}
}

func (w *witness) outcome(cycles int) event.Outcome {
	switch {
	case w.fails > 0 || w.crashed:
		return event.Failed
	case w.spoilt || len(w.winner) < cycles:
		return event.Inconclusive
	}
	return event.Passed
}

// deliver replays the lanes' events in a random order, with repeats, gaps and reopened lanes.
func (r sharedRun) deliver(random *rand.Rand, keys []string, sent map[string][]event.Event) *witness {
	w, done := &witness{winner: map[int]string{}, blocked: map[string]bool{}}, map[string]int{}
	for len(keys) > 0 {
		key := keys[random.IntN(len(keys))]
		from := min(max(0, done[key]+1-random.IntN(4)), len(sent[key])-1)
		to := min(from+1+random.IntN(9), len(sent[key]))
		err := r.lane(key).Replay(r.Context(), uint64(from+1), sent[key][from:to]...)
		if from > done[key] {
			if !errors.Is(err, record.ErrGap) {
				r.Fatalf("a gap gave %v", err)
			}
			continue
		}
		for r.must(err); done[key] < to; done[key]++ {
			w.see(key, sent[key][done[key]])
		}
		keys = slices.DeleteFunc(keys, func(key string) bool { return done[key] == len(sent[key]) })
	}
	return w
}

func TestEachCycleCountsOnceAndNoFailIsHidden(t *testing.T) {
	const cycles = 3
	store, outcomes := laneStore(t), map[event.Outcome]int{}
	for seed := range 40 {
		random, r := rand.New(rand.NewPCG(uint64(seed), 1)), share(t, store, fmt.Sprintf("0000%02d", seed), cycles)
		keys, sent := []string{"x", "y", "z"}, map[string][]event.Event{}
		for _, key := range keys {
			sent[key] = append(r.begin(key), randomLane(random, cycles)...)
		}
		w := r.deliver(random, keys, sent)
		run := r.end()
		r.must(r.journal.Close())
		for i, c := range run.Cycles {
			if winner := w.winner[c.N]; i > 0 && c.N <= run.Cycles[i-1].N || winner != "" && c.Device != winner {
				t.Errorf("seed %d: cycle %d of %s counts; the first to end was that of %q", seed, c.N, c.Device, winner)
			}
		}
		all := event.Run{Cycles: run.Attempts()}
		missing, _ := run.Missing()
		if len(all.Cycles) != w.attempts || all.Tally()[event.Fail] != w.fails || len(run.Cycles)+missing != cycles {
			t.Errorf("seed %d: %d attempts with %v, %d counted and %d missing; want %+v", seed, len(all.Cycles), all.Tally(), len(run.Cycles), missing, w)
		}
		c := verdict.Conclude(run)
		if outcomes[c.Outcome]++; c.Outcome != w.outcome(cycles) {
			t.Errorf("seed %d: %+v, want %s", seed, c, w.outcome(cycles))
		}
	}
	if len(outcomes) != 3 {
		t.Errorf("the seeds gave only %v", outcomes)
	}
}

func TestARefusedBatchLeavesNothing(t *testing.T) {
	r := share(t, laneStore(t), "000001", 1)
	lane := r.lane("x")
	if err := lane.Replay(t.Context(), 1, append(r.begin("x"), event.CycleEnded{Cycle: 4})...); err == nil {
		t.Fatal("the end of a cycle that never began was stored")
	}
	if last, err := lane.Replayed(t.Context()); err != nil || last != 0 || lane.Started() || len(r.end().Lanes) != 0 {
		t.Errorf("up to %d is on record (%v), and started is %v", last, err, lane.Started())
	}
}

func TestLaneKeys(t *testing.T) {
	r, taken := share(t, laneStore(t), "000001", 1), map[string]bool{}
	for _, name := range []string{"", "..", "../up", `a\b`, "a/b", "a:b", "NUL", "con.txt", "電話", string(make([]byte, 300))} {
		key := record.LaneKey(name)
		if _, err := r.journal.Lane(t.Context(), name); err == nil || taken[key] || filepath.Base(r.lane(key).Dir) != key {
			t.Errorf("%q was taken as it is, or became %q", name, key)
		}
		taken[key] = true
	}
}

func TestLanesAreOneRunWithAHistoryEach(t *testing.T) {
	store, ctx := laneStore(t), t.Context()
	var runs []event.Run
	for night, id := range []string{"000001", "000002"} {
		r := share(t, store, id, 2)
		for i, key := range []string{"x", "y"} {
			lane, n := r.lane(key), i+1
			warned := event.Warned{Cycle: n, Kinds: []event.Warning{{ID: id, Count: 2, Level: event.ErrorLevel}}}
			r.must(lane.Replay(ctx, 1, slices.Concat(r.begin(key), playedCycle(n, []event.Reason{event.AnchorMatched, event.WrongValue}[i], false, "../../cycle-0001/a.png"),
				[]event.Event{warned, event.Snapshot{Cycle: n, Case: "a", Name: "s", Group: 1}, event.RunEnded{At: time.Now()}})...))
			r.must(os.Mkdir(filepath.Join(lane.Dir, "cycle-0001"), 0o750))
			r.must(os.WriteFile(filepath.Join(lane.Dir, "cycle-0001", "a.png"), nil, 0o600))
			r.must(lane.Append(ctx, event.Note{Kind: event.HubAway}))
			r.must(lane.Append(ctx, event.Note{Kind: event.HubAway}))
		}
		runs = append(runs, r.end())
		if id, _, err := store.Unfinished(ctx, "s", ""); id != runs[night].ID {
			t.Errorf("%q is unfinished (%v)", id, err)
		}
		r.must(errors.Join(r.journal.ConcludeLanes(ctx, verdict.LaneOutcomes(runs[night])), r.journal.Finish(ctx), r.journal.Close()))
	}
	run := runs[1]
	latest, err1 := store.Latest(ctx, "s", "")
	nights, err2 := store.Nights(ctx, "s")
	pruned, err3 := store.Prune(ctx, "s", record.Retention{Latest: 1}, false)
	if err := errors.Join(err1, err2, err3); err != nil || len(nights) != 4 {
		t.Fatal(err, nights)
	}
	picture, w := run.Cycles[1].Results[0].Pictures[0], run.Warnings[0]
	for what, pair := range map[string][2]any{
		"latest":   {latest, run.ID},
		"picture":  {picture, "devices/y/cycle-0001/a.png"},
		"kept":     {fmt.Sprint(record.Kept(store.Dir(runs[0].ID))(picture), record.Kept(store.Dir(run.ID))(picture)), "false true"},
		"pruned":   {fmt.Sprint(pruned), fmt.Sprint([]record.Pruned{{Run: runs[0].ID, Files: 2}})},
		"nights":   {nights[2].Device + string(nights[2].Outcome) + nights[3].Device + string(nights[3].Outcome), "xpassedyfailed"},
		"notes":    {len(run.Notes), 2},
		"groups":   {len(run.Series()[0].Groups), 2},
		"warning":  {fmt.Sprint(w.Count, w.Cycles, w.Trend, w.First.Run), fmt.Sprint(4, 2, event.New, run.ID)},
		"failing":  {run.Past.Failing[event.Failure{Case: "a", Reason: event.WrongValue}].Run, runs[0].ID},
		"no past":  {runs[0].Past.Runs, 0},
		"not good": {run.Past.LastGood == nil, true},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s is %v, want %v", what, pair[0], pair[1])
		}
	}
}

func BenchmarkLoadLanes(b *testing.B) {
	for _, lanes := range []int{50, 200} {
		b.Run(fmt.Sprintf("%d lanes of 300 cycles", lanes), func(b *testing.B) {
			r := share(b, laneStore(b), "000001", 300*lanes)
			for i := range lanes {
				key := fmt.Sprint("phone-", i)
				events := r.begin(key)
				for n := i + 1; n <= 300*lanes; n += lanes {
					events = append(events, playedCycle(n, event.AnchorMatched, false)...)
				}
				r.must(r.lane(key).Replay(b.Context(), 1, append(events, event.Warned{Kinds: []event.Warning{{ID: "w", Count: 1}}})...))
			}
			for b.Loop() {
				if c := verdict.Conclude(r.end()); c.Outcome != event.Passed {
					b.Fatal(c)
				}
			}
		})
	}
}
