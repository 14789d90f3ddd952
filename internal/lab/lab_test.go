package lab_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"midwatch/internal/event"
	"midwatch/internal/lab"
	"midwatch/internal/lab/hub"
)

const (
	token = "0123456789abcdef0123456789abcdef"
	run   = "night.1 *é" // no name is special in a subject
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serve(t testing.TB, listen, dir string) *hub.Hub {
	t.Helper()
	h, err := hub.Start(t.Context(), hub.Config{Listen: listen, Dir: dir, Token: token})
	must(t, err)
	t.Cleanup(h.Close)
	return h
}

func dial(t testing.TB, url string) *lab.Conn {
	t.Helper()
	c, err := lab.Dial(t.Context(), lab.Access{URL: url, Token: token})
	must(t, err)
	t.Cleanup(c.Close)
	return c
}

// submitted returns a link to a new hub that has one run.
func submitted(t *testing.T, plan event.Plan, lease time.Duration) *lab.Conn {
	t.Helper()
	t.Parallel()
	c := dial(t, serve(t, "127.0.0.1:0", t.TempDir()).URL())
	must(t, c.Submit(t.Context(), lab.Order{Run: run, Plan: plan, Lease: lease}))
	return c
}

func join(t testing.TB, c *lab.Conn, lane string) *lab.Queue {
	t.Helper()
	q, err := c.Join(t.Context(), run, lane, func(int) bool { return false })
	must(t, err)
	t.Cleanup(q.Close)
	return q
}

// take expects a cycle, or with 0 the end of the queue.
func take(t *testing.T, q *lab.Queue, cycle int) lab.Lease {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	l, err := q.Take(ctx)
	if l.Cycle != cycle || cycle == 0 && !errors.Is(err, lab.ErrNoMore) {
		t.Fatalf("took cycle %d (%v), want %d", l.Cycle, err, cycle)
	}
	return l
}

func readAll(t testing.TB, c *lab.Conn) (all []lab.Entry) {
	t.Helper()
	for at := lab.Position(0); ; {
		entries, next, err := c.Read(t.Context(), run, at)
		must(t, err)
		if len(entries) == 0 {
			return all
		}
		all, at = append(all, entries...), next
	}
}

func givenUp(t *testing.T, c *lab.Conn, why string) {
	t.Helper()
	if all := readAll(t, c); len(all) != 1 || all[0].GivenUp == nil || all[0].GivenUp.Cycle != 1 || !strings.Contains(all[0].GivenUp.Why, why) {
		t.Fatalf("the log is %+v, want cycle 1 given up: %s", all, why)
	}
}

func TestEachNumberIsDealtOnce(t *testing.T) {
	for name, plan := range map[string]event.Plan{"counted": {Cycles: 30}, "by the clock": {Until: time.Now().Add(time.Hour)}} {
		t.Run(name, func(t *testing.T) {
			c := submitted(t, plan, time.Minute)
			var lanes sync.WaitGroup
			got := make([]int, 30)
			for lane := range 3 {
				q := join(t, c, strconv.Itoa(lane))
				lanes.Go(func() {
					for i := range 10 {
						l, err := q.Take(t.Context())
						if err = errors.Join(err, c.Done(t.Context(), l)); err != nil {
							t.Error(err)
						}
						got[lane*10+i] = l.Cycle
					}
				})
			}
			lanes.Wait()
			slices.Sort(got)
			if got[0] != 1 || got[29] != 30 || len(slices.Compact(slices.Clone(got))) != 30 {
				t.Fatalf("dealt %v", got)
			}
			if plan.Cycles == 0 {
				must(t, c.End(t.Context(), run, lab.Finished))
			}
			take(t, join(t, c, "late"), 0)
		})
	}
}

func TestANameBelongsToItsFirstOrder(t *testing.T) {
	c := submitted(t, event.Plan{Cycles: 1}, 0)
	if err := c.Submit(t.Context(), lab.Order{Run: run, Plan: event.Plan{Cycles: 2}, At: time.Now()}); !errors.Is(err, lab.ErrTaken) {
		t.Errorf("another order: %v", err)
	}
	must(t, c.Submit(t.Context(), lab.Order{Run: run, Plan: event.Plan{Cycles: 1}}))
	if b, err := c.Backlog(t.Context(), lab.Order{Run: run}); err != nil || b.Waiting != 1 {
		t.Errorf("the queue is %+v (%v)", b, err)
	}
}

func TestOnlyTheFirstCycleBeginsAfterUntil(t *testing.T) {
	c := submitted(t, event.Plan{Cycles: 3, Until: time.Now()}, 0)
	q := join(t, c, "a")
	take(t, q, 1)
	take(t, q, 0)
}

func TestALeaseLapsesOnlyWithoutItsHeartbeat(t *testing.T) {
	c := submitted(t, event.Plan{Cycles: 1}, 2*time.Second)
	a, b := join(t, c, "a"), join(t, c, "b")
	first := take(t, a, 1)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	if l, err := b.Take(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("took %+v (%v) from a live lane", l, err)
	}
	a.Close()
	if l := take(t, b, 1); l.Lost != 1 {
		t.Errorf("lost %d leases, want 1", l.Lost)
	}
	stored, err := json.Marshal(first)
	must(t, err)
	var restored lab.Lease
	must(t, json.Unmarshal(stored, &restored))
	must(t, c.Done(t.Context(), restored))
	take(t, b, 0)
}

func TestACycleIsHandedBackTwice(t *testing.T) {
	c := submitted(t, event.Plan{Cycles: 1}, 0)
	for i, lane := range []string{"a", "b", "c"} {
		l := take(t, join(t, c, lane), 1)
		must(t, c.HandBack(t.Context(), l))
		if i < 2 {
			must(t, c.HandBack(t.Context(), l)) // as after a lost answer
		}
	}
	take(t, join(t, c, "d"), 0)
	givenUp(t, c, "3 devices")
}

func TestALaneNeverGetsACycleTwice(t *testing.T) {
	c := submitted(t, event.Plan{Cycles: 1}, 0)
	must(t, c.Announce(t.Context(), lab.Worker{Name: "w", Devices: []lab.Device{{Run: run, Lane: "a"}, {Run: run, Lane: "b"}}}))
	a, b := join(t, c, "a"), join(t, c, "b")
	must(t, c.HandBack(t.Context(), take(t, a, 1)))
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if l, err := a.Take(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("took %+v (%v) again", l, err)
	}
	must(t, c.HandBack(t.Context(), take(t, b, 1)))
	take(t, a, 0)
	givenUp(t, c, "no other device")
}

func TestARunOutlastsTheHub(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	h := serve(t, "127.0.0.1:0", dir)
	url := h.URL()
	c := dial(t, url)
	must(t, c.Submit(t.Context(), lab.Order{Run: run, Plan: event.Plan{Cycles: 2}, Lease: time.Minute}))
	q := join(t, c, "a")
	first := take(t, q, 1)
	want := []lab.Entry{{Lane: "a", Number: 1, Event: json.RawMessage(`1`)}, {Lane: "a", Number: 2, Event: json.RawMessage(`"` + strings.Repeat("x", 2<<20) + `"`)}}
	must(t, c.Ship(t.Context(), run, want[0]))
	h.Close()
	if c.Ship(t.Context(), run, want[1]) == nil {
		t.Fatal("shipped to no hub")
	}
	serve(t, strings.TrimPrefix(url, "nats://"), dir)
	second := take(t, q, 2)
	must(t, errors.Join(c.Ship(t.Context(), run, want[1]), c.Done(t.Context(), first), c.Done(t.Context(), second)))
	take(t, q, 0)
	if !reflect.DeepEqual(readAll(t, c), want) { // cmp takes seconds over 2 MB
		t.Error("the log is not what was shipped")
	}
	if away := c.Outages(); len(away) != 1 || away[0].To.IsZero() {
		t.Errorf("outages: %v", away)
	}
}

func TestBlobsMatchTheirHashes(t *testing.T) {
	c := submitted(t, event.Plan{Cycles: 1}, 0)
	for _, store := range []string{run, lab.Shared} {
		for _, content := range [][]byte{{}, bytes.Repeat([]byte("build"), 1<<20)} {
			h := lab.HashOf(content)
			if err := c.Put(t.Context(), store, h, strings.NewReader("other")); !errors.Is(err, lab.ErrMismatch) {
				t.Fatalf("put other content: %v", err)
			}
			var got bytes.Buffer
			if err := c.Get(t.Context(), store, h, &got); !errors.Is(err, lab.ErrNoBlob) {
				t.Fatalf("got what was refused: %v", err)
			}
			must(t, c.Put(t.Context(), store, h, bytes.NewReader(content)))
			must(t, c.Put(t.Context(), store, h, nil)) // it is there, so nothing is read
			if must(t, c.Get(t.Context(), store, h, &got)); !bytes.Equal(got.Bytes(), content) {
				t.Error("got other content")
			}
		}
	}
}

func TestAClearedRunIsGone(t *testing.T) {
	c := submitted(t, event.Plan{Cycles: 3}, 0)
	ctx, q := t.Context(), join(t, c, "a")
	l := take(t, q, 1)
	must(t, c.Announce(ctx, lab.Worker{Name: "rack 1", Devices: []lab.Device{{Name: "phone", Cycle: 1}}}))
	s, err := c.Status(ctx)
	must(t, err)
	if diff := cmp.Diff([]lab.RunStatus{{Run: run, Cycles: 3, Waiting: 2, Leased: 1}}, s.Runs); diff != "" || len(s.Workers) != 1 || s.Workers[0].Lost {
		t.Errorf("%s%+v", diff, s.Workers)
	}
	must(t, errors.Join(c.Clear(ctx, run), c.Clear(ctx, run), c.Leave(ctx, "rack 1")))
	_, _, unread := c.Read(ctx, run, 0)
	for i, err := range []error{unread, c.Ship(ctx, run, lab.Entry{}), c.Put(ctx, run, "", nil), c.Done(ctx, l), c.HandBack(ctx, l), c.End(ctx, run, lab.Finished)} {
		if !errors.Is(err, lab.ErrGone) {
			t.Errorf("call %d: %v", i, err)
		}
	}
	take(t, q, 0)
	if s, err := c.Status(ctx); err != nil || len(s.Runs)+len(s.Workers) > 0 {
		t.Errorf("left %+v (%v)", s, err)
	}
}
