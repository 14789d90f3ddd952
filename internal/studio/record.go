package studio

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"midwatch/internal/studio/draft"
)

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
		if wait, ok := restAhead(b.way.trail, step, t.rest); ok {
			b.way.extend(t.scene, wait)
		}
		b.way.extend(t.scene, step)
		if !s.state.Recording {
			return
		}
		if wait, ok := restAhead(b.draft.Steps, step, t.rest); ok {
			b.insert(len(b.takes), wait, &take{})
		}
		if n := len(b.takes); n > 0 && step.Verb == draft.Type && b.draft.Steps[n-1].Verb == draft.Type && b.takes[n-1].frames != nil {
			b.draft.Steps[n-1].Text += step.Text // a secret is known only when it is whole
			b.saved = false
			return
		}
		b.insert(len(b.takes), step, t)
	})
}

// The rests ahead of a key that are worth recording. Beyond the longest, the user was thinking.
const shortestRest, longestRest = 300 * time.Millisecond, 3 * time.Second

// restAhead returns the wait that a step needs after those before it. A tap waits for
// its target, but a key has none, and would be played into the transition that the user sat out.
func restAhead(before []draft.Step, step draft.Step, rest time.Duration) (draft.Step, bool) {
	if step.Verb != draft.Key || len(before) == 0 || rest < shortestRest {
		return draft.Step{}, false
	}
	last := before[len(before)-1].Verb
	return draft.Step{Verb: draft.Wait, For: min(rest, longestRest).Round(100 * time.Millisecond)}, last != draft.Expect && last != draft.Type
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
	b := &s.book
	if b.way = (way{}); b.aside != "" && len(b.takes) == 0 { // it had stopped for want of a route
		s.state.Recording, b.aside = true, ""
	}
	s.pause()
}

func (s *session) record(b recordBody) error {
	s.state.Recording, s.book.aside = b.On, ""
	return nil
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
