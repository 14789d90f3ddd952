package engine

import (
	"context"
	"fmt"
	"image"
	"os"
	"time"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
)

// A server is the in-game half of a bridge.
type server struct {
	*loop
	folder  wire.Folder
	picture image.RGBA
	began   time.Time // the latest frame
	untold  []int64   // how long frames took, in microseconds
}

// mostUntold is ten minutes of frames, and keeps a reply well within its size.
const mostUntold = 10 * 60 * defaultFPS

// step runs one frame, and times it.
func (s *server) step(events []wire.Event) {
	s.clock()
	s.loop.step(events)
}

// clock notes how long the frame before this one lasted.
func (s *server) clock() {
	now := time.Now()
	if !s.began.IsZero() {
		s.untold = append(s.untold[max(0, len(s.untold)+1-mostUntold):], now.Sub(s.began).Microseconds())
	}
	s.began = now
}

// serve runs the game behind a bridge. It looks for a request once a frame and,
// if eager, between frames too.
func serve(ctx context.Context, l *loop, folder wire.Folder, eager bool) error {
	if _, err := os.Stat(string(folder)); err != nil {
		return fmt.Errorf("%s names no folder; unset it to play in a window: %w", wire.EnvFolder, err)
	}
	s := server{loop: l, folder: folder}
	look := time.NewTimer(0)
	defer look.Stop()
	asked := time.Now()
	// No picture is asked of a game that has not had its first frame.
	for s.step(nil); !s.quit; {
		before, due := s.frames, false
		select {
		case <-ctx.Done():
			return nil
		case <-s.ticks:
			due = true
		case <-look.C:
		}
		req, ok, err := folder.Take()
		if ok {
			err = s.answer(req)
			asked = time.Now()
		}
		if err != nil {
			return fmt.Errorf("serving the bridge: %w", err)
		}
		if due && s.frames == before {
			s.step(nil)
		}
		if eager {
			look.Reset(wire.Pause(time.Since(asked)))
		}
	}
	return nil
}

func (s *server) answer(req wire.Request) error {
	reply := wire.Reply{ID: req.ID}
	var refusal error
	switch req.Op {
	case wire.Capture:
		size := s.game.Size()
		device.Resize(&s.picture, size)
		s.game.Draw(&s.picture)
		reply.Width, reply.Height = size.X, size.Y
		refusal = s.folder.WritePicture(&s.picture)
	case wire.Input:
		if refusal = s.check(req.Events); refusal == nil {
			s.step(req.Events)
		}
	default:
		reply = s.inspect(req)
	}
	if refusal != nil {
		reply.Error = refusal.Error()
	}
	reply.Frame = s.frames
	return s.folder.Answer(reply)
}

// check refuses events that no player could have made.
func (s *server) check(events []wire.Event) error {
	size := s.game.Size()
	for _, e := range events {
		if _, known := actionOf(e.Kind); !known {
			return fmt.Errorf("unknown event type %q", e.Kind)
		}
		if !image.Pt(e.X, e.Y).In(image.Rectangle{Max: size}) {
			return fmt.Errorf("%d,%d is outside the %dx%d picture", e.X, e.Y, size.X, size.Y)
		}
	}
	return nil
}
