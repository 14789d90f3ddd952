package studio

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/studio/crop"
	"midwatch/internal/studio/draft"
	"midwatch/internal/studio/offer"
	"midwatch/internal/suite"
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
	rest     time.Duration // since the input before it
	crop     crop.Crop
	label    string // what its control says, if that is known
	caption  string // what it seems to say, by its picture
	numbered string // its target's name, if that is only a number or the caption
	offers   []offer.Offer
	exit     *int // the status with which the game ended right after it, if it did

	accepted *offer.Offer // of an expect
	input    *take        // whose offer that was; nil for a line that was picked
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
	s.ear.SetRules(s.folder.Suite.LogOn(s.Platform.Name))
	s.pause()
}

func (s *session) newCase(struct{}) error {
	s.begin(&draft.Draft{})
	return nil
}

func (s *session) openCase(b caseBody) error {
	d, err := s.folder.Case(b.ID)
	if err != nil {
		return err
	}
	s.begin(d)
	for i, step := range s.folder.Suite.Cases[slices.IndexFunc(s.folder.Suite.Cases, func(c *suite.Case) bool { return c.ID == d.ID })].Steps {
		if e, ok := step.Action.(suite.Expect); ok && e.Widget == nil && e.Exit == nil && e.File == "" {
			s.book.takes[i].accepted = &offer.Offer{Anchor: e.Anchor}
		}
	}
	return nil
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
