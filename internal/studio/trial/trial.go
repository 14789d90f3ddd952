// Package trial plays one case with the real runner for a person who watches,
// and keeps what each step saw. Nothing of it goes into the record.
package trial

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"slices"
	"sync"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/evidence"
	"midwatch/internal/rig"
	"midwatch/internal/runner"
	"midwatch/internal/suite"
)

const (
	// longestPause ends a trial that has been forgotten.
	longestPause = 30 * time.Minute
	// scratchBudget is for evidence that nobody will see.
	scratchBudget = 16 << 20
)

// A Status says how far a trial is.
type Status string

// The statuses.
const (
	Running  Status = "running"
	Paused   Status = "paused"
	Stopping Status = "stopping"
	Ended    Status = "ended"
)

// State is a trial as the page shows it.
type State struct {
	ID      int64    `json:"id"` // differs from trial to trial
	Case    string   `json:"case"`
	Status  Status   `json:"status"`
	Stepped bool     `json:"stepped"` // it has paused
	Steps   []Step   `json:"steps"`   // the latest
	Results []Result `json:"results"`
	// Problems are what went wrong outside any case. A run with one does not pass.
	Problems []string `json:"problems"`
}

// A Result is what a case came to.
type Result struct {
	Case    string        `json:"case"`
	Verdict event.Verdict `json:"verdict"`
	Reason  event.Reason  `json:"reason"`
	Detail  string        `json:"detail"`
}

// A View is shown a trial as it goes. Its functions return at once and keep no
// frame. Line and Changed may be called from any goroutine.
type View struct {
	Frame   func(*image.RGBA)
	Line    func(event.Line)
	Changed func()
}

// A Trial is one run of a case. Its methods may be called from any goroutine.
type Trial struct {
	suite    *suite.Suite
	platform suite.Platform
	cases    []*suite.Case
	view     View
	stopped  context.Context
	stop     context.CancelFunc

	mu       sync.Mutex
	state    State
	stepping bool
	resume   chan struct{} // nil unless paused
	patience *time.Timer   // of the pause
	frame    *image.RGBA   // of the last step's look, until that step ends
}

// New prepares a trial of the case with that id, and of those that it follows on from.
func New(s *suite.Suite, platform suite.Platform, id string, stepping bool, view View) (*Trial, error) {
	cases, err := s.Select([]string{id}, nil)
	if err != nil {
		return nil, err
	}
	t := &Trial{
		suite: s, platform: platform, cases: suite.OnPlatform(cases, platform.Name), view: view, stepping: stepping,
		state: State{ID: time.Now().UnixMicro(), Case: id, Status: Running},
	}
	t.stopped, t.stop = context.WithCancel(context.Background())
	return t, nil
}

// Run plays the trial from a cold start, on a rig whose game has been stopped and
// whose logs nobody else reads. If the case passed and the game still stands
// where its steps end, the result tells of that game's exit. Otherwise it is
// nil, and the caller stops any game that is left.
func (t *Trial) Run(ctx context.Context, r *rig.Rig) (exit <-chan event.Exit) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.stopped, cancel)()
	t.End(t.play(ctx, r, func(kept <-chan event.Exit) { exit = kept }))
	if s := t.State(); len(s.Problems) > 0 || len(s.Results) == 0 || s.Results[len(s.Results)-1].Verdict != event.Pass {
		return nil
	}
	return exit
}

// tidies reports whether something runs after the case's steps that may undo them.
func (t *Trial) tidies() bool {
	return len(t.platform.Hooks[suite.AfterCycle]) > 0 || slices.ContainsFunc(t.cases, func(c *suite.Case) bool { return c.ID == t.State().Case && len(c.Finally) > 0 })
}

func (t *Trial) play(ctx context.Context, r *rig.Rig, heir func(<-chan event.Exit)) error {
	scratch, err := os.MkdirTemp("", "midwatch-trial-")
	if err != nil {
		return fmt.Errorf("no folder could be made for the trial: %w", err)
	}
	defer os.RemoveAll(scratch)
	locker := evidence.Open(scratch, scratchBudget)
	defer func() { _ = locker.Close() }() // it is thrown away
	keeping := *t.suite
	keeping.Keep = !t.tidies()
	return runner.Run(ctx, runner.Config{
		ID: "studio", Platform: t.platform.Name, Plan: event.Plan{Cycles: 1}, Suite: &keeping, Cases: t.cases,
		Rig: r, Evidence: locker, Sink: spectator{t}, Spectator: spectator{t}, Heir: heir, Now: time.Now,
	})
}

// End closes a trial, with the reason why it could not be played if there is one.
func (t *Trial) End(err error) {
	t.change(func(s *State) {
		if err != nil {
			s.Problems = append(s.Problems, t.suite.Secrets.Mask(err.Error()))
		}
		t.release()
		t.develop()
		s.Status = Ended
	})
}

// Resume ends a pause. Unless stepping, there will be no other.
func (t *Trial) Resume(stepping bool) (err error) {
	t.change(func(s *State) {
		if s.Status != Paused {
			err = errors.New("the case is not paused; wait until it is, or start it with Step through")
			return
		}
		t.release()
		t.stepping, s.Status = stepping, Running
	})
	return err
}

func (t *Trial) release() {
	if t.resume != nil {
		t.patience.Stop()
		close(t.resume)
		t.resume = nil
	}
}

// Stop interrupts the trial. The case's finally steps still run.
func (t *Trial) Stop() {
	t.stop()
	t.change(func(s *State) {
		if s.Status != Ended {
			s.Status = Stopping
		}
	})
}

// State returns how the trial stands.
func (t *Trial) State() State {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.state
	s.Steps, s.Results, s.Problems = append([]Step{}, s.Steps...), append([]Result{}, s.Results...), append([]string{}, s.Problems...)
	return s
}

// Outdated reports whether the trial has ended, and was of other files than the suite now has.
func (t *Trial) Outdated(now *suite.Suite) bool {
	return now.Hash != t.suite.Hash && t.State().Status == Ended
}

// Picture returns as a JPEG the frame of step n's look, or nil if it is not kept.
func (t *Trial) Picture(n int) []byte {
	steps := t.State().Steps
	if i := slices.IndexFunc(steps, func(s Step) bool { return s.N == n && s.Pictured }); i >= 0 {
		return steps[i].picture()
	}
	return nil
}

func (t *Trial) change(f func(*State)) {
	t.mu.Lock()
	f(&t.state)
	t.mu.Unlock()
	t.view.Changed()
}
