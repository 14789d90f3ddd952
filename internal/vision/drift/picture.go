package drift

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/draw"
)

// Mask draws the reference's areas at its picture's size: black is still, grey
// moves, and white is ignored.
func (r *Reference) Mask() *image.Gray {
	mask := image.NewGray(image.Rectangle{Max: r.size})
	shades := [...]uint8{moving: 128, ignored: 255}
	for y := range r.h * r.cell {
		for x := range r.w * r.cell {
			mask.Pix[y*mask.Stride+x] = shades[r.roles[y/r.cell*r.w+x/r.cell]]
		}
	}
	return mask
}

// Masked returns the reference that a picture and its mask stand for.
func Masked(picture *Look, mask *image.RGBA) (*Reference, error) {
	moves, ignores, err := readMask(mask, picture.size)
	if err != nil {
		return nil, err
	}
	return newReference(picture, moves, ignores), nil
}

// Ignoring returns the reference with the white areas of a mask added.
func (r *Reference) Ignoring(mask *image.RGBA) (*Reference, error) {
	_, white, err := readMask(mask, r.size)
	if err != nil {
		return nil, err
	}
	return newReference(r.Look, r.having(moving), r.where(func(i int) bool { return white[i] || r.roles[i] == ignored })), nil
}

func readMask(mask *image.RGBA, want image.Point) (moves, ignores set, err error) {
	if got := mask.Rect.Size(); got != want {
		return nil, nil, fmt.Errorf("it is %dx%d, and its picture %dx%d", got.X, got.Y, want.X, want.Y)
	}
	l := See(mask)
	return l.where(func(i int) bool { return l.tones[i][0] >= 64 }), l.where(func(i int) bool { return l.tones[i][0] >= 192 }), nil
}

// Mark returns a copy of the picture, dimmed but for the boxes, which are framed.
func Mark(picture *image.RGBA, boxes []image.Rectangle) *image.RGBA {
	out := image.NewRGBA(picture.Rect)
	for y := range out.Rect.Dy() {
		from, to := picture.Pix[y*picture.Stride:][:out.Stride], out.Pix[y*out.Stride:][:out.Stride]
		for i := 0; i+4 <= len(to); i += 4 {
			binary.LittleEndian.PutUint32(to[i:], binary.LittleEndian.Uint32(from[i:])>>1&0x7f7f7f|0xff<<24)
		}
	}
	line := max(min(out.Rect.Dx(), out.Rect.Dy())/300, 2)
	red := image.NewUniform(color.RGBA{R: 255, G: 40, B: 40, A: 255})
	// From the outside in, so that boxes which overlap get one frame.
	for i, paint := range []image.Image{image.White, red, picture} {
		for _, box := range boxes {
			area := box.Add(out.Rect.Min).Inset([]int{-4, -3, -1}[i] * line).Intersect(out.Rect.Inset([]int{0, 0, 2}[i] * line))
			draw.Draw(out, area, paint, area.Min, draw.Src)
		}
	}
	return out
}
