package android

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"math"

	"midwatch/internal/device"
)

// largestSide is beyond any screen, and bounds what a garbled header can ask for.
const largestSide = 8192

// withoutWarnings drops the lines of text that some phones put ahead of a picture.
func withoutWarnings(data []byte) []byte {
	for {
		line, rest, whole := bytes.Cut(data[:min(len(data), 1024)], []byte("\n"))
		// A header may start with a line feed, and has a NUL within four bytes.
		if !whole || len(line) < 8 || bytes.ContainsFunc(line, func(r rune) bool { return r < '\t' || r > '~' }) {
			return data
		}
		data = data[min(len(data), 1024)-len(rest):]
	}
}

func decodePNG(frame *image.RGBA, data []byte) error {
	data = withoutWarnings(data)
	if config, err := png.DecodeConfig(bytes.NewReader(data)); err == nil && max(config.Width, config.Height) > largestSide {
		return fmt.Errorf("the phone sent a picture of %dx%d", config.Width, config.Height)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("the phone sent no whole picture: %w", err)
	}
	device.Resize(frame, picture.Bounds().Size())
	if straight, ok := picture.(*image.NRGBA); ok {
		opaque(frame.Pix, straight.Pix)
	} else {
		draw.Draw(frame, frame.Rect, picture, image.Point{}, draw.Src)
		opaque(frame.Pix, frame.Pix)
	}
	return nil
}

// A pixelFormat is one of Android's.
type pixelFormat struct {
	bytes int
	rgb   func(p []byte) (r, g, b uint8) // nil if the bytes are in that order, with a fourth
}

var pixelFormats = map[uint32]pixelFormat{
	1: {bytes: 4},
	2: {bytes: 4},
	3: {3, func(p []byte) (r, g, b uint8) { return p[0], p[1], p[2] }},
	4: {2, func(p []byte) (r, g, b uint8) {
		v := int(binary.LittleEndian.Uint16(p))
		return uint8(v >> 11 * 255 / 31), uint8(v >> 5 & 63 * 255 / 63), uint8(v & 31 * 255 / 31)
	}},
	5:  {4, func(p []byte) (r, g, b uint8) { return p[2], p[1], p[0] }},
	22: {8, func(p []byte) (r, g, b uint8) { return halfFloat(p), halfFloat(p[2:]), halfFloat(p[4:]) }},
	43: {4, func(p []byte) (r, g, b uint8) {
		v := binary.LittleEndian.Uint32(p)
		return uint8(v >> 2), uint8(v >> 12), uint8(v >> 22)
	}},
}

// halfFloat maps a 16-bit float from 0 to 1 onto a byte.
func halfFloat(p []byte) uint8 {
	v := uint32(binary.LittleEndian.Uint16(p))
	if v >= 0x8000 {
		return 0
	}
	return uint8(min(math.Float32frombits(v<<13+(127-15)<<23), 1)*255 + 0.5)
}

func word(header []byte, i int) uint32  { return binary.LittleEndian.Uint32(header[4*i:]) }
func rawSize(header []byte) image.Point { return image.Pt(int(word(header, 0)), int(word(header, 1))) }

// decodeRaw reads screencap's own format: a header of three words or, in later
// versions, four, and then rows without padding.
func decodeRaw(frame *image.RGBA, data []byte) error {
	if data = withoutWarnings(data); len(data) < 12 {
		return errors.New("the phone sent no picture, as it does for a window that is marked secure")
	}
	size := rawSize(data)
	format, known := pixelFormats[word(data, 2)]
	if !known || min(size.X, size.Y) <= 0 || max(size.X, size.Y) > largestSide {
		return fmt.Errorf("the phone sent a picture of %dx%d in format %d, which cannot be read", size.X, size.Y, word(data, 2))
	}
	header := len(data) - size.X*size.Y*format.bytes
	if header != 12 && header != 16 {
		return fmt.Errorf("the phone sent %d bytes for a picture of %dx%d, which is not all of it", len(data), size.X, size.Y)
	}
	device.Resize(frame, size)
	if data = data[header:]; format.rgb == nil {
		opaque(frame.Pix, data)
		return nil
	}
	for out := frame.Pix; len(out) > 0; out, data = out[4:], data[format.bytes:] {
		out[0], out[1], out[2] = format.rgb(data)
		out[3] = 0xff
	}
	return nil
}

// alphas marks those of two pixels.
const alphas = 0xff000000_ff000000

// opaque copies pixels without their alpha, which a screen does not have.
func opaque(out, in []byte) {
	order := binary.LittleEndian
	for ; len(out) >= 32 && len(in) >= 32; out, in = out[32:], in[32:] {
		order.PutUint64(out, order.Uint64(in)|alphas)
		order.PutUint64(out[8:], order.Uint64(in[8:])|alphas)
		order.PutUint64(out[16:], order.Uint64(in[16:])|alphas)
		order.PutUint64(out[24:], order.Uint64(in[24:])|alphas)
	}
	for ; len(out) >= 4; out, in = out[4:], in[4:] {
		order.PutUint32(out, order.Uint32(in)|alphas>>32)
	}
}

// upright turns a picture of the panel into one of the screen as it is held.
func upright(frame, panel *image.RGBA, rotation int) {
	size := panel.Rect.Size()
	device.Resize(frame, image.Pt(size.Y, size.X))
	for y := range size.X {
		for x := range size.Y {
			from := panel.PixOffset(size.X-1-y, x)
			if rotation == 3 {
				from = panel.PixOffset(y, size.Y-1-x)
			}
			copy(frame.Pix[frame.PixOffset(x, y):][:4], panel.Pix[from:])
		}
	}
}

// crosswise reports whether one size is wide and the other tall.
func crosswise(a, b image.Point) bool { return (a.X-a.Y)*(b.X-b.Y) < 0 }

// blank reports whether a picture is all black, as a closed panel is.
func blank(frame *image.RGBA) bool {
	return len(frame.Pix) < 4 || bytes.Equal(frame.Pix[:len(frame.Pix)-4], frame.Pix[4:]) && max(frame.Pix[0], frame.Pix[1], frame.Pix[2]) == 0
}
