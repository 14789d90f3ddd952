// Package studio serves the page on which a case is recorded from a running
// game, tried, and saved into the suite.
package studio

import (
	"context"
	"errors"
	"sync"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/rig"
	"midwatch/internal/studio/draft"
	"midwatch/internal/studio/offer"
	"midwatch/internal/studio/stream"
	"midwatch/internal/studio/trial"
	"midwatch/internal/suite"
)

// Config is what a studio works on.
type Config struct {
	Rig      *rig.Rig // with no game running; the caller closes it
	Platform suite.Platform
	Load     func() (*suite.Suite, error) // reads the suite afresh, for the rig's device
	// LatestRun reads the suite's latest run from the record, and names its folder.
	LatestRun func(context.Context) (event.Run, string, error)
}

// refresh is how often offers are brought up to date with the log.
const refresh = 200 * time.Millisecond

var (
	errClosing = errors.New("the studio is closing")
	errLent    = errors.New("a case is being run: let it end, or stop it")
)

// A session has two goroutines. One owns the rig, and does nothing slow but
// what the game does. The other, the desk, makes every edit in the order asked.
type session struct {
	Config
	screen stream.Screen
	log    stream.Log
	ear    ear
	game   game // belongs to the rig's goroutine
	jobs   chan func(context.Context)
	desk   chan func()
	closed <-chan struct{}
	board  board
	bench  bench

	mu     sync.Mutex // guards what follows
	folder *draft.Folder
	state  State // the parts that view does not work out
	book   book
	trial  *trial.Trial // the latest, or nil
}

func newSession(ctx context.Context, c Config) (*session, error) {
	folder, err := draft.Open(c.Load)
	if err != nil {
		return nil, err
	}
	s := &session{
		Config: c, folder: folder,
		jobs: make(chan func(context.Context)), desk: make(chan func(), 64), closed: ctx.Done(),
	}
	s.ear.Log, s.ear.page, s.ear.deaf = offer.New(folder.Suite.LogOn(c.Platform.Name)), &s.log, map[string]string{}
	s.change(func() {
		s.state.Platform, s.state.Game.Status = c.Platform.Name, Launching
		s.begin(&draft.Draft{})
	})
	return s, nil
}

// run works until the context ends.
func (s *session) run(ctx context.Context) {
	var rigged sync.WaitGroup
	defer rigged.Wait()
	rigged.Go(func() { s.drive(ctx) })
	tick := time.NewTicker(refresh)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case task := <-s.desk:
			task()
		case <-tick.C:
			s.change(s.freshen)
		}
	}
}

// change calls f with the lock held, and then tells the pages.
func (s *session) change(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
	state := s.view()
	state.Trial = s.trialView(state.Case)
	s.board.post(state)
}

// suite returns the suite as it was last read. Call it without the lock.
func (s *session) suite() *suite.Suite {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.folder.Suite
}

// later gives the desk a task, and does not wait for it.
func (s *session) later(task func()) {
	select {
	case s.desk <- task:
	case <-s.closed:
	}
}

// atDesk runs f without the lock, once every input played so far is a step.
func (s *session) atDesk(ctx context.Context, f func() error) error {
	done := make(chan error, 1)
	s.later(func() { done <- f() })
	return s.await(ctx, done)
}

// edit is atDesk with the lock held.
func (s *session) edit(ctx context.Context, f func() error) error {
	return s.atDesk(ctx, func() (err error) {
		s.change(func() { err = f() })
		return err
	})
}

// atRig runs f on the rig's goroutine, unless the game is launching or lent.
func (s *session) atRig(ctx context.Context, f func(context.Context) error) error {
	done := make(chan error, 1)
	if err := s.hand(ctx, func(ctx context.Context) { done <- f(ctx) }); err != nil {
		return err
	}
	return s.await(ctx, done)
}

// hand returns once the rig's goroutine has taken a job.
func (s *session) hand(ctx context.Context, job func(context.Context)) error {
	s.mu.Lock()
	status := s.state.Game.Status
	s.mu.Unlock()
	if status == Lent {
		return errLent
	}
	select {
	case s.jobs <- job:
		return nil
	case <-ctx.Done():
		return errors.New("the game is busy: try again when it shows")
	case <-s.closed:
		return errClosing
	}
}

func (s *session) await(ctx context.Context, done <-chan error) error {
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return errors.New("that is taking long: look at the page before you try again")
	case <-s.closed:
		return errClosing
	}
}
