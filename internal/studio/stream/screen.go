// Package stream sends a game's live screen and live log to studio's page. The page
// sets the pace, and what happens meanwhile is folded into the next message: a slow or
// hidden page is never far behind. The other ends are screen.js and log.js in package web.
package stream

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"net/http"
	"strconv"
	"sync"
	"time"

	"midwatch/internal/device"
)

const (
	// tile is the side of the squares in which changes are found and sent.
	tile = 64
	// hold is how long a request waits for a change. It takes one of a browser's six connections.
	hold = time.Second
	// patience is how long a page may take to read one message.
	patience = 30 * time.Second
)

// A Screen shows pictures to any number of pages. The zero value is ready for
// use, from any goroutine.
//
// A page asks for what changed after the version that it has, with GET ?since=N, at first 0.
// The answer is 204 if nothing changes for a while. Otherwise it is the version, the
// picture's width and height, and patches: x, y, width, height and the RGBA pixels.
// Numbers are 32 bits, low byte first.
//
// Over loopback, plain pixels are quicker than any codec in the standard library.
// They do not go by WebSocket, which with Chromium takes six times the CPU.
type Screen struct {
	mu       sync.Mutex
	picture  image.RGBA
	version  uint32
	versions map[image.Point]uint32 // in which each tile, named by its corner, last changed
	changed  chan struct{}          // closed by the next version; nil until a page waits
	asked    time.Time
	spare    sync.Pool // of *[]byte
}

// Watched tells whether a page has asked lately. A hidden page does not ask.
func (s *Screen) Watched() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Since(s.asked) < 3*hold
}

// Show makes frame, whose origin is 0,0, the latest picture. It keeps nothing
// of frame's memory, and never waits for a page.
func (s *Screen) Show(frame *image.RGBA) {
	s.mu.Lock()
	defer s.mu.Unlock()
	resized, next := frame.Rect != s.picture.Rect, s.version+1
	if resized {
		device.Resize(&s.picture, frame.Rect.Size())
		s.versions = map[image.Point]uint32{}
	}
	for top := 0; top < frame.Rect.Dy(); top += tile {
		band := s.tiles(0, top, frame.Rect.Dx())
		if !resized && !differ(&s.picture, frame, band) {
			continue
		}
		for left := 0; left < frame.Rect.Dx(); left += tile {
			if resized || differ(&s.picture, frame, s.tiles(left, top, left+tile)) {
				s.versions[image.Pt(left, top)] = next
			}
		}
		draw.Draw(&s.picture, band, frame, band.Min, draw.Src)
		s.version = next
	}
	if s.version == next && s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// ServeHTTP answers one request for changes.
func (s *Screen) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	since, _ := strconv.ParseUint(r.URL.Query().Get("since"), 10, 32) // without a number, the whole picture
	w.Header().Set("Cache-Control", "no-store")
	if changed := s.ask(uint32(since)); changed != nil {
		select {
		case <-changed:
		case <-time.After(hold):
			w.WriteHeader(http.StatusNoContent)
			return
		case <-r.Context().Done():
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
	}
	message, ok := s.spare.Get().(*[]byte)
	if !ok {
		message = new([]byte)
	}
	defer s.spare.Put(message)
	*message = s.changes((*message)[:0], uint32(since))
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.Itoa(len(*message)))
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(patience)) // any real connection takes one
	_, _ = w.Write(*message)                                                     // a page that has left needs no answer
}

// ask notes that a page is watching. If that has the latest version, it returns what to wait for.
func (s *Screen) ask(since uint32) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = time.Now()
	if since < s.version {
		return nil
	}
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return s.changed
}

// changes appends the message for a page that has an earlier version. Tiles side by side make one patch.
func (s *Screen) changes(message []byte, since uint32) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	size := s.picture.Rect.Size()
	message = appendPoint(binary.LittleEndian.AppendUint32(message, s.version), size)
	for top := 0; top < size.Y; top += tile {
		for left := 0; left < size.X; left += tile {
			right := left
			for s.versions[image.Pt(right, top)] > since {
				right += tile
			}
			if right > left {
				message = appendPatch(message, &s.picture, s.tiles(left, top, right))
				left = right
			}
		}
	}
	return message
}

// tiles is the part of the picture that a row of tiles covers.
func (s *Screen) tiles(left, top, right int) image.Rectangle {
	return image.Rect(left, top, right, top+tile).Intersect(s.picture.Rect)
}

func appendPatch(message []byte, picture *image.RGBA, area image.Rectangle) []byte {
	message = appendPoint(appendPoint(message, area.Min), area.Size())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		message = append(message, row(picture, area, y)...)
	}
	return message
}

func appendPoint(message []byte, p image.Point) []byte {
	le := binary.LittleEndian
	return le.AppendUint32(le.AppendUint32(message, uint32(p.X)), uint32(p.Y))
}

func differ(a, b *image.RGBA, area image.Rectangle) bool {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if !bytes.Equal(row(a, area, y), row(b, area, y)) {
			return true
		}
	}
	return false
}

func row(picture *image.RGBA, area image.Rectangle, y int) []byte {
	return picture.Pix[picture.PixOffset(area.Min.X, y):][:4*area.Dx()]
}
