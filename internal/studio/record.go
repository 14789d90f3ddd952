package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/studio/crop"
	"midwatch/internal/studio/draft"
	"midwatch/internal/studio/offer"
)

// A book holds the case being written.
type book struct {
	draft   *draft.Draft
	takes   []*take // one for each of the draft's steps
	saved   bool
	notes   []string // of the last save
	aside   string   // why recording was paused
	pending int      // inputs that are not steps yet
	serial  int      // of the last take
	turn    int      // whose offers were last brought up to date
	picked  map[event.Proof][]string
	way     way
	outset  *draft.Screen // the one that was added for the case to begin at, if any
}

// A take is what the studio knows of a step beyond what is saved. Only an
// input that was played here has a scene.
type take struct {
	scene
	id       int // names its pictures; it changes when they do
	mark     event.Mark
	crop     crop.Crop
	label    string // what its control says, if that is known
	caption  string // what it seems to say, by its picture
	numbered string // its target's name, if that is only a number or the caption
	offers   []offer.Offer

	accepted *offer.Offer // of an expect
	input    *take        // whose offer that was; nil for a line that was picked
}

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

// note makes a step of an input that was played. It runs at the desk.
func (s *session) note(t *take, step draft.Step) {
	s.mu.Lock()
	b := &s.book
	opening := s.state.Recording && len(b.takes) == 0
	if opening {
		s.dropOutset()
	}
	b.way.recognise(t.scene)
	way := b.way
	s.mu.Unlock()
	var sign *draft.Target
	if opening && !way.arrived() {
		sign = way.sign(t.scene, step.Target)
	}
	s.change(func() {
		b.pending--
		if step.Target != nil {
			hint := fmt.Sprintf("%s-%d", step.Verb, b.serial+1)
			if step.Target.Name = s.folder.TargetName(b.draft, cmp.Or(t.label, t.caption, hint)); t.label == "" {
				t.numbered = step.Target.Name
			}
		}
		if opening {
			s.open(t.scene, sign)
		}
		b.way.extend(t.scene, step)
		if !s.state.Recording {
			return
		}
		if n := len(b.takes); n > 0 && step.Verb == draft.Type && b.draft.Steps[n-1].Verb == draft.Type && b.takes[n-1].frames != nil {
			b.draft.Steps[n-1].Text += step.Text // a secret is known only when it is whole
			b.saved = false
			return
		}
		b.insert(len(b.takes), step, t)
	})
}

func (b *book) insert(i int, step draft.Step, t *take) {
	b.serial++
	t.id, b.saved = b.serial, false
	b.draft.Steps, b.takes = slices.Insert(b.draft.Steps, i, step), slices.Insert(b.takes, i, t)
}

func (b *book) has(step int) error {
	if step < 0 || step >= len(b.takes) {
		return errors.New("the case has no such step: reload the page")
	}
	return nil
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

// begin puts another case in the book.
func (s *session) begin(d *draft.Draft) {
	b := &s.book
	if b.draft != nil {
		b.way.unfold(s.folder.Suite, b.draft.Screens...)
	}
	b.draft, b.takes, b.notes, b.aside, b.outset = d, nil, nil, "", nil
	b.picked, b.saved = map[event.Proof][]string{}, true
	for range d.Steps {
		b.takes = append(b.takes, &take{})
	}
	s.state.Recording, s.state.Conflict = true, false
	s.ear.SetRules(s.folder.Suite.Log)
	s.pause()
}

// pause stops recording into a case that has steps, when the game is not where they end.
func (s *session) pause() {
	if len(s.book.takes) > 0 {
		s.state.Recording = false
		s.book.aside = "Recording is off, as the game is not where this case ends. To add steps, press Run, or play to there and turn it on."
	}
}

// launched notes that the game stands at its start.
func (s *session) launched() {
	s.book.way = way{}
	s.pause()
}

func (s *session) record(b recordBody) error {
	s.state.Recording, s.book.aside = b.On, ""
	return nil
}

func (s *session) newCase(struct{}) error {
	s.begin(&draft.Draft{})
	return nil
}

func (s *session) openCase(b caseBody) error {
	d, err := s.folder.Case(b.ID)
	if err == nil {
		s.begin(d)
	}
	return err
}

func (s *session) nameCase(b caseBody) error {
	d := s.book.draft
	id, title := cmp.Or(b.ID, d.ID), cmp.Or(b.Title, d.Title)
	s.book.saved = s.book.saved && id == d.ID && title == d.Title
	d.ID, d.Title = id, title
	return nil
}

func (s *session) removeStep(body stepBody) error {
	b, i := &s.book, body.Step
	if err := b.has(i); err != nil {
		return err
	}
	// An input's expects go with it: after another input they would mean something else.
	end := i + 1
	for b.takes[i].frames != nil && end < len(b.takes) && b.draft.Steps[end].Verb == draft.Expect {
		end++
	}
	b.draft.Steps, b.takes, b.saved = slices.Delete(b.draft.Steps, i, end), slices.Delete(b.takes, i, end), false
	return nil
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

func (s *session) snapshot(body markBody) error {
	b := &s.book
	if len(b.takes) == 0 {
		return errors.New("record an input first: a snapshot keeps the screen that it leads to")
	}
	name := cmp.Or(body.Name, s.folder.TargetName(b.draft, fmt.Sprintf("%s-step-%d", cmp.Or(b.draft.ID, b.draft.Title, b.draft.At), len(b.takes)+1)))
	b.insert(len(b.takes), draft.Step{Verb: draft.Snapshot, Text: name}, &take{})
	return nil
}

// save writes the case. The lock is held.
func (s *session) save() error {
	b := &s.book
	notes, err := s.folder.Save(b.draft)
	if s.state.Conflict = errors.Is(err, draft.ErrChanged); err == nil {
		b.notes, b.saved, s.state.Error = notes, true, ""
	}
	return err
}

// follow gives each step its take again, after the draft's steps have changed from old.
func (b *book) follow(old []draft.Step) {
	takes := b.takes
	b.takes = nil
	for _, step := range b.draft.Steps {
		t := &take{}
		if i := slices.Index(old, step); i >= 0 {
			t, old[i] = takes[i], draft.Step{}
		}
		b.takes = append(b.takes, t)
	}
}

func (s *session) reload(struct{}) error {
	steps := slices.Clone(s.book.draft.Steps)
	err := s.folder.Reload(s.book.draft)
	if err == nil {
		s.book.follow(steps)
		s.state.Conflict = false
		s.applyRules()
	}
	return err
}
