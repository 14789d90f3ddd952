package client_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/lab"
	"midwatch/internal/lab/client"
	"midwatch/internal/lab/hub"
	"midwatch/internal/record"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// A scene is a real hub and a real record, with the test in the workers' place.
type scene struct {
	*testing.T
	hub     *hub.Hub
	conn    *lab.Conn
	store   *record.Store
	journal *record.Journal
	order   lab.Order
	started event.RunStarted
	numbers map[string]int
	said    []string
	budget  int64
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// newScene submits a run of one cycle.
func newScene(t *testing.T) *scene {
	t.Helper()
	t.Parallel()
	const token = "a token that is long enough for any hub"
	s, ctx := &scene{T: t, numbers: map[string]int{}}, t.Context()
	var err error
	s.hub, err = hub.Start(ctx, hub.Config{Listen: "127.0.0.1:0", Dir: t.TempDir(), Token: token})
	s.must(err)
	t.Cleanup(s.hub.Close)
	s.conn, err = lab.Dial(ctx, lab.Access{URL: s.hub.URL(), Token: token})
	s.must(err)
	t.Cleanup(s.conn.Close)
	s.store, err = record.Open(ctx, t.TempDir())
	s.must(err)
	s.journal, err = s.store.NewRun(ctx, time.Now(), record.Orders{})
	s.must(err)
	t.Cleanup(func() { _, _ = s.journal.Close(), s.store.Close() })
	s.order = lab.Order{Run: s.journal.ID, At: time.Now(), Plan: event.Plan{Cycles: 1, Sharing: event.SplitCycles}}
	s.started = event.RunStarted{ID: s.order.Run, At: s.order.At, Mode: event.Regression, Plan: s.order.Plan, Gates: event.Gates{Passes: 1}, Cases: []event.Case{{ID: "buy"}}}
	s.must(s.journal.Append(ctx, s.started))
	s.must(s.conn.Submit(ctx, s.order))
	return s
}

func (s *scene) entries(lane string, events ...event.Event) (entries []lab.Entry) {
	for _, e := range events {
		body, err := event.Encode(e)
		s.must(err)
		s.numbers[lane]++
		entries = append(entries, lab.Entry{Lane: lane, Worker: lane, Number: s.numbers[lane], Event: body})
	}
	return entries
}

// whole is all that a lane says if it plays the cycle.
func (s *scene) whole(lane string, at time.Time, reason event.Reason) []lab.Entry {
	return s.entries(lane, s.started, event.CycleStarted{Cycle: 1, At: at},
		event.CaseEnded{Cycle: 1, Result: event.Result{Case: "buy", Reason: reason}}, event.CycleEnded{Cycle: 1}, event.RunEnded{At: at})
}

func (s *scene) ship(entries []lab.Entry) { s.must(s.conn.Ship(s.Context(), s.order.Run, entries...)) }

// settle empties the queue.
func (s *scene) settle() {
	queue, err := s.conn.Join(s.Context(), s.order.Run, "any", func(int) bool { return false })
	s.must(err)
	defer queue.Close()
	lease, err := queue.Take(s.Context())
	s.must(err)
	s.must(s.conn.Done(s.Context(), lease))
}

func (s *scene) load() event.Run {
	run, err := s.store.Load(s.Context(), s.order.Run)
	s.must(err)
	return run
}

// follow attaches, and checks how the run ends.
func (s *scene) follow(ctx context.Context, offline time.Duration, ending client.Ending, outcome event.Outcome, notes ...event.NoteKind) event.Run {
	s.Helper()
	if order, err := s.conn.Order(s.Context(), s.order.Run); err == nil {
		s.order = order
	}
	c := client.Client{
		Conn: s.conn, Order: s.order, Journal: s.journal, Known: s.load(), Limits: suite.Limits{Offline: offline}, Budget: s.budget,
		Show: func(string, event.Event) {}, Say: func(line string) { s.said = append(s.said, line) },
	}
	got, err := c.Follow(ctx)
	s.must(err)
	run := s.load()
	var kinds []event.NoteKind
	for _, n := range run.Notes {
		kinds = append(kinds, n.Kind)
	}
	slices.Sort(kinds)
	if judged := verdict.Conclude(run).Outcome; got != ending || judged != outcome || run.End == nil || !slices.Equal(kinds, notes) {
		s.Fatalf("it ended as %d and %s, at %v, with the notes %+v; want %d, %s and %v", got, judged, run.End, run.Notes, ending, outcome, notes)
	}
	return run
}

func TestEntriesThatComeTwiceCountOnce(t *testing.T) {
	s := newScene(t)
	entries := s.whole("a", time.Now(), event.AnchorMatched)
	picture := []byte("a picture")
	hash := lab.HashOf(picture)
	s.must(s.conn.Put(t.Context(), s.order.Run, hash, bytes.NewReader(picture)))
	entries[2].Files = []lab.File{{Path: "cycle-0001/a.png", Hash: hash}, {Path: "../../out.png", Hash: hash}, {Path: "gone.png", Hash: lab.HashOf(nil)}}
	s.ship(entries[:3])
	s.ship(entries)
	s.settle()
	for range 2 {
		if run := s.follow(t.Context(), time.Minute, client.Collected, event.Passed); run.Tally()[event.Pass] != 1 {
			t.Errorf("the tally is %v", run.Tally())
		}
	}
	if kept, _ := os.ReadFile(filepath.Join(s.journal.Dir, "devices/a/cycle-0001/a.png")); !bytes.Equal(kept, picture) {
		t.Errorf("the picture holds %q", kept)
	}
	if _, err := os.Stat(filepath.Join(s.journal.Dir, "out.png")); err == nil || len(s.said) != 2 {
		t.Errorf("of the two files that cannot be kept, it said %q (%v)", s.said, err)
	}
}

func TestTheBudgetBoundsAllLanesTogether(t *testing.T) {
	s := newScene(t)
	picture := []byte("a picture")
	hash := lab.HashOf(picture)
	s.must(s.conn.Put(t.Context(), s.order.Run, hash, bytes.NewReader(picture)))
	s.budget = int64(2*len(picture) + 1)
	for _, lane := range []string{"a", "b", "c", "d"} {
		entries := s.whole(lane, time.Now(), event.AnchorMissing)
		entries[2].Files = []lab.File{{Path: "a.png", Hash: hash}, {Path: "a.png", Hash: hash}}
		s.ship(entries)
	}
	s.settle()
	s.follow(t.Context(), time.Minute, client.Collected, event.Failed, event.LeaseLost, event.LeaseLost, event.LeaseLost)
	if kept, _ := filepath.Glob(filepath.Join(s.journal.Dir, "devices/*/a.png*")); len(kept) != 2 || len(s.said) != 1 {
		t.Errorf("it kept %q, and said %q", kept, s.said)
	}
}

func TestOnlyDevicesOfTheRunsKindShareItsBudget(t *testing.T) {
	s := newScene(t)
	s.must(s.conn.Announce(t.Context(), lab.Worker{Name: "rack", Devices: []lab.Device{{Name: "host"}, {Name: "a", Phone: true}, {Name: "b", Phone: true}}}))
	for phones, want := range map[bool]int64{true: 30, false: 60} {
		if got, err := client.Share(t.Context(), s.conn, lab.Order{Run: "next", Phones: phones}, 60); got != want || err != nil {
			t.Errorf("phones %v: a share of %d, want %d; %v", phones, got, want, err)
		}
	}
}

func TestADeviceThatHangsInAnotherRunIsNotWaitedFor(t *testing.T) {
	s := newScene(t)
	s.must(s.conn.Announce(t.Context(), lab.Worker{Name: "rack", Devices: []lab.Device{{Name: "a", Run: "last", Aside: map[string]string{"last": "it is silent"}}}}))
	if lack, err := client.Lack(t.Context(), s.conn, lab.Order{Run: "next"}); !strings.Contains(lack, "it is silent") || err != nil {
		t.Errorf("the lack is %q; %v", lack, err)
	}
}

func TestALateFailIsAdded(t *testing.T) {
	s := newScene(t)
	late := s.whole("cut-off", time.Now(), event.AnchorMissing)
	s.ship(late[:2])
	s.ship(s.whole("b", time.Now().Add(time.Millisecond), event.AnchorMatched))
	s.settle()
	s.follow(t.Context(), time.Minute, client.Owed, event.Passed, event.LeaseLost, event.WorkerLost)
	s.ship(late[2:])
	run := s.follow(t.Context(), time.Minute, client.Collected, event.Failed, event.LeaseLost, event.WorkerLost)
	if len(run.Cycles) != 1 || run.Cycles[0].Device != "b" || len(run.Uncounted) != 1 {
		t.Errorf("counted %+v, and not %+v", run.Cycles, run.Uncounted)
	}
}

func TestWhatCannotBeRecordedNeverPasses(t *testing.T) {
	for name, spoil := range map[string]func(*lab.Entry){
		"unreadable": func(e *lab.Entry) { e.Event = []byte(`{"kind": "newer"}`) },
		"refused":    func(e *lab.Entry) { e.Event, _ = event.Encode(event.CycleEnded{Cycle: 9}) },
		"missing":    func(e *lab.Entry) { e.Number = 0 },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			entries := s.entries("a", s.started, event.CycleStarted{Cycle: 1}, event.CaseEnded{Cycle: 1, Result: event.Result{Case: "buy", Reason: event.AnchorMatched}},
				event.Crash{Cycle: 1}, event.CycleEnded{Cycle: 1}, event.RunEnded{At: time.Now()})
			spoil(&entries[3])
			s.ship(entries)
			s.settle()
			s.follow(t.Context(), time.Minute, client.Collected, event.Inconclusive, event.EventsLost)
		})
	}
}

func TestARunThatNoDeviceTakesEnds(t *testing.T) {
	s := newScene(t)
	if run := s.follow(t.Context(), time.Millisecond, client.Collected, event.Inconclusive); !strings.Contains(run.End.Cut, "midwatch lab work") {
		t.Errorf("it was cut as %q", run.End.Cut)
	}
}

func TestAnInterruptStopsTheWorkers(t *testing.T) {
	s := newScene(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s.follow(ctx, time.Minute, client.Collected, event.Inconclusive)
	if order, err := s.conn.Order(t.Context(), s.order.Run); order.Ended != lab.Cancelled {
		t.Errorf("the order is %+v (%v)", order, err)
	}
}

func TestAHubThatStaysAwayEndsTheWait(t *testing.T) {
	s := newScene(t)
	s.hub.Close()
	s.follow(t.Context(), time.Millisecond, client.Parted, event.Inconclusive)
}
