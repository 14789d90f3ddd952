package studio

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image"
	"slices"

	"midwatch/internal/device"
	"midwatch/internal/studio/crop"
	"midwatch/internal/studio/draft"
	"midwatch/internal/suite"
)

// longestTrail bounds a route, each of whose steps keeps a frame in memory.
const longestTrail = 60

const lostTrail = "no route can be written to where the game is now: restart it, and mark screens as you pass them"

// A way is how a run gets to where the game is now.
type way struct {
	screen string      // the last one known; empty for a launch
	look   *image.RGBA // as the trail began
	trail  []draft.Step
	lost   bool // the trail grew too long, or cannot be written
}

// wayThrough is the way to where a case ends.
func wayThrough(d *draft.Draft) way {
	w := way{screen: d.At}
	for _, step := range d.Steps {
		if step.Verb != draft.Expect && step.Verb != draft.Snapshot {
			w.trail = append(w.trail, step)
		}
	}
	if d.At == "" || len(w.trail) > longestTrail || slices.ContainsFunc(w.trail, func(step draft.Step) bool { return step.Written != "" }) {
		return way{screen: d.At, lost: true}
	}
	return w
}

func (w way) arrived() bool { return w.screen != "" && len(w.trail) == 0 && !w.lost }

// recognise shortens the way if the game is at a known screen. The one that the
// trail began at must also look as it did, since its sign may show behind a dialog.
func (w *way) recognise(sc scene) {
	if sc.screen != "" && (sc.screen != w.screen || alike(w.look, sc.frame())) {
		*w = way{screen: sc.screen}
	}
}

// alike reports whether nine rows in ten are the same in two frames.
func alike(a, b *image.RGBA) bool {
	if a == nil || a.Rect != b.Rect {
		return false
	}
	differing, width := 0, 4*a.Rect.Dx()
	for y := range a.Rect.Dy() {
		if !bytes.Equal(a.Pix[y*a.Stride:][:width], b.Pix[y*b.Stride:][:width]) {
			differing++
		}
	}
	return 10*differing <= a.Rect.Dy()
}

func (w *way) extend(before scene, step draft.Step) {
	n := len(w.trail)
	switch {
	case w.lost || n == longestTrail:
		*w = way{screen: w.screen, look: w.look, lost: true}
	case n == 0:
		w.look, w.trail = before.frame(), []draft.Step{step}
	case step.Verb == draft.Type && w.trail[n-1].Verb == draft.Type:
		w.trail[n-1].Text += step.Text
	default:
		w.trail = append(w.trail, step)
	}
}

// unfold restates the way without those of the screens that were never saved.
func (w *way) unfold(s *suite.Suite, screens ...*draft.Screen) {
	for _, screen := range slices.Backward(screens) {
		if screen.Name == w.screen && !holds(s, screen) {
			w.screen, w.look, w.trail = screen.From, nil, slices.Concat(screen.Steps, w.trail)
		}
	}
}

func holds(s *suite.Suite, screen *draft.Screen) bool {
	return slices.ContainsFunc(s.Screens, func(known *suite.Screen) bool { return known.Name == screen.Name })
}

// dropOutset takes back the screen that was added for a first step that has since been removed.
func (s *session) dropOutset() {
	b := &s.book
	if n := len(b.draft.Screens); n > 0 && b.draft.Screens[n-1] == b.outset && !holds(s.folder.Suite, b.outset) {
		b.way.unfold(s.folder.Suite, b.outset)
		b.draft.Screens, b.draft.At = b.draft.Screens[:n-1], ""
	}
}

// sign returns a target that shows the game to be at the way's end, or nil. The
// control that is used there first may be nil. It is slow.
func (w way) sign(sc scene, first *draft.Target) *draft.Target {
	if first != nil && first.Box.Empty() && first.Widget == "" {
		first = nil
	}
	if first != nil && len(w.trail) == 0 {
		return first
	}
	var passed []*image.RGBA
	if w.look != nil {
		passed = append(passed, w.look)
	}
	if n := len(w.trail); n > 1 && w.trail[n-1].Target != nil {
		passed = append(passed, w.trail[n-1].Target.Frame)
	}
	if c := crop.Landmark(sc.frames, passed...); c.Picture != nil {
		return cut(&draft.Target{Frame: sc.frame(), At: middle(c.Box)}, c)
	}
	return first
}

func middle(box image.Rectangle) image.Point { return box.Min.Add(box.Max).Div(2) }

// open says where a case with no step yet begins. If that cannot be said, it stops the recording.
func (s *session) open(sc scene, sign *draft.Target) {
	b := &s.book
	if !b.way.arrived() {
		if err := s.addScreen("", sc, sign); err != nil {
			s.state.Recording, b.aside = false, "Recording is off, as "+err.Error()+"."
			return
		}
		b.outset = b.draft.Screens[len(b.draft.Screens)-1]
	}
	b.draft.At = b.way.screen
}

// addScreen makes a screen of the way's end.
func (s *session) addScreen(name string, sc scene, sign *draft.Target) error {
	b := &s.book
	switch {
	case b.way.lost:
		return errors.New(lostTrail)
	case sign == nil:
		return errors.New("nothing was found to know this screen by: mark it with a box around something that only it shows")
	case name == "" && b.way.screen == "" && len(b.way.trail) == 0:
		name = "start"
	case name == "" && len(b.way.trail) > 0:
		if last := b.way.trail[len(b.way.trail)-1].Target; last != nil {
			name = "after-" + last.Name
		}
	}
	name = s.folder.ScreenName(b.draft, cmp.Or(name, "screen"))
	if sign.Name == "" {
		sign.Name = s.folder.TargetName(b.draft, name+"-sign")
	}
	b.draft.Screens = append(b.draft.Screens, &draft.Screen{Name: name, See: sign, From: b.way.screen, Steps: b.way.trail})
	b.way, b.saved = way{screen: name, look: sc.frame()}, false
	return nil
}

// boxed makes a target of a box that the user dragged, which a run must be able to rely on.
func (sc scene) boxed(box Box) (*draft.Target, error) {
	at := middle(box.rect())
	c, err := sc.try(box.rect(), at)
	if err != nil {
		return nil, err
	}
	if !c.Unique || !c.Stable {
		return nil, errors.New(cmp.Or(c.Advice, "that box is not found reliably: drag another"))
	}
	return cut(&draft.Target{Frame: sc.frame(), At: at}, c), nil
}

func (s *session) surveyed(ctx context.Context) (scene, error) {
	found := make(chan scene, 1)
	err := s.atRig(ctx, func(ctx context.Context) error {
		sc, err := s.survey(ctx)
		found <- sc
		return err
	})
	if err != nil {
		return scene{}, err
	}
	return <-found, nil
}

func (s *session) markScreen(ctx context.Context, b markBody) error {
	sc, err := s.surveyed(ctx)
	if err != nil {
		return err
	}
	return s.atDesk(ctx, func() (err error) {
		s.mu.Lock()
		way := s.book.way
		s.mu.Unlock()
		var sign *draft.Target
		switch {
		case way.arrived():
			err = errors.New("this is the screen " + way.screen + " already: play to another one first")
		case b.Box != nil:
			sign, err = sc.boxed(*b.Box)
		default:
			sign = way.sign(sc, nil)
		}
		if err == nil {
			s.change(func() { err = s.addScreen(b.Name, sc, sign) })
		}
		return err
	})
}

// markPopup also closes the popup, as a run would: by no step of the case or of a route.
func (s *session) markPopup(ctx context.Context, b markBody) error {
	if b.Box == nil {
		return errors.New("drag a box around the control that closes the popup")
	}
	sc, err := s.surveyed(ctx)
	if err != nil {
		return err
	}
	closer, err := sc.boxed(*b.Box)
	if err != nil {
		return err
	}
	err = s.atRig(ctx, func(ctx context.Context) error {
		_, err := s.give(ctx, device.Stroke{From: closer.At, To: closer.At})
		return err
	})
	if err != nil {
		return err
	}
	return s.edit(ctx, func() error {
		d := s.book.draft
		closer.Name, closer.Named = s.folder.TargetName(d, cmp.Or(b.Name, "popup")), b.Name != ""
		d.Popups, s.book.saved = append(d.Popups, &draft.Popup{See: closer}), false
		return nil
	})
}
