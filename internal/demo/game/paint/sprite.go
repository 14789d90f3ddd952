package paint

import (
	"encoding/binary"
	"image"
)

// A Sprite is a picture cut into runs, so that drawing it skips what is clear,
// copies what is solid and blends only the rest.
type Sprite struct {
	picture *image.RGBA
	runs    []run
}

type run struct {
	y, from, to int
	solid       bool
}

// NewSprite keeps picture, which must not change afterwards.
func NewSprite(picture *image.RGBA) *Sprite {
	s := &Sprite{picture: picture}
	r := picture.Rect
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := picture.Pix[picture.PixOffset(r.Min.X, y):]
		for x := 0; x < r.Dx(); {
			from, blank, solid := x, row[4*x+3] == 0, row[4*x+3] == 0xff
			for x < r.Dx() && (row[4*x+3] == 0) == blank && (row[4*x+3] == 0xff) == solid {
				x++
			}
			if !blank {
				s.runs = append(s.runs, run{y, r.Min.X + from, r.Min.X + x, solid})
			}
		}
	}
	return s
}

// Solid reports whether the sprite wholly hides what lies under its pixel x, y.
func (s *Sprite) Solid(x, y int) bool { return s.picture.RGBAAt(x, y).A == 0xff }

// Draw lays the sprite on frame, with its pixel 0, 0 at the given place.
func (s *Sprite) Draw(frame *image.RGBA, at image.Point) {
	shown := frame.Rect.Sub(at)
	for _, r := range s.runs {
		from, to := max(r.from, shown.Min.X), min(r.to, shown.Max.X)
		if from >= to || r.y < shown.Min.Y || r.y >= shown.Max.Y {
			continue
		}
		src := s.picture.Pix[s.picture.PixOffset(from, r.y):][:4*(to-from)]
		dst := frame.Pix[frame.PixOffset(from+at.X, r.y+at.Y):][:len(src)]
		if r.solid {
			copy(dst, src)
			continue
		}
		for ; len(src) >= 4 && len(dst) >= 4; src, dst = src[4:], dst[4:] {
			binary.LittleEndian.PutUint32(dst, over(binary.LittleEndian.Uint32(src), binary.LittleEndian.Uint32(dst)))
		}
	}
}

// Veil darkens an opaque frame to three eighths, with a hint of night blue.
func Veil(frame *image.RGBA) {
	const tint = 0xff140604
	for y := frame.Rect.Min.Y; y < frame.Rect.Max.Y; y++ {
		row := frame.Pix[frame.PixOffset(frame.Rect.Min.X, y):][:4*frame.Rect.Dx()]
		for ; len(row) >= 8; row = row[8:] { // two pixels at a time halves the cost
			quarter := binary.LittleEndian.Uint64(row) >> 2 & 0x003f3f3f_003f3f3f
			binary.LittleEndian.PutUint64(row, quarter+quarter>>1&0x001f1f1f_001f1f1f+(tint<<32|tint))
		}
		if len(row) > 0 {
			quarter := binary.LittleEndian.Uint32(row) >> 2 & 0x003f3f3f
			binary.LittleEndian.PutUint32(row, quarter+quarter>>1&0x001f1f1f+tint)
		}
	}
}
