// Package offer proposes the log line that proves an input, and the patterns
// that name a game's RPCs and states. It has no clock and does no I/O.
package offer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/suite"
)

const (
	mostOffers = 6
	idleNote   = "The game has also written this line with no input just before, so the case might pass even if the input did nothing."
)

// An Offer is an anchor that an input could be judged by.
type Offer struct {
	Anchor suite.Anchor `json:"-"`
	Text   string       `json:"text"`           // the anchor in words
	Line   string       `json:"line"`           // that it was made from, with secrets masked
	Note   string       `json:"note,omitempty"` // a reason to think twice
}

func newOffer(a suite.Anchor, line event.Line, note string) Offer {
	return Offer{Anchor: a, Text: a.String(), Line: line.Shown, Note: note}
}

// Offers returns the anchors for the input or launch of a mark, best first.
// None matches a line of the idle game, a warning or an error. Later lines can
// add offers and withdraw them, so ask again as lines come.
func (l *Log) Offers(mark event.Mark) []Offer {
	l.mu.Lock()
	defer l.mu.Unlock()
	w := l.windowOf(mark)
	if w == nil || len(w.entries) == 0 {
		return nil
	}
	idle := l.idleKinds(w)
	// Late lines count as kin even in their own window: "slot1", "slot2" and "slot3" tell of a timer.
	unasked := l.idleKinds(nil)
	var offers []Offer
	for _, c := range rank(w, unasked) {
		for _, a := range anchors(c.Line, l.rules) {
			o := newOffer(a, c.Line, c.note)
			if !matchesAny(a, idle) && !slices.ContainsFunc(offers, func(other Offer) bool { return other.Text == o.Text }) {
				offers = append(offers, o)
			}
		}
		if len(offers) >= mostOffers {
			return offers[:mostOffers]
		}
	}
	return offers
}

// Pick makes an offer of a line that the user chose, as it was shown. Its error
// says why the line cannot prove an input.
func (l *Log) Pick(shown string) (Offer, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	line := l.rules.Classify(event.Line{Text: shown, Shown: shown})
	all := anchors(line, l.rules)
	switch {
	case line.Ignored:
		return Offer{}, errors.New("log.ignore hides this line from every expect; pick another line, or narrow that pattern")
	case line.Fatal:
		return Offer{}, errors.New("this line counts as a crash; pick another line")
	case len(all) == 0:
		return Offer{}, errors.New("this line has no words to know it by; pick another line")
	}
	var note string
	switch {
	case slices.ContainsFunc(l.known(), func(k *kind) bool { return k.repeats > 2 && all[0].Matches(k.sample) }):
		return Offer{}, errors.New("the game also writes this line when it is left alone, so the case would pass even if the input did nothing; pick another line")
	case matchesAny(all[0], l.idleKinds(nil)):
		note = idleNote
	case troubled(line):
		note = "This is a warning or an error. Expect it only if the game should complain here."
	}
	return newOffer(all[0], line, note), nil
}

// Common returns the anchors that both of two launches bear out, best first.
// Lines that recur count, since they too show that the game has started. Of
// equals the latest is best: a banner comes before anything has loaded.
func Common(rules gamelog.Rules, first, second []event.Line) []Offer {
	l := New(rules)
	for _, line := range first {
		l.Add(event.Line{Text: line.Text, Shown: line.Shown, Header: line.Header, Echo: line.Echo})
	}
	if len(l.windows) == 0 {
		return nil
	}
	again := make([]event.Line, len(second))
	for i, line := range second {
		again[i] = rules.Classify(line)
	}
	slices.Reverse(l.windows[0].entries)
	var offers []Offer
	for _, c := range rank(l.windows[0], nil) {
		all := anchors(c.Line, rules)
		if i := slices.IndexFunc(all, func(a suite.Anchor) bool { return slices.ContainsFunc(again, a.Matches) }); i >= 0 {
			if offers = append(offers, newOffer(all[i], c.Line, "")); len(offers) == mostOffers {
				break
			}
		}
	}
	return offers
}

// Shared returns a warning if one of the neighbouring steps' anchors, or a
// neighbouring case, takes the same lines as a. A case may be nil.
func Shared(a suite.Anchor, steps []suite.Anchor, cases ...*suite.Case) string {
	const risk = " too, so a late line of one could be taken for the other's. Choose another line if there is one."
	if slices.ContainsFunc(steps, a.Overlaps) {
		return "A neighbouring step expects " + a.String() + risk
	}
	for _, c := range cases {
		if c == nil {
			continue
		}
		for step := range suite.Walk(c.Steps) {
			if e, ok := step.Action.(suite.Expect); ok && a.Overlaps(e.Anchor) {
				return fmt.Sprintf("The neighbouring case %q expects %s%s", c.ID, e.Anchor, risk)
			}
		}
	}
	return ""
}

func (l *Log) idleKinds(w *window) []*kind {
	return slices.DeleteFunc(l.known(), func(k *kind) bool { return !k.idle(w) })
}

func matchesAny(a suite.Anchor, kinds []*kind) bool {
	return slices.ContainsFunc(kinds, func(k *kind) bool { return a.Matches(k.sample) })
}

// anchors returns the ways to describe a line, strictest first. Each matches it.
func anchors(line event.Line, rules gamelog.Rules) []suite.Anchor {
	var all []suite.Anchor
	public := func(name string) bool {
		return name != "" && strings.Contains(line.Shown, name) && !strings.Contains(name, mask)
	}
	switch {
	case public(line.RPC):
		var rest string
		if at := rules.RPC.FindStringIndex(line.Shown); at != nil {
			rest = line.Shown[at[1]:]
		}
		// The outcome stays in each, or a refusal would pass for a success.
		withs := []string{outcomeIn(line.Shown)}
		if rest, _ = clip(rest); part(rest) != "" && outcomeIn(rest) == withs[0] && `\b`+part(rest) != withs[0] {
			withs = []string{part(rest), withs[0]}
		}
		for _, with := range withs {
			all = append(all, suite.Anchor{Kind: event.RPCProof, Name: line.RPC, With: compile(with)})
		}
	case public(line.State):
		all = append(all, suite.Anchor{Kind: event.StateProof, Name: line.State})
	default:
		if re := compile(whole(line.Shown)); re != nil {
			all = append(all, suite.Anchor{Kind: event.LogProof, Pattern: re})
		}
	}
	return slices.DeleteFunc(all, func(a suite.Anchor) bool { return !a.Matches(line) })
}

// compile returns nil for no pattern, and for one of bytes that are not text.
func compile(pattern string) *regexp.Regexp {
	if re, err := regexp.Compile(pattern); err == nil && pattern != "" {
		return re
	}
	return nil
}
