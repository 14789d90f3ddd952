//go:build linux || windows

package desktop

import (
	"encoding/binary"
	"image"
	"image/draw"

	"midwatch/internal/device"
)

// fill makes frame the picture of an area of the screen. The pixels, in BGRX,
// are those of the part that is shown, and the rest is black.
func fill(frame *image.RGBA, area, shown image.Rectangle, pixels []byte) {
	device.Resize(frame, area.Size())
	if shown != area {
		draw.Draw(frame, frame.Rect, image.Black, image.Point{}, draw.Src)
	}
	at, stride := shown.Min.Sub(area.Min), 4*shown.Dx()
	for y := range shown.Dy() {
		toRGBA(frame.Pix[frame.PixOffset(at.X, at.Y+y):], pixels[y*stride:][:stride])
	}
}

// toRGBA converts a row of BGRX pixels, two to a word.
func toRGBA(dst, src []byte) {
	swap := func(v uint64) uint64 {
		const low, green, alpha = 0x000000ff_000000ff, 0x0000ff00_0000ff00, 0xff000000_ff000000
		return v>>16&low | v&green | (v&low)<<16 | alpha
	}
	le := binary.LittleEndian
	i := 0
	for ; i+32 <= len(src); i += 32 {
		d, s := (*[32]byte)(dst[i:i+32]), (*[32]byte)(src[i:i+32]) // one bounds check for eight pixels
		le.PutUint64(d[0:], swap(le.Uint64(s[0:])))
		le.PutUint64(d[8:], swap(le.Uint64(s[8:])))
		le.PutUint64(d[16:], swap(le.Uint64(s[16:])))
		le.PutUint64(d[24:], swap(le.Uint64(s[24:])))
	}
	for ; i < len(src); i += 4 {
		le.PutUint32(dst[i:], uint32(swap(uint64(le.Uint32(src[i:])))))
	}
}
