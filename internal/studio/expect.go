package studio

import (
	"errors"
	"regexp"
	"slices"

	"midwatch/internal/event"
	"midwatch/internal/studio/draft"
	"midwatch/internal/studio/offer"
	"midwatch/internal/suite"
)

const mostOffers = 5

// unproven reports whether a step is an input played here that no expect follows.
func (b *book) unproven(i int) bool {
	return b.takes[i].frames != nil && (i+1 == len(b.takes) || b.draft.Steps[i+1].Verb != draft.Expect)
}

// reoffer brings the offers of some takes up to date with the log.
func (s *session) reoffer(takes ...*take) {
	for _, t := range takes {
		if t.frames != nil {
			t.offers = s.ear.Offers(t.mark)
		}
	}
}

// freshen reoffers for the latest input and one other in turn, so that its cost does not grow with the case.
func (s *session) freshen() {
	b := &s.book
	inputs := slices.DeleteFunc(slices.Clone(b.takes), func(t *take) bool { return t.frames == nil })
	if earlier := len(inputs) - 1; earlier > 0 {
		b.turn = (b.turn + 1) % earlier
		inputs = []*take{inputs[b.turn], inputs[earlier]}
	}
	s.reoffer(inputs...)
}

func (s *session) accept(body acceptBody) error {
	b := &s.book
	if err := b.has(body.Step); err != nil {
		return err
	}
	if body.Key == exitKey && b.owesExit(body.Step) {
		b.insert(b.expectsEnd(body.Step), draft.Step{Verb: draft.Expect, Anchor: draft.Anchor{Exit: b.takes[body.Step].exit}}, &take{})
		return nil
	}
	s.reoffer(b.takes[body.Step])
	offers := b.takes[body.Step].offers
	i := slices.IndexFunc(offers, func(o offer.Offer) bool { return o.Text == body.Key })
	if !b.unproven(body.Step) || i < 0 {
		return errors.New("that line is no longer offered: choose another, or pick one from the log")
	}
	s.christen(body.Step, offers[i].Anchor)
	b.expect(body.Step, offers[i]).input = b.takes[body.Step]
	return nil
}

// christen names a step's target for what it does, unless it has a better name.
func (s *session) christen(step int, a suite.Anchor) {
	b := &s.book
	target := b.draft.Steps[step].Target
	if target == nil || target.Named || target.Name != b.takes[step].numbered {
		return
	}
	// What a control says is a better name than some words of a pattern.
	if gist := anchorOf(a).Gist(); gist != "" && (a.Pattern == nil || b.takes[step].caption == "") {
		target.Name = s.folder.TargetName(b.draft, gist)
	}
}

// expect adds an expect to those that follow an input.
func (b *book) expect(input int, o offer.Offer) *take {
	i := b.expectsEnd(input)
	b.insert(i, draft.Step{Verb: draft.Expect, Anchor: anchorOf(o.Anchor)}, &take{accepted: &o})
	return b.takes[i]
}

// withdrawn reports whether an offer that was accepted would no longer be made.
func (t *take) withdrawn() bool {
	return t.input != nil && !slices.ContainsFunc(t.input.offers, func(o offer.Offer) bool { return o.Line == t.accepted.Line })
}

func anchorOf(a suite.Anchor) draft.Anchor {
	written := draft.Anchor{Kind: a.Kind, Value: a.Name}
	if a.Pattern != nil {
		written.Value = a.Pattern.String()
	}
	if a.With != nil {
		written.With = a.With.String()
	}
	return written
}

func (s *session) pick(body pickBody) error {
	switch body.As {
	case "rpc":
		return s.learn(event.RPCProof, &s.book.draft.RPC, body.Line)
	case "state":
		return s.learn(event.StateProof, &s.book.draft.State, body.Line)
	case "expect":
		return s.expectLine(body.Line, body.Mark)
	}
	return errors.New("pick a line as an expect, an rpc or a state")
}

// expectLine has the case expect a line ahead of the first input that came after it, or else last.
func (s *session) expectLine(line string, mark event.Mark) error {
	b := &s.book
	next := slices.IndexFunc(b.takes, func(t *take) bool { return mark != 0 && t.mark > mark })
	if next < 0 {
		next = len(b.takes)
	}
	if next == 0 {
		return errors.New("that line follows no input of this case: record one, and pick a line that comes after it")
	}
	o, err := s.ear.Pick(line)
	if err == nil {
		b.expect(next-1, o)
	}
	return err
}

// learn widens one of the log's patterns to take in a line.
func (s *session) learn(kind event.Proof, pattern *string, line string) error {
	picked := append(slices.Clone(s.book.picked[kind]), line)
	proposed, err := offer.Pattern(picked, s.ear.others(picked))
	if err != nil {
		return err
	}
	s.book.picked[kind], *pattern, s.book.saved = picked, proposed.String(), false
	s.applyRules()
	return nil
}

// applyRules has offers made by the suite's patterns, or by those that the draft will put in their place.
func (s *session) applyRules() {
	rules, d := s.folder.Suite.Log, s.book.draft
	if d.RPC != "" {
		rules.RPC = regexp.MustCompile(d.RPC)
	}
	if d.State != "" {
		rules.State = regexp.MustCompile(d.State)
	}
	s.ear.SetRules(rules)
	s.reoffer(s.book.takes...)
}

// doubts returns what speaks against an anchor at a step: of its own, and of its neighbours.
func (s *session) doubts(step int, o offer.Offer) []string {
	var near []suite.Anchor
	takes := s.book.takes
	for i := max(0, step-2); i < min(len(takes), step+4); i++ {
		if i != step && takes[i].accepted != nil {
			near = append(near, takes[i].accepted.Anchor)
		}
	}
	// A new case goes last.
	cases := s.folder.Suite.Cases
	before, after := len(cases)-1, len(cases)
	if i := slices.IndexFunc(cases, func(c *suite.Case) bool { return c.ID == s.book.draft.ID }); i >= 0 {
		before, after = i-1, i+1
	}
	beside := slices.Concat(cases[max(0, before):before+1], cases[after:min(len(cases), after+1)])
	return slices.DeleteFunc([]string{o.Note, offer.Shared(o.Anchor, near, beside...)}, func(note string) bool { return note == "" })
}
