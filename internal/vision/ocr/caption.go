package ocr

import (
	"context"
	"image"
	"slices"
)

// Caption returns the English line of text in a box, or "" if no two styles
// read one alike. It is fit to name a control by, and not to judge by.
func (r *Reader) Caption(ctx context.Context, frame *image.RGBA, box image.Rectangle) (string, error) {
	const mostLines = 2
	if err := r.look(ctx, frame); err != nil {
		return "", err
	}
	r.memory.language = defaultLanguage
	r.memory.age()
	lines := slices.DeleteFunc(slices.Clone(r.lines), func(l *line) bool { return !l.box.In(box.Inset(-2)) || l.aspect() < 1.2 })
	var views []view
	for _, l := range lines[:min(len(lines), mostLines)] {
		if l.strip == nil {
			l.strip = r.spotter.lift(l, r.seed)
		}
		for _, s := range styles() {
			views = append(views, view{l, s})
		}
	}
	if err := r.memory.learn(ctx, views); err != nil {
		return "", err
	}
	best, most, support := "", 1.2, map[string]float64{} // more than one reading can give
	for _, v := range views {
		words, _ := r.memory.recall(v)
		text, confidence := quote(words), 1.0
		for _, w := range words {
			confidence = min(confidence, w.confidence)
		}
		if folded := fold(text); len(folded) > 1 {
			if support[folded] += confidence; support[folded] > most {
				best, most = text, support[folded]
			}
		}
	}
	return best, nil
}
