package studio

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"
	"unicode"

	"midwatch/internal/device"
	"midwatch/internal/pause"
	"midwatch/internal/studio/draft"
)

// Bounds on one input, which holds up the game for its length.
const (
	longestPress = 30 * time.Second
	mostNotches  = 50
	longestText  = 1000
)

// headStart is how long cropping leaves the processor to the showing of an input's result.
const headStart = 100 * time.Millisecond

// span rounds a gesture's length to a figure that a person would write.
func span(ms int) time.Duration {
	return (time.Duration(min(max(ms, 100), int(longestPress.Milliseconds()))) * time.Millisecond).Round(100 * time.Millisecond)
}

func (s *session) tap(ctx context.Context, b pressBody) error {
	return s.play(ctx, device.Stroke{From: b.point(), To: b.point(), Brisk: true}, draft.Step{Verb: draft.Tap}, b.point())
}

func (s *session) hold(ctx context.Context, b pressBody) error {
	in := device.Stroke{From: b.point(), To: b.point(), For: span(b.Ms)}
	return s.play(ctx, in, draft.Step{Verb: draft.Hold, For: in.For}, in.From)
}

func (s *session) swipe(ctx context.Context, b swipeBody) error {
	in := device.Stroke{From: b.From.point(), To: b.To.point(), For: span(b.Ms)}
	if in.From == in.To {
		return errors.New("a swipe must end elsewhere than it begins")
	}
	return s.play(ctx, in, draft.Step{Verb: draft.Swipe, By: in.To.Sub(in.From), For: in.For}, in.From, in.To)
}

func (s *session) scroll(ctx context.Context, b scrollBody) error {
	by := b.By.point()
	if by == (image.Point{}) || !by.In(image.Rect(-mostNotches, -mostNotches, mostNotches+1, mostNotches+1)) {
		return fmt.Errorf("scroll by 1 to %d notches at a time", mostNotches)
	}
	return s.play(ctx, device.Scroll{At: b.point(), By: by}, draft.Step{Verb: draft.Scroll, By: by}, b.point())
}

func (s *session) key(ctx context.Context, b keyBody) error {
	var in device.Keystroke
	name := strings.ToLower(b.Key)
	for part := range strings.SplitSeq(name, "+") {
		key := device.Key(part)
		if !slices.Contains(device.Keys(), key) || slices.Contains(in.Keys, key) {
			return fmt.Errorf("the key %.40q cannot be pressed: keys are named like back, enter, f5 or a, and joined like ctrl+q", b.Key)
		}
		in.Keys = append(in.Keys, key)
	}
	return s.play(ctx, in, draft.Step{Verb: draft.Key, Text: name})
}

func (s *session) typeText(ctx context.Context, b typeBody) error {
	if b.Text == "" || len(b.Text) > longestText || strings.ContainsFunc(b.Text, unicode.IsControl) {
		return fmt.Errorf("type one line of 1 to %d bytes, and press enter or tab as a key", longestText)
	}
	return s.play(ctx, device.Text(b.Text), draft.Step{Verb: draft.Type, Text: b.Text})
}

// play gives an input at once, and leaves it to the desk to make a step of it.
// The first of its points, if it has any, is where the step's target is.
func (s *session) play(ctx context.Context, in device.Input, step draft.Step, points ...image.Point) error {
	return s.atRig(ctx, func(ctx context.Context) error {
		before, err := s.survey(ctx)
		if err != nil {
			return err
		}
		for _, at := range points {
			if !at.In(before.frame().Rect) {
				return fmt.Errorf("%v is outside the game's picture: click inside it", at)
			}
		}
		t := &take{scene: before, rest: time.Since(s.game.given)}
		if t.mark, err = s.give(ctx, in); err != nil {
			return err
		}
		s.change(func() { s.book.pending++ })
		shown := time.Now().Add(headStart)
		s.later(func() {
			_ = pause.Until(ctx, shown) // when the studio is closing, it only ends sooner
			if len(points) > 0 {
				step.Target = t.aim(points[0])
				if t.label == "" {
					t.caption = t.crop.Caption(t.frame())
				}
			}
			s.note(t, step)
		})
		return nil
	})
}
