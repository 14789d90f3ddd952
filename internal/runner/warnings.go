package runner

import (
	"cmp"
	"sync"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/gamelog/tally"
)

// warnings shares the run's tally between the runner and the goroutines that hear the game.
type warnings struct {
	mu     sync.Mutex
	tally  *tally.Tally
	caseID string
	lines  int
	deaf   bool
}

func newWarnings(format gamelog.Format) *warnings {
	return &warnings{tally: tally.New(tally.Options{Format: cmp.Or(format, gamelog.Formats()[0])})}
}

func (w *warnings) line(l event.Line) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.deaf {
		return
	}
	w.lines++
	w.tally.Add(&tally.Line{Source: l.Source, Text: l.Shown, Header: l.Header, Number: w.lines, Case: w.caseID, Muted: l.Ignored || l.Echo})
}

// during names the case that the next lines belong to; none during a launch or a route.
func (w *warnings) during(caseID string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.caseID = caseID
}

// deafen leaves the next lines out of the tally, or takes them in again.
func (w *warnings) deafen(deaf bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.deaf = deaf
}

func (w *warnings) endCycle(n int) event.Warned {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.caseID = ""
	return event.Warned{Cycle: n, Kinds: w.tally.EndCycle()}
}
