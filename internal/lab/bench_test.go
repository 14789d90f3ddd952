package lab_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/lab"
)

var (
	benchWorkers = flag.Int("workers", 200, "how many workers BenchmarkHub simulates")
	benchCycles  = flag.Int("cycles", 60_000, "how many cycles they share")
	benchPace    = flag.Duration("pace", time.Second, "how long a cycle takes on average; 0 finds the hub's limit")
)

// BenchmarkHub gives each worker its own connection. It announces itself, lists the
// runs, takes a cycle, ships 2 KiB for it and settles it. Hand-out is the whole of Take.
func BenchmarkHub(b *testing.B) {
	url := serve(b, "127.0.0.1:0", b.TempDir()).URL()
	client, ctx := dial(b, url), b.Context()
	conns := make([]*lab.Conn, *benchWorkers)
	for i := range conns {
		conns[i] = dial(b, url)
	}
	for b.Loop() {
		began := time.Now()
		must(b, client.Submit(ctx, lab.Order{Run: run, Plan: event.Plan{Cycles: *benchCycles}}))
		b.ReportMetric(time.Since(began).Seconds(), "submit-s")

		began = time.Now()
		var lanes sync.WaitGroup
		byWorker := make([][]time.Duration, len(conns))
		for i, c := range conns {
			q := join(b, c, strconv.Itoa(i))
			lanes.Go(func() {
				var err error
				if byWorker[i], err = simulate(ctx, c, q, i); !errors.Is(err, lab.ErrNoMore) {
					b.Error(err)
					q.Close()
				}
			})
		}
		lanes.Wait()
		b.ReportMetric(float64(*benchCycles)/time.Since(began).Seconds(), "cycles/s")

		began = time.Now()
		entries, seen := readAll(b, client), map[string]bool{}
		b.ReportMetric(time.Since(began).Seconds(), "read-s")
		for _, e := range entries {
			cycle, _, _ := strings.Cut(string(e.Event), " ")
			seen[cycle] = true
		}
		if len(seen) != *benchCycles {
			b.Fatalf("%d of %d cycles are in the log", len(seen), *benchCycles)
		}
		b.ReportMetric(float64(*benchCycles-len(seen)), "lost")
		b.ReportMetric(float64(len(entries)-len(seen)), "repeated")
		waits := slices.Sorted(slices.Values(slices.Concat(byWorker...)))
		for _, p := range []int{50, 95, 99} {
			b.ReportMetric(waits[len(waits)*p/100].Seconds()*1000, "p"+strconv.Itoa(p)+"-ms")
		}
		must(b, client.Clear(ctx, run))
	}
}

func simulate(ctx context.Context, c *lab.Conn, q *lab.Queue, worker int) (waits []time.Duration, err error) {
	name, dice := strconv.Itoa(worker), rand.New(rand.NewPCG(1, uint64(worker)))
	var announced time.Time
	for err == nil {
		if time.Since(announced) >= lab.Beat {
			announced = time.Now()
			if err := c.Announce(ctx, lab.Worker{Name: name, Devices: []lab.Device{{Name: "phone", Run: run, Lane: name}}}); err != nil {
				return waits, err
			}
		}
		if _, err := c.Orders(ctx); err != nil {
			return waits, err
		}
		asked := time.Now()
		var l lab.Lease
		if l, err = q.Take(ctx); err != nil {
			break
		}
		waits = append(waits, time.Since(asked))
		time.Sleep(time.Duration(float64(*benchPace) * (0.5 + dice.Float64())))
		result := json.RawMessage(`"` + strconv.Itoa(l.Cycle) + strings.Repeat(" ", 2<<10) + `"`)
		if err = c.Ship(ctx, run, lab.Entry{Lane: name, Number: len(waits), Event: result}); err == nil {
			err = c.Done(ctx, l)
		}
	}
	return waits, err
}
