// Package ocr finds a label on a game's screen. It picks out the lines of
// lettering itself, and has the program tesseract read them.
package ocr

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"image"
	"slices"
)

// These bound the work that one busy frame can cause.
const (
	maxLines       = 120
	maxSecondLooks = 24
)

// A Query asks for a label.
type Query struct {
	Text     string
	Language string          // as tesseract names it, such as "deu+eng"; "eng" if empty
	Area     image.Rectangle // in frame pixels, holding the label's centre; the whole frame if empty
	Part     bool            // it may be a part of a longer line, if no line is just the label
}

// A Match is the answer to a [Query].
type Match struct {
	Found  bool
	Box    image.Rectangle   // the first match in reading order, or the best near miss
	Twins  []image.Rectangle // the other equal matches, in reading order
	Score  float64           // 0 to 1: how much of the label was read
	Detail string            // a clause that says what was seen
	Dimmed []image.Rectangle // beside a match, the places where the label is dimmed
	Veiled bool              // refused because the label is there but dimmed
}

// A Reader finds labels, and remembers what it has read. Its zero value is
// ready, for one goroutine.
type Reader struct {
	spotter spotter
	memory  memory
	seed    maphash.Seed
	frame   fingerprint // of the frame that has these lines
	lines   []*line
}

type fingerprint struct {
	bounds image.Rectangle
	pixels uint64
}

// Check returns an error if text is not something that [Reader.Find] can look for.
func Check(text string) error {
	if newLabel(text).text == "" {
		return fmt.Errorf("the text %q has no letter or digit: use an image for a symbol", text)
	}
	return nil
}

// Find looks for a label. An error means that the frame could not be read.
func (r *Reader) Find(ctx context.Context, frame *image.RGBA, q Query) (Match, error) {
	if err := cmp.Or(ctx.Err(), Check(q.Text)); err != nil {
		return Match{}, err
	}
	if err := r.look(ctx, frame); err != nil {
		return Match{}, err
	}
	if q.Area.Empty() {
		q.Area = frame.Rect
	}
	r.memory.language = cmp.Or(q.Language, defaultLanguage)
	r.memory.age()
	want := newLabel(q.Text)
	lines := r.candidates(want, q.Area)
	// A line that is just the label wins, so the lines of its length go first,
	// and the longer ones are read only if none of those has it.
	letters := float64(len(want.long))
	short := slices.DeleteFunc(slices.Clone(lines), func(l *line) bool { return l.aspect() > 1.3*letters+1 })
	// If memory has it already, scenery that moved need not be read.
	known := r.memory.sightAll(short, want, q.Area)
	if i := slices.IndexFunc(known, sighting.exact); i >= 0 && !veiled(frame, known[i], r.lines) {
		short = slices.DeleteFunc(short, func(l *line) bool {
			_, read := r.memory.recall(view{l, styles()[0]})
			return !read && !l.box.Overlaps(known[i].box) && !l.resembles(known[i].line)
		})
	}
	seen, err := r.read(ctx, short, want, q.Area)
	if err == nil && !slices.ContainsFunc(seen, sighting.exact) {
		seen, err = r.read(ctx, lines, want, q.Area)
	}
	if err != nil {
		return Match{}, err
	}
	return choose(seen, q.Part, func(s sighting) bool { return veiled(frame, s, r.lines) }), nil
}

// look finds the frame's lines, unless it is the last frame again.
func (r *Reader) look(ctx context.Context, frame *image.RGBA) (err error) {
	if r.seed == (maphash.Seed{}) {
		r.seed = maphash.MakeSeed()
	}
	now := fingerprint{frame.Rect, maphash.Bytes(r.seed, frame.Pix)}
	if now == r.frame {
		return nil
	}
	r.frame = fingerprint{}
	if r.lines, err = r.spotter.spot(ctx, frame); err == nil {
		r.frame = now
	}
	return err
}

// candidates returns the clearest lines that have room for the label.
func (r *Reader) candidates(want label, area image.Rectangle) []*line {
	var lines []*line
	letters := float64(len(want.long))
	for _, l := range r.lines {
		if len(lines) < maxLines && l.box.Overlaps(area) && l.aspect() >= 0.3*letters && l.aspect() < 150 &&
			max(float64(l.glyphs), l.aspect()) >= 0.45*letters {
			if l.strip == nil {
				l.strip = r.spotter.lift(l, r.seed)
			}
			lines = append(lines, l)
		}
	}
	return lines
}

// read reads lines in the first style, and the doubtful ones in the others.
func (r *Reader) read(ctx context.Context, lines []*line, want label, area image.Rectangle) ([]sighting, error) {
	var views []view
	for _, l := range lines {
		views = append(views, view{l, styles()[0]})
	}
	if err := r.memory.learn(ctx, views); err != nil {
		return nil, err
	}
	seen := r.memory.sightAll(lines, want, area)
	slices.SortStableFunc(seen, better)
	views = nil
	for _, s := range seen[:min(len(seen), maxSecondLooks)] {
		if !s.settled {
			for _, style := range styles()[1:] {
				views = append(views, view{s.line, style})
			}
		}
	}
	if views == nil {
		return seen, nil
	}
	err := r.memory.learn(ctx, views)
	return r.memory.sightAll(lines, want, area), err
}
