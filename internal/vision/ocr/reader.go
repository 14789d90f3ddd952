// Package ocr finds a label on a game's screen, through the program tesseract.
package ocr

import (
	"cmp"
	"context"
	"image"
	"image/draw"
	"strings"
)

// A Query asks for a label.
type Query struct {
	Text     string
	Language string          // as tesseract names it, such as "deu+eng"; "eng" if empty
	Area     image.Rectangle // in frame pixels; the whole frame if empty
}

// A Match is the answer to a [Query].
type Match struct {
	Found  bool
	Box    image.Rectangle   // the label, the first of Twins, or the best near miss
	Twins  []image.Rectangle // all equal matches in reading order, if there are several
	Score  float64           // 0 to 1: how much of the label was read at Box
	Detail string            // why not, for a person
	Veiled bool              // refused because the label is there but dimmed
}

// A Reader finds labels. Its zero value is ready, for one goroutine.
type Reader struct{}

// Find looks for a label. An error means that the frame could not be read.
func (r *Reader) Find(ctx context.Context, frame *image.RGBA, q Query) (Match, error) {
	grey := image.NewGray(frame.Rect)
	draw.Draw(grey, grey.Rect, frame, frame.Rect.Min, draw.Src)
	words, err := recognise(ctx, grey, cmp.Or(q.Language, defaultLanguage))
	for _, w := range words {
		if strings.EqualFold(w.text, q.Text) && (q.Area.Empty() || w.box.In(q.Area)) {
			return Match{Found: true, Box: w.box, Score: 1}, nil
		}
	}
	return Match{Detail: "not read"}, err
}
