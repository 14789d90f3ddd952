package android

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

// largestPicture is in bytes: 8K in the widest format.
const largestPicture = 8 * 7680 * 4320

// A wire takes a picture as it arrives. One that starts with the expected header
// goes straight into the frame's pixels, and any other into the buffer.
type wire struct {
	*bytes.Buffer
	header []byte // nil if none is expected
	pixels []byte
	filled int
}

func (w *wire) direct() bool { return w.header != nil && bytes.Equal(w.Bytes(), w.header) }

func (w *wire) ReadFrom(r io.Reader) (total int64, err error) {
	if missing := len(w.header) - w.Len(); missing > 0 {
		if total, err = w.Buffer.ReadFrom(io.LimitReader(r, int64(missing))); err != nil {
			return total, err
		}
	}
	for w.direct() && w.filled < len(w.pixels) {
		n, err := r.Read(w.pixels[w.filled:])
		arrived := w.pixels[w.filled&^3 : (w.filled+n)&^3]
		if !isOpaque(arrived) { // while it is in the cache
			opaque(arrived, arrived)
		}
		if w.filled, total = w.filled+n, total+int64(n); errors.Is(err, io.EOF) {
			return total, nil
		} else if err != nil {
			return total, err
		}
	}
	if w.Len() > largestPicture {
		return total, errors.New("the phone sends a picture without end")
	}
	n, err := w.Buffer.ReadFrom(r)
	return total + n, err
}

// isOpaque reports whether pixels need no mending, which is quicker to read than to write.
func isOpaque(pixels []byte) bool {
	order, all := binary.LittleEndian, uint64(alphas)
	for ; len(pixels) >= 32; pixels = pixels[32:] {
		p := pixels[:32]
		all &= order.Uint64(p) & order.Uint64(p[8:]) & order.Uint64(p[16:]) & order.Uint64(p[24:])
	}
	opaque(pixels, pixels)
	return all == alphas
}
