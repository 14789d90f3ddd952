package player

import (
	"context"
	"errors"
	"hash/crc32"
	"image"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
	"midwatch/internal/vision"
)

const (
	// briskLook is one frame at 60 a second: looking oftener shows nothing new.
	briskLook = 17 * time.Millisecond
	// idleLook is the pace of a long wait, which costs a few percent of a core.
	idleLook = 200 * time.Millisecond
)

// sight is the latest frame and what has been worked out from it.
type sight struct {
	frame    image.RGBA
	at       time.Time // when it was asked for; zero before the first
	sum      uint32    // differs if any pixel does
	finder   vision.Finder
	measured bool
	coarse   vision.Tiles
}

func (s *sight) tiles() *vision.Tiles {
	if !s.measured {
		s.coarse.Measure(&s.frame)
		s.measured = true
	}
	return &s.coarse
}

// look captures a frame, which must come by the given time.
func (p *Player) look(ctx context.Context, by time.Time) error {
	ctx, cancel := context.WithDeadline(ctx, by)
	defer cancel()
	if err := p.park(ctx); err != nil {
		return err
	}
	s, asked := &p.sight, time.Now()
	if err := p.dev.Capture(ctx, &s.frame); err != nil {
		return err
	}
	s.at, s.sum, s.measured = asked, crc32.ChecksumIEEE(s.frame.Pix), false
	s.finder.Look(&s.frame)
	return nil
}

// watch looks until done says so or the time has come, and at least once. It
// reports whether done said so. The error is the context's cause, a lost
// device, or a finding if the last look brought no picture.
func (p *Player) watch(ctx context.Context, until time.Time, done func() (ok bool, again time.Duration)) (bool, error) {
	for start := time.Now(); ; {
		began := time.Now()
		// The last look is given time to finish, or every timeout would look
		// like a failed capture.
		err := p.look(ctx, event.Later(until, began.Add(p.limits.React)))
		if ctx.Err() != nil {
			return false, context.Cause(ctx)
		}
		if errors.Is(err, device.ErrLost) {
			return false, err
		}
		// What was slow to come is not about to be quick: the pace eases, and
		// looking never takes more than half of a core.
		pace := min(max(began.Sub(start)/10, briskLook), idleLook)
		if err == nil {
			ok, again := done()
			if ok {
				return true, nil
			}
			if pace = max(pace, 2*time.Since(began)); again > 0 {
				pace = again
			}
		}
		if !time.Now().Before(until) {
			if err != nil {
				return false, verdict.Findingf(event.CaptureFailed, "The screen could not be captured: %v. Check that the game is showing on the device.", err)
			}
			return false, nil
		}
		if err := Pause(ctx, event.Earlier(began.Add(pace), until)); err != nil {
			return false, err
		}
	}
}

// Glance takes one fresh picture, for [Player.Frame].
func (p *Player) Glance(ctx context.Context) error {
	_, err := p.watch(ctx, time.Now().Add(p.limits.React), func() (bool, time.Duration) { return true, 0 })
	return err
}

func (p *Player) query(t *suite.Target) vision.Query {
	return vision.Query{Template: t.Image, Screen: p.screen, Region: t.Region}
}

// search looks for a target in the latest frame.
func (p *Player) search(t *suite.Target) vision.Match { return p.sight.finder.Find(p.query(t)) }

// Shows reports whether the target is in the latest frame.
func (p *Player) Shows(t *suite.Target) bool { return t.Image != nil && p.search(t).Found }
