package gamelog

import (
	"context"
	"errors"
	"io"

	"midwatch/internal/event"
)

// A Replay reads a saved log as a run would have read it while it was written.
type Replay struct {
	Rules Rules
	Mask  func(string) string
	Line  func(number int, line event.Line) // numbers count from 1, blank lines too
	Gap   func(why string)
}

// Read passes on each line of the named log, and holds one at a time.
func (p Replay) Read(ctx context.Context, name string, r io.Reader) error {
	classifier := newClassifier(p.Rules)
	s := &stream{name: name, gap: p.Gap, ends: &lineEnds{}}
	s.emit = func(line event.Line) {
		line.Shown = p.Mask(line.Text)
		classifier.classify(&line)
		p.Line(s.ended+1, line)
	}
	for block := make([]byte, 64<<10); ctx.Err() == nil; {
		n, err := r.Read(block)
		s.write(block[:n], 0)
		if errors.Is(err, io.EOF) {
			s.finish()
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}
