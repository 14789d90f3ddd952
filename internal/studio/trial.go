package studio

import (
	"context"
	"errors"
	"net/http"
	"strconv"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/studio/trial"
)

// run, step
type trialBody struct {
	Stepping bool `json:"stepping"` // pause ahead of the next input
}

var errNoTrial = errors.New("no case is being run: press Run")

// runTrial saves the case, and lends the rig to a trial of it.
func (s *session) runTrial(ctx context.Context, body trialBody) error {
	var t *trial.Trial
	err := s.edit(ctx, func() (err error) {
		if s.trial != nil && s.trial.State().Status != trial.Ended {
			return errLent
		}
		if err := s.save(); err != nil {
			return err
		}
		t, err = trial.New(s.folder.Suite, s.Platform, s.book.draft.ID, body.Stepping, trial.View{
			Frame: s.screen.Show, Changed: func() { s.change(func() {}) },
			Line: func(l event.Line) {
				l.Mark = 0 // the runner's marks are not the session's
				s.log.Add(l)
			},
		})
		s.trial = t
		return err
	})
	if err != nil {
		return err
	}
	if err = s.lend(ctx, t); err != nil {
		t.Stop()
		t.End(err)
	}
	return err
}

// lend ends the game and gives the rig to a trial, and returns as that begins.
// Afterwards recording goes on where the case has passed, or the game is launched again.
func (s *session) lend(ctx context.Context, t *trial.Trial) error {
	taken := make(chan error, 1)
	err := s.hand(ctx, func(ctx context.Context) {
		s.report(Lent, "")
		taken <- nil
		s.stopGame(ctx)
		if exit := t.Run(ctx, s.Rig); exit == nil || s.inherit(ctx, exit) != nil {
			s.launch(ctx)
		}
	})
	if err != nil {
		return err
	}
	return s.await(ctx, taken)
}

// inherit takes over the game in which a trial has passed.
func (s *session) inherit(ctx context.Context, exit <-chan event.Exit) error {
	ctx, cancel := context.WithTimeout(ctx, stopTime)
	defer cancel()
	if err := s.listen(ctx, (*gamelog.Feed).Mark); err != nil {
		return err
	}
	err := s.edit(ctx, func() error {
		b := &s.book
		if s.trialView(Case{ID: b.draft.ID, Saved: b.saved}) == nil {
			return errors.New("the case was changed during the trial")
		}
		b.way, b.aside, s.state.Recording = wayThrough(b.draft), "", true
		return nil
	})
	if err == nil {
		s.attach(ctx, exit)
	}
	return err
}

func (s *session) lastTrial() *trial.Trial {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.trial
}

func (s *session) stepTrial(_ context.Context, body trialBody) error {
	if t := s.lastTrial(); t != nil {
		return t.Resume(body.Stepping)
	}
	return errNoTrial
}

func (s *session) stopTrial(context.Context, struct{}) error {
	t := s.lastTrial()
	if t == nil {
		return errNoTrial
	}
	t.Stop()
	return nil
}

// trialView leaves out a verdict that is not of the case as it now stands. Call it with the lock.
func (s *session) trialView(c Case) *trial.State {
	if s.trial == nil || s.trial.Outdated(s.folder.Suite) {
		return nil
	}
	state := s.trial.State()
	if state.Status == trial.Ended && (state.Case != c.ID || !c.Saved) {
		return nil
	}
	return &state
}

func (s *session) trialPicture(w http.ResponseWriter, r *http.Request) {
	var picture []byte
	n, _ := strconv.Atoi(r.PathValue("step")) // there is no step 0
	if t := s.lastTrial(); t != nil && strconv.FormatInt(t.State().ID, 10) == r.PathValue("trial") {
		picture = t.Picture(n)
	}
	if picture == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "image/jpeg")
	_, _ = w.Write(picture) // a page that has left needs no answer
}
