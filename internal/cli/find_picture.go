package cli

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
)

func writeMarked(path string, frame *image.RGBA, result findJSON) error {
	mark := func(box [4]int, c color.Color) {
		r, width := image.Rect(0, 0, box[2], box[3]).Add(image.Pt(box[0], box[1])), max(2, frame.Rect.Dy()/300)
		if !r.Empty() {
			outline(frame, r, width+2, color.Black) // so that it shows on any colour
			outline(frame, r.Inset(-1), width, c)
		}
	}
	for _, twin := range result.Twins {
		mark(twin, color.RGBA{255, 220, 0, 255})
	}
	mark(result.Box, map[bool]color.RGBA{true: {0, 230, 60, 255}, false: {255, 40, 40, 255}}[result.Found])
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(file, frame); err != nil {
		return err
	}
	return file.Close()
}

// outline draws a border just outside r.
func outline(frame *image.RGBA, r image.Rectangle, width int, c color.Color) {
	o := r.Inset(-width)
	for _, side := range []image.Rectangle{
		image.Rect(o.Min.X, o.Min.Y, o.Max.X, r.Min.Y), image.Rect(o.Min.X, r.Max.Y, o.Max.X, o.Max.Y),
		image.Rect(o.Min.X, o.Min.Y, r.Min.X, o.Max.Y), image.Rect(r.Max.X, o.Min.Y, o.Max.X, o.Max.Y),
	} {
		draw.Draw(frame, side, image.NewUniform(c), image.Point{}, draw.Src)
	}
}
