package evidence

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"os"
	"path"
	"slices"
	"sync"
	"time"
)

const (
	filmLength = 10 * time.Second
	frameGap   = 500 * time.Millisecond
	glanceGap  = 100 * time.Millisecond // so that a film ends close to its fault
)

// A reel holds small copies of the latest frames that differ.
type reel struct {
	mu     sync.Mutex
	kept   [filmLength/frameGap + 1]still // newest first; one more shows how the ten seconds began
	glance still                          // the newest frame, if it came too soon to be kept
	looked time.Time
}

// A still is a frame and the time at which it was first seen, which is zero if it is unused.
type still struct {
	at    time.Time
	image image.RGBA
}

// See offers a frame to the film of the last ten seconds. It does not hold on
// to the frame.
func (l *Locker) See(at time.Time, frame *image.RGBA) {
	r := &l.reel
	if !r.mu.TryLock() { // a capture does not wait for a film to be written
		return
	}
	defer r.mu.Unlock()
	if at.Sub(r.looked).Abs() < glanceGap || frame.Rect.Empty() {
		return
	}
	r.looked, r.glance.at = at, at
	shrink(&r.glance.image, frame)
	switch newest := &r.kept[0]; {
	case newest.image.Rect == r.glance.image.Rect && bytes.Equal(newest.image.Pix, r.glance.image.Pix):
		r.glance.at = time.Time{}
	case at.Sub(newest.at).Abs() >= frameGap:
		oldest := r.kept[len(r.kept)-1]
		copy(r.kept[1:], r.kept[:])
		r.kept[0], r.glance = r.glance, still{image: oldest.image}
	}
}

// upTo returns the stills of the film that ends now, newest first.
func (r *reel) upTo(now time.Time) []still {
	var film []still
	for _, s := range append([]still{r.glance}, r.kept[:]...) {
		if s.at.IsZero() {
			continue
		}
		if film = append(film, s); now.Sub(s.at) >= filmLength {
			break
		}
	}
	return film
}

// Film writes the frames of the last ten seconds and the log so far, and returns
// the frames' paths under the run's folder, oldest first. Short of room, it
// keeps the latest.
func (l *Locker) Film(cycle int, label string) []string {
	now := time.Now()
	l.log.flush(Trouble)
	l.reel.mu.Lock()
	defer l.reel.mu.Unlock()
	film, folder := l.reel.upTo(now), l.nextName(cycle, label)
	var names []string
	var file bytes.Buffer
	for i, s := range film {
		left := len(film) - i
		name := path.Join(folder, fmt.Sprintf("%02d-%.1fs-before.jpg", left, max(now.Sub(s.at), 0).Seconds()))
		file.Reset()
		err := jpeg.Encode(&file, &s.image, nil)
		if err == nil {
			err = l.store(name, file.Bytes(), filmShare)
		}
		if err != nil {
			l.losses.add(filmFrames, left, err)
			_ = os.Remove(l.file(folder)) // only if it is empty
			break
		}
		names = append(names, name)
	}
	slices.Reverse(names)
	return names
}
