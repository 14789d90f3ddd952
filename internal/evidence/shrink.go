package evidence

import (
	"encoding/binary"
	"image"
)

// stillPixels makes a full reel 11.4 MB.
const stillPixels = 480 * 270

// shrink scales src down by a whole factor into dst, whose memory it reuses.
// Each pixel is the mean of four samples: a true filter would read the whole
// frame, which takes several milliseconds.
func shrink(dst, src *image.RGBA) {
	size, step := src.Rect.Size(), 1
	for (size.X/step)*(size.Y/step) > stillPixels {
		step++
	}
	size = size.Div(step)
	if dst.Pix == nil {
		dst.Pix = make([]byte, 4*stillPixels)
	}
	*dst = image.RGBA{Pix: dst.Pix[:4*size.X*size.Y], Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
	half := step / 2
	for y := range size.Y {
		top := y * step * src.Stride
		shrinkRow(dst.Pix[y*dst.Stride:][:dst.Stride], src.Pix[top:], src.Pix[top+half*src.Stride:], 4*step, 4*half)
	}
}

func shrinkRow(out, upper, lower []byte, stride, beside int) {
	le := binary.LittleEndian
	for o, i := 0, 0; o+4 <= len(out); o, i = o+4, i+stride {
		j := i + beside
		left := mean(le.Uint32(upper[i:i+4]), le.Uint32(lower[i:i+4]))
		right := mean(le.Uint32(upper[j:j+4]), le.Uint32(lower[j:j+4]))
		le.PutUint32(out[o:o+4], mean(left, right))
	}
}

// mean averages the four channels of two pixels at once.
func mean(a, b uint32) uint32 { return a&b + (a^b)&0xfefefefe>>1 }
