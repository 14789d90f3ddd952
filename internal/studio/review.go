package studio

import (
	"context"
	"errors"
	"image"
	"net/http"
	"os"
	"sync"
	"time"

	"midwatch/internal/studio/draft"
	"midwatch/internal/studio/review"
)

// approve, reject, recrop
type reviewBody struct {
	Run string `json:"run"`
	Key string `json:"key"`
	Box Box    `json:"box"` // for recrop
}

// A bench holds the night under review. Studying pictures is slow, so it has a
// lock of its own, which is taken ahead of the session's.
type bench struct {
	mu    sync.Mutex
	night *review.Night
}

// atBench runs f on the review of that run, and then shows how it stands.
func (s *session) atBench(run string, f func(*review.Night) error) error {
	s.bench.mu.Lock()
	defer s.bench.mu.Unlock()
	night := s.bench.night
	if night == nil || night.State().Run != run {
		return errors.New("that run is no longer under review: press Review again")
	}
	err := f(night)
	state := night.State()
	s.change(func() { s.state.Review = &state })
	return err
}

func (s *session) openReview(ctx context.Context, _ struct{}) error {
	run, dir, err := s.LatestRun(ctx)
	if err != nil {
		return err
	}
	night, err := review.Open(run, dir, s.suite().Dir)
	if err != nil {
		return err
	}
	s.bench.mu.Lock()
	s.bench.night = night
	s.bench.mu.Unlock()
	return s.atBench(run.ID, func(*review.Night) error { return nil })
}

func (s *session) approve(ctx context.Context, body reviewBody) error {
	return s.atBench(body.Run, func(n *review.Night) error { return n.Accept(ctx, body.Key) })
}

func (s *session) reject(_ context.Context, body reviewBody) error {
	return s.atBench(body.Run, func(n *review.Night) error { return n.Reject(body.Key) })
}

func (s *session) recrop(ctx context.Context, body reviewBody) error {
	replace := func(name string, frame *image.RGBA) error {
		target, err := scene{frames: []*image.RGBA{frame}}.boxed(body.Box)
		if err != nil {
			return err
		}
		if target.Index != 0 { // it would change which control the target means
			return errors.New("that picture shows more than once: drag a box that holds more of what sets it apart")
		}
		target.Name = name
		return s.edit(ctx, func() error {
			err := s.folder.Recrop(target)
			s.state.Conflict = errors.Is(err, draft.ErrChanged)
			return err
		})
	}
	return s.atBench(body.Run, func(n *review.Night) error { return n.Recrop(body.Key, replace) })
}

func (s *session) reviewPicture(w http.ResponseWriter, r *http.Request) {
	var file *os.File
	err := s.atBench(r.PathValue("run"), func(n *review.Night) (err error) {
		file, err = n.Picture(s.suite(), r.PathValue("key"), review.Side(r.PathValue("side")))
		return err
	})
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer file.Close()
	http.ServeContent(w, r, "picture.png", time.Time{}, file)
}
