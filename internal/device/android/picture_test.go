package android

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"slices"
	"testing"
)

var warning = bytes.Repeat([]byte("[Warning] There are several displays.\n"), 3)

func TestRawPictures(t *testing.T) {
	size, red := image.Pt(266, 3), color.RGBA{255, 0, 0, 255} // the width's first byte is a line feed
	for format, pixel := range map[uint32][]byte{
		1: {255, 0, 0, 7}, 2: {255, 0, 0, 0}, 3: {255, 0, 0}, 4: {0, 0xf8}, 5: {0, 0, 255, 9}, 22: {0, 0x3c, 0, 0, 0, 0x80, 0, 0}, 43: {255, 3, 0, 0},
	} {
		for words := 3; words <= 4; words++ {
			data, _ := binary.Append(nil, binary.LittleEndian, []uint32{uint32(size.X), uint32(size.Y), format, 1}[:words])
			data = append(data, bytes.Repeat(pixel, size.X*size.Y)...)
			for _, sent := range [][]byte{data, slices.Concat(warning, data)} {
				var frame image.RGBA
				if err := decodeRaw(&frame, sent); err != nil || frame.Rect.Size() != size || frame.At(0, 0) != red || frame.At(265, 2) != red {
					t.Errorf("format %d with %d words: %v, %v, %v", format, words, err, frame.Rect, frame.At(265, 2))
				}
			}
			for _, cut := range []int{0, 11, 100, len(data) - 1} {
				var frame image.RGBA
				if err := decodeRaw(&frame, data[:cut]); err == nil || frame.Pix != nil {
					t.Errorf("format %d cut at %d: %v", format, cut, err)
				}
			}
		}
	}
}

func TestAPNGAfterAWarningIgnoresAlpha(t *testing.T) {
	picture, file := image.NewNRGBA(image.Rect(0, 0, 5, 2)), bytes.NewBuffer(slices.Clone(warning))
	picture.Set(4, 1, color.NRGBA{10, 20, 30, 40})
	var frame image.RGBA
	if err := png.Encode(file, picture); err != nil || decodePNG(&frame, file.Bytes()) != nil || frame.At(4, 1) != (color.RGBA{10, 20, 30, 255}) {
		t.Errorf("%v, %v", err, frame.At(4, 1))
	}
}

func TestUpright(t *testing.T) {
	panel, mark := image.NewRGBA(image.Rect(0, 0, 2, 4)), color.RGBA{9, 9, 9, 255}
	panel.Set(1, 0, mark) // at the top, on the right
	for rotation, want := range map[int]image.Point{1: {0, 0}, 3: {3, 1}} {
		var frame image.RGBA
		if upright(&frame, panel, rotation); frame.Rect.Size() != image.Pt(4, 2) || frame.At(want.X, want.Y) != mark {
			t.Errorf("rotation %d: %v", rotation, frame.Pix)
		}
	}
}
