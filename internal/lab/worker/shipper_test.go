package worker

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/lab"
	"midwatch/internal/lab/hub"
)

const (
	token = "0123456789abcdef0123456789abcdef"
	run   = "night"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A bench is a hub with one run on it, and a worker's folder.
type bench struct {
	*testing.T
	ctx      context.Context
	config   hub.Config
	server   *hub.Hub
	client   *lab.Conn
	order    lab.Order
	dir      string
	warnings chan error
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	b := &bench{T: t, ctx: ctx, dir: t.TempDir(), warnings: make(chan error, 100), config: hub.Config{Listen: "127.0.0.1:0", Dir: t.TempDir(), Token: token}}
	b.serve()
	t.Cleanup(func() { b.server.Close() })
	b.client, b.order = b.dial(), lab.Order{Run: run, Plan: event.Plan{Cycles: 1}, At: time.Now()}
	must(t, b.client.Submit(ctx, b.order))
	return b
}

func (b *bench) serve() {
	var err error
	b.server, err = hub.Start(b.ctx, b.config)
	must(b.T, err)
	b.config.Listen = strings.TrimPrefix(b.server.URL(), "nats://")
}

func (b *bench) dial() *lab.Conn {
	conn, err := lab.Dial(b.ctx, lab.Access{URL: b.server.URL(), Token: token})
	must(b.T, err)
	b.Cleanup(conn.Close)
	return conn
}

func (b *bench) worker() *worker {
	box, err := openOutbox(b.ctx, b.dir)
	must(b.T, err)
	b.Cleanup(func() { _ = box.close() })
	return &worker{hub: b.dial(), outbox: box, lastCall: b.ctx, Config: Config{Name: "rack", Dir: b.dir, Say: func(string) {}, Warn: func(err error) { b.warnings <- err }}}
}

// fail posts a cycle that has a FAIL and its picture.
func (b *bench) fail(p *post) {
	b.write(p, "cycle-0001/001-shop.png", "picture")
	b.write(p, "cycle-0001/game.log", "one\n")
	must(b.T, p.send(b.ctx, event.CycleStarted{Cycle: 1}, letter{}))
	must(b.T, p.send(b.ctx, event.CaseEnded{Cycle: 1, Result: event.Result{Case: "shop", Reason: event.AnchorMissing}}, letter{Files: p.sweep(1, true)}))
	b.write(p, "cycle-0001/game.log", "one\ntwo\n")
}

func (b *bench) write(p *post, name, content string) {
	file := filepath.Join(p.dir, name)
	must(b.T, os.MkdirAll(filepath.Dir(file), 0o750))
	must(b.T, os.WriteFile(file, []byte(content), 0o600))
}

func (b *bench) post(w *worker) *post {
	berth, err := w.outbox.add(b.ctx, run, "rack")
	must(b.T, err)
	return &post{outbox: w.outbox, berth: berth, sweeper: sweeper{dir: w.laneDir(berth)}}
}

// wantLog compares the run's log, a line for each numbered entry and each of its files.
func (b *bench) wantLog(want ...string) {
	b.Helper()
	conn := b.dial()
	entries, _, err := conn.Read(b.ctx, run, 0)
	must(b.T, err)
	var got []string
	last := 0
	for _, entry := range entries {
		if entry.Number <= last {
			continue
		}
		e, err := event.Decode(entry.Event)
		must(b.T, err)
		last, got = entry.Number, append(got, fmt.Sprintf("%d %T", entry.Number, e))
		for _, f := range entry.Files {
			var content bytes.Buffer
			must(b.T, conn.Get(b.ctx, run, f.Hash, &content))
			got = append(got, filepath.Base(f.Path)+": "+content.String())
		}
	}
	if !slices.Equal(got, want) {
		b.Errorf("the hub has\n%q, want\n%q", got, want)
	}
}

func (b *bench) wantEmpty(w *worker) {
	b.Helper()
	lanes, err := w.outbox.leftovers(b.ctx)
	must(b.T, err)
	if dirs, _ := os.ReadDir(filepath.Join(b.dir, lanesDir)); len(lanes)+len(dirs) > 0 {
		b.Errorf("the worker still has %v and %v", lanes, dirs)
	}
}

func TestACycleIsShippedAndSettledAfterAnOutage(t *testing.T) {
	b := newBench(t)
	w := b.worker()
	l, err := w.join(b.ctx, w.newStation("", false), run)
	must(t, err)
	defer l.queue.Close()
	lease, err := l.queue.Take(b.ctx)
	must(t, err)

	b.server.Close()
	b.fail(&l.post)
	must(t, l.send(b.ctx, event.CycleEnded{Cycle: 1}, letter{Settle: &settlement{lease, done}}))
	l.shipper.wake()
	soon, cancel := context.WithTimeout(b.ctx, 200*time.Millisecond)
	defer cancel()
	if l.shipper.catchUp(soon, 1) {
		t.Fatal("a letter was confirmed with no hub")
	}
	b.serve()
	if !l.shipper.catchUp(b.ctx, l.last) {
		t.Fatal("the letters were never confirmed")
	}
	if backlog, err := b.dial().Backlog(b.ctx, b.order); err != nil || !backlog.Over {
		t.Errorf("the cycle is not settled: %+v, %v", backlog, err)
	}
	if left, _ := filepath.Glob(filepath.Join(l.dir, "*", "*")); len(left) != 1 || filepath.Base(left[0]) != "game.log" {
		t.Errorf("only the open log should be left, not %v", left)
	}

	must(t, l.seal(b.ctx, event.RunEnded{}))
	close(l.shipper.posted)
	<-l.shipper.ended
	b.wantLog("1 event.CycleStarted", "2 event.CaseEnded", "001-shop.png: picture", "game.log: one\n", "3 event.CycleEnded", "4 event.RunEnded", "game.log: one\ntwo\n")
	b.wantEmpty(w)
}

// restart does what a new process does with the lanes of a killed one.
func (b *bench) restart() *worker {
	w := b.worker()
	berths, err := w.takeUp(b.ctx)
	must(b.T, err)
	for _, berth := range berths {
		close(w.startShipper(berth).posted)
	}
	w.tasks.Wait()
	return w
}

func TestAKilledLaneIsClosedAndShipped(t *testing.T) {
	b := newBench(t)
	killed := b.worker()
	p := b.post(killed)
	b.fail(p)
	b.write(p, "cycle-0001/002-bag.png.part", "half")
	must(t, killed.outbox.close())

	b.wantEmpty(b.restart())
	b.wantLog("1 event.CycleStarted", "2 event.CaseEnded", "001-shop.png: picture", "game.log: one\n", "3 event.Note", "4 event.RunEnded", "game.log: one\ntwo\n")
}

func TestAFailThatComesTooLateIsKeptAndTold(t *testing.T) {
	b := newBench(t)
	killed := b.worker()
	b.fail(b.post(killed))
	must(t, killed.outbox.close())
	must(t, b.client.Clear(b.ctx, run))

	b.wantEmpty(b.restart())
	late := filepath.Join(b.dir, lateDir, run+"-1")
	if len(b.warnings) != 1 {
		t.Fatalf("got %d warnings, want one", len(b.warnings))
	}
	if told := (<-b.warnings).Error(); !strings.Contains(told, "1 FAIL") || !strings.Contains(told, late) {
		t.Errorf("the warning is %q", told)
	}
	for _, name := range []string{"events.jsonl", "cycle-0001/001-shop.png"} {
		_, err := os.Stat(filepath.Join(late, name))
		must(t, err)
	}
}

func TestALaneNeverTakesAnEarlierOnesName(t *testing.T) {
	b := newBench(t)
	for _, want := range []string{"rack", "rack.2", "rack.3"} {
		b.dir = t.TempDir() // as after a wipe of its disk
		w := b.worker()
		l, err := w.join(b.ctx, w.newStation("", false), run)
		must(t, err)
		l.queue.Close()
		close(l.shipper.posted)
		if <-l.shipper.ended; l.key != want {
			t.Errorf("the lane is called %s, want %s", l.key, want)
		}
	}
	b.wantLog()
}
