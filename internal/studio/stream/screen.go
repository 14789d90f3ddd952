package stream

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"net/http"
	"sync"

	"github.com/coder/websocket"

	"midwatch/internal/device"
)

// tile is the side of the squares in which changes are found and sent.
const tile = 64

// A Screen shows pictures to any number of pages. Each page gets the latest
// picture whole, and then only what changed. The zero value is ready for use,
// from any goroutine.
//
// A message is the picture's width and height, then patches: x, y, width, height
// and the RGBA pixels. Numbers are 32 bits, low byte first. Pixels go as they are,
// because over loopback that is quicker than any codec in the standard library.
type Screen struct {
	mu      sync.Mutex
	picture image.RGBA
	viewers map[*viewer]struct{}
}

// A viewer is one page of a Screen.
type viewer struct {
	news bell
	owed map[image.Point]bool // the corners of the tiles that changed since its last message
}

// Watched tells whether any page is connected.
func (s *Screen) Watched() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.viewers) > 0
}

// Show makes frame, whose origin is 0,0, the latest picture. It keeps nothing
// of frame's memory, and never waits for a page.
func (s *Screen) Show(frame *image.RGBA) {
	s.mu.Lock()
	defer s.mu.Unlock()
	resized := frame.Rect != s.picture.Rect
	if resized {
		device.Resize(&s.picture, frame.Rect.Size())
	}
	for top := 0; top < frame.Rect.Dy(); top += tile {
		band := s.tiles(0, top, frame.Rect.Dx())
		if !resized && !differ(&s.picture, frame, band) {
			continue
		}
		for left := 0; left < frame.Rect.Dx(); left += tile {
			if resized || differ(&s.picture, frame, s.tiles(left, top, left+tile)) {
				for v := range s.viewers {
					v.owed[image.Pt(left, top)] = true
					v.news.ring()
				}
			}
		}
		draw.Draw(&s.picture, band, frame, band.Min, draw.Src)
	}
}

// ServeHTTP serves one page's WebSocket, until the page leaves or the request's context ends.
func (s *Screen) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	v := s.join()
	defer s.leave(v)
	var message []byte
	feed{kind: websocket.MessageBinary, news: v.news, next: func() []byte {
		if message = s.changes(message[:0], v); len(message) == 0 {
			return nil
		}
		return message
	}}.serve(w, r)
}

func (s *Screen) join() *viewer {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := &viewer{news: newBell(), owed: map[image.Point]bool{}}
	for top := 0; top < s.picture.Rect.Dy(); top += tile {
		for left := 0; left < s.picture.Rect.Dx(); left += tile {
			v.owed[image.Pt(left, top)] = true
		}
	}
	if s.viewers == nil {
		s.viewers = map[*viewer]struct{}{}
	}
	s.viewers[v] = struct{}{}
	return v
}

func (s *Screen) leave(v *viewer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.viewers, v)
}

// changes appends the message that v is owed, if any. Tiles side by side make one patch.
func (s *Screen) changes(message []byte, v *viewer) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(v.owed) == 0 {
		return message
	}
	size := s.picture.Rect.Size()
	message = appendPoint(message, size)
	for top := 0; top < size.Y; top += tile {
		for left := 0; left < size.X; left += tile {
			right := left
			for right < size.X && v.owed[image.Pt(right, top)] {
				right += tile
			}
			if right > left {
				message = appendPatch(message, &s.picture, s.tiles(left, top, right))
				left = right
			}
		}
	}
	clear(v.owed)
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
