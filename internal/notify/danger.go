package notify

import (
	"cmp"
	"fmt"
	"time"

	"midwatch/internal/event"
)

// quiet is how long one kind of danger is not told again.
const quiet = time.Hour

// A watch looks for what may cost the rest of the night.
type watch struct {
	run    event.RunStarted
	whole  event.Plan // in whose cycles a lane's are numbered
	passes int        // in this cycle
	worst  string     // the first thing that went wrong in it
	told   map[string]time.Time
}

// Resume takes up a run that has begun before.
func (n *Notifier) Resume(run event.RunStarted) { n.watch.run = run }

// Lane returns what sees the events of one device of a run with this plan. It
// sends through n, and is not closed.
func (n *Notifier) Lane(whole event.Plan) *Notifier {
	return &Notifier{queue: n.queue, watch: watch{whole: whole}}
}

// See takes the run's next event, and tells of any danger in it.
func (n *Notifier) See(e event.Event) {
	w := &n.watch
	kind, text := w.danger(e)
	if last, told := w.told[kind]; kind == "" || told && time.Since(last) < quiet {
		return
	}
	if w.told == nil {
		w.told = map[string]time.Time{}
	}
	w.told[kind] = time.Now()
	n.Send(Message{Kind: Danger, Run: w.run.ID, Text: fmt.Sprintf("Run %s of %s on %s is in danger. %s", w.run.ID, w.run.Suite, w.run.Device, text)})
}

func (w *watch) danger(e event.Event) (kind, text string) {
	switch e := e.(type) {
	case event.RunStarted:
		w.run = e
	case event.CycleStarted:
		w.passes, w.worst = 0, ""
	case event.CaseEnded:
		switch r := e.Result; {
		case r.Reason == event.DeviceLost:
			return "device", r.Detail
		case r.Verdict() == event.Pass:
			w.passes++
		case w.worst == "" && (r.Verdict() == event.Fail || r.Verdict() == event.Blocked):
			w.worst = fmt.Sprintf(" Case %s is %s (%s): %s", r.Case, r.Verdict(), r.Reason, r.Detail)
			if r.Reason == event.Interrupted {
				w.passes = w.run.Gates.Passes // somebody is there
			}
		}
	case event.Abnormal:
		return "abnormal", "It is abnormally slow. " + e.Sentence()
	case event.RestStarted:
		return "rest", "It is pausing: " + e.Why + "."
	case event.CycleEnded:
		if plan := cmp.Or(w.whole, w.run.Plan); plan.Sharing == event.SplitChains || !plan.Allows(e.Cycle+1, time.Now()) {
			break // the end is about to be told
		}
		if e.Abandoned {
			return "cycle", fmt.Sprintf("Cycle %d was abandoned.%s", e.Cycle, w.worst)
		}
		if w.passes < w.run.Gates.Passes {
			return "cycle", fmt.Sprintf("Cycle %d had %d PASS.%s", e.Cycle, w.passes, w.worst)
		}
	}
	return "", ""
}
