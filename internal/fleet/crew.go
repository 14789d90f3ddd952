package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/runner"
)

// spareHeap is how far, in percent, the heap may grow between collections. It is
// mostly the lanes' pixels, which cost nothing to scan and much to keep twice.
const spareHeap = 15

// A Crew plays one run on several devices of this host, each at its own pace.
type Crew struct {
	// Start is the whole run's. It is recorded ahead of the first lane's, unless Resumed.
	Start   event.RunStarted
	Resumed bool
	Members []Member
	Sink    runner.Sink // the whole run's, which is called by one goroutine at a time
	Warn    func(error)
	// Patience is how long a lane may be silent before it is left behind. Zero
	// means longer than all that its suite's limits allow.
	Patience time.Duration
}

// A Member is a device with its lane, whose Deal and Spent the crew sets.
type Member struct {
	Key   string
	Lane  Lane
	Unfit error           // why it cannot begin, if that is known already
	Past  []event.Cycle   // what it attempted before the run was stopped
	End   *event.RunEnded // nil unless it had ended then
}

// A voyage is a crew at work.
type voyage struct {
	Crew
	dealer *dealer

	mu      sync.Mutex
	begun   bool
	sinkErr error
}

// Play plays every lane to its end, and then ends the run. An error means that no lane could begin.
func (c Crew) Play(ctx context.Context) error {
	defer keepAwake(ctx, c.Warn)()
	if os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(spareHeap))
	}
	v := &voyage{Crew: c, begun: c.Resumed, dealer: newDealer(c.Start.Plan, len(c.Members), c.Start.Plan.Sharing == event.SplitCycles)}
	past := make([][]event.Cycle, len(c.Members))
	for i, m := range c.Members {
		past[i] = m.Past
	}
	v.dealer.recall(past)

	cuts := make([]string, len(c.Members)) // why each lane stopped short, if it did
	var lanes sync.WaitGroup
	for i := range c.Members {
		lanes.Go(func() { cuts[i] = v.attend(ctx, i) })
	}
	lanes.Wait()
	if !v.begun {
		all := errors.New("no device could begin")
		for i, cut := range cuts {
			all = fmt.Errorf("%w\n%s: %s", all, c.Members[i].Key, cut)
		}
		return all
	}
	cut := v.undone(ctx, cuts)
	v.record(ctx, event.RunEnded{At: time.Now(), Cut: cut})
	c.Warn(v.sinkErr)
	return nil
}

// undone says why the run ended with work left, if it did.
func (v *voyage) undone(ctx context.Context, cuts []string) string {
	var short []string
	for i, cut := range cuts {
		if cut == runner.Interrupted {
			return cut
		} else if cut != "" {
			short = append(short, v.Members[i].Key)
		}
	}
	for _, n := range v.dealer.stranded() {
		v.record(ctx, event.Note{Kind: event.GivenUp, At: time.Now(), Cycle: n, Detail: "no device that tried it came to a PASS or a FAIL"})
	}
	switch {
	case v.sinkErr != nil:
		return "its record could not be written"
	case len(short) == 0:
		return ""
	case v.Start.Plan.Sharing != event.SplitCycles:
		return fmt.Sprintf("%s did not play to the end: %s", prose.Count(len(short), "device", "devices"), strings.Join(short, ", "))
	case len(short) == len(cuts) && v.dealer.unstarted():
		return "no device was left to play its cycles"
	}
	return ""
}

// begin records the run's start, once. Until then, a run can be discarded without trace.
func (v *voyage) begin(ctx context.Context) (err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.begun {
		err = v.Sink.Append(ctx, v.Start)
		v.begun = err == nil
	}
	return err
}

func (v *voyage) record(ctx context.Context, e event.Event) {
	v.mu.Lock()
	defer v.mu.Unlock()
	ctx, cancel := Errand(ctx)
	defer cancel()
	v.sinkErr = cmp.Or(v.sinkErr, v.Sink.Append(ctx, e))
}
