package record

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/needs"
)

// The write-ahead log of this many events is larger than the reserve.
func TestTheReserveOutlastsALongRunOnAFullDisk(t *testing.T) {
	needs.SmallDisk(t, "40m", func(dir string) {
		const cycles, cases = 100, 26
		s := open(t, dir)
		j := newRun(t, s, time.Now())
		hog, err := os.Create(filepath.Join(dir, "hog"))
		if err != nil {
			t.Fatal(err)
		}
		defer hog.Close()
		chunk := make([]byte, 1<<20)
		fill := func() {
			for err := error(nil); err == nil; {
				_, err = hog.Write(chunk)
			}
		}
		add := func(e event.Event) {
			fill()
			if err := j.Append(t.Context(), e); err != nil {
				t.Fatalf("%T: %v", e, err)
			}
		}
		started := event.RunStarted{ID: j.ID}
		for i := range cases {
			started.Cases = append(started.Cases, event.Case{ID: fmt.Sprint(i)})
		}
		add(started)
		for n := 1; n <= cycles; n++ {
			add(event.CycleStarted{Cycle: n})
			for _, c := range started.Cases {
				add(event.CaseEnded{Cycle: n, Result: event.Result{Case: c.ID, Reason: event.AnchorMatched, Detail: strings.Repeat("x", 120), Steps: make([]event.Step, 3)}})
			}
		}
		fill()
		if err := j.WriteFile("result.json", func(w io.Writer) error { _, err := w.Write(chunk); return err }); err != nil {
			t.Error(err)
		}
		if info, err := os.Stat(filepath.Join(j.Dir, "result.json")); err != nil || info.Size() != int64(len(chunk)) {
			t.Errorf("result.json: %v, %v", info, err)
		}
		if run, err := s.Load(t.Context(), j.ID); err != nil || run.Tally()[event.Pass] != cycles*cases {
			t.Errorf("got %v, %v", run.Tally(), err)
		}
		if left := j.reserve.size(); left < reserveSize*3/4 || left == reserveSize {
			t.Errorf("a little of the reserve should be spent, but %d bytes are left", left)
		}
	})
}
