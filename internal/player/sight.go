package player

import (
	"context"
	"hash/maphash"
	"image"
	"time"
	"unsafe"

	"midwatch/internal/verdict"
	"midwatch/internal/vision"
	"midwatch/internal/vision/ocr"
)

// sight is the latest frame and what has been worked out from it.
type sight struct {
	frame    image.RGBA
	at       time.Time     // when it was asked for; zero before the first
	before   time.Time     // and the one before
	due      time.Time     // by when the look was to end
	took     time.Duration // to capture it
	seed     maphash.Seed
	sum      uint64    // differs if any pixel does
	changed  time.Time // when a frame last differed from the one before
	streak   int       // how many in a row did
	unshown  int       // inputs that have been answered in the log since then
	failed   error     // why the latest look brought no picture
	scout    vision.Scout
	reader   ocr.Reader
	unread   error  // why text could not be read in the current look
	studied  uint64 // the sum of the pixels that scout and coarse know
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
	defer p.book(verdict.Capture, asked)
	s.due = by
	size := s.frame.Rect
	err := p.dev.Capture(ctx, &s.frame)
	s.failed = err
	// As a string, the pixels are hashed four times as fast as by any checksum.
	sum := maphash.Comparable(s.seed, unsafe.String(unsafe.SliceData(s.frame.Pix), len(s.frame.Pix)))
	if sum != s.studied || s.frame.Rect != size {
		s.studied, s.measured = sum, false
		s.scout.Look(&s.frame)
	}
	if err != nil { // what came of the picture has been kept
		if s.frame.Rect != size {
			s.at = time.Time{}
		}
		return err
	}
	s.took = time.Since(asked)
	s.note(sum, asked)
	s.before, s.at = s.at, asked
	p.film(asked, &s.frame)
	p.observe()
	return nil
}

// Peek takes a picture if one comes as quickly as usual, and reports whether it did.
func (p *Player) Peek(ctx context.Context) bool {
	return p.look(ctx, time.Now().Add(briefPing+2*p.sight.took)) == nil
}

// Size is that of the latest frame.
func (p *Player) Size() image.Point { return p.sight.frame.Rect.Size() }

// LookedSince reports whether the latest frame is newer than the given time.
func (p *Player) LookedSince(t time.Time) bool { return !p.sight.at.Before(t) }
