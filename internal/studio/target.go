package studio

import (
	"cmp"
	"context"
	"errors"
	"image"
	"strings"

	"midwatch/internal/studio/crop"
	"midwatch/internal/studio/draft"
)

// aim makes a target of the control at a point. It is slow.
func (t *take) aim(at image.Point) *draft.Target {
	target := &draft.Target{Frame: t.frame(), At: at}
	if widget, ok := crop.Widget(t.layout, t.viewport, at); ok {
		target.Widget = widget.Path
		t.label = cmp.Or(widget.Text, string(widget.Path[strings.LastIndex(string(widget.Path), "/")+1:]))
		// The two share an index and an offset, so the picture is kept only if it agrees.
		if c := crop.Try(t.frames, widget.Box, at); c.Unique && c.Stable && c.Index == widget.Index {
			t.crop = c
			return cut(target, c)
		}
		t.crop = crop.Crop{Box: widget.Box, Unique: true, Stable: true}
		target.Index = widget.Index
		return target
	}
	t.crop = crop.Around(t.frames, at)
	return cut(target, t.crop)
}

// cut gives a target a crop's picture, if there is one.
func cut(t *draft.Target, c crop.Crop) *draft.Target {
	if c.Picture != nil {
		t.Box, t.Cutout, t.Index, t.Offset = c.Box, c.Picture, c.Index, c.Offset
	}
	return t
}

// aimed returns a step's take and its target, if that was recorded here.
func (b *book) aimed(step int) (*take, *draft.Target, error) {
	if err := b.has(step); err != nil {
		return nil, nil, err
	}
	if target := b.draft.Steps[step].Target; target != nil && b.takes[step].frames != nil {
		return b.takes[step], target, nil
	}
	return nil, nil, errors.New("that step has no target that was recorded here: remove it and record it again")
}

func (s *session) renameTarget(b renameBody) error {
	_, target, err := s.book.aimed(b.Step)
	if err != nil {
		return err
	}
	if b.Name == "" {
		return errors.New("give the target a name")
	}
	target.Name, target.Named, s.book.saved = b.Name, true, false
	return nil
}

func (s *session) adjust(ctx context.Context, b adjustBody) error {
	return s.atDesk(ctx, func() error {
		s.mu.Lock()
		t, target, err := s.book.aimed(b.Step)
		s.mu.Unlock()
		if err != nil {
			return err
		}
		c, err := t.try(b.Box.rect(), target.At)
		if err != nil {
			return err
		}
		s.change(func() {
			s.book.serial++
			t.id, t.crop, s.book.saved = s.book.serial, c, false
			cut(target, c).Widget = "" // its index and offset were the widget's
		})
		return nil
	})
}

// try tests a box that the user dragged.
func (sc scene) try(box image.Rectangle, at image.Point) (crop.Crop, error) {
	if box = box.Intersect(sc.frame().Rect); box.Empty() {
		return crop.Crop{}, errors.New("drag a box inside the picture")
	}
	c := crop.Try(sc.frames, box, at)
	if c.Picture == nil {
		return c, errors.New(c.Advice)
	}
	return c, nil
}
