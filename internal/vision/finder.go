package vision

import (
	"bytes"
	"image"
)

// Finder searches frames. The zero value is ready; it is for one goroutine.
type Finder struct{ frame *image.RGBA }

// Look sets the frame that Find and Recheck search.
func (f *Finder) Look(frame *image.RGBA) { f.frame = frame }

// Find searches the frame for an exact copy of the template.
func (f *Finder) Find(q Query) Match { return f.Recheck(q, f.frame.Rect) }

// Recheck searches only box.
func (f *Finder) Recheck(q Query, box image.Rectangle) Match {
	t, size := q.Template.pixels, q.Template.Size()
	box = box.Intersect(f.frame.Rect)
	for y := box.Min.Y; y+size.Y <= box.Max.Y; y++ {
		for x := box.Min.X; x+size.X <= box.Max.X; x++ {
			row := 0
			for row < size.Y && bytes.HasPrefix(f.frame.Pix[f.frame.PixOffset(x, y+row):], t.Pix[row*t.Stride:][:4*size.X]) {
				row++
			}
			if row == size.Y {
				return Match{Found: true, Score: 1, Box: t.Rect.Add(image.Pt(x, y))}
			}
		}
	}
	return Match{Refusal: Absent, Detail: "nothing like it is on the screen"}
}
