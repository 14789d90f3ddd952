package runner

import (
	"context"
	"errors"
	"sync"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/verdict"
)

// noticeCover notes whether something is in front of the game, and reports it.
func (t *turn) noticeCover(ctx context.Context) bool {
	dev, ok := t.Rig.Device.(device.Coverable)
	if !ok {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, t.Suite.Limits.React)
	defer cancel()
	err := dev.InFront(ctx)
	if errors.Is(err, device.ErrCovered) {
		t.cover = verdict.Findingf(event.Disturbed, "The game could not go on: %v.", err)
	}
	return errors.Is(err, device.ErrCovered)
}

// watchCover dismisses what gets in front of the game during a wait on it.
func (s *steward) watchCover(wait context.Context) (bool, error) {
	if time.Since(event.Later(s.began, s.inFront)) < s.Suite.Limits.React/2 || s.NoRecovery {
		return false, nil
	}
	if s.inFront = time.Now(); !s.noticeCover(wait) {
		return false, nil
	}
	defer s.recovering(time.Now())
	s.trouble(s.owner.Case, s.cover, s.inFront)
	_, err := s.dismiss(s.step)
	if s.inFront = time.Now(); err == nil && !s.noticeCover(s.step) {
		s.recovered(s.step)
	}
	return true, err
}

// mark reads the logs ahead of an input. Meanwhile the device sees what is in
// front, which it would otherwise do inside the window.
func (t *turn) mark(ctx context.Context) (event.Mark, error) {
	if dev, ok := t.Rig.Device.(device.Coverable); ok {
		var looking sync.WaitGroup
		defer looking.Wait()
		looking.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, t.Suite.Limits.React)
			defer cancel()
			_ = dev.InFront(ctx) // Send looks again unless all was well
		})
	}
	return t.feed.Mark(ctx)
}
