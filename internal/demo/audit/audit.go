// Package audit holds a run's verdicts against the journal of the game that it
// played.
package audit

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"midwatch/internal/demo/fault"
	"midwatch/internal/event"
	"midwatch/internal/record"
	"midwatch/internal/suite"
)

// A Cycle is what the journal says of one cycle's results.
type Cycle struct {
	N     int
	Fault fault.Fault // of no kind if none struck
	Twice bool        // a call was made again before its slow reply came

	Lost      []event.Result // all that did not pass
	FalsePass []event.Result // the game did not do in time what they expect
	FalseFail []event.Result // no fault of the game's is behind them
}

// Run audits the run that a journal was kept of, as recorded in a data folder.
// Its plan must have one fault at most in a cycle.
func Run(ctx context.Context, s *suite.Suite, data string, journal fault.Journal) (Night, error) {
	first, err := journal.Read(1)
	if err != nil || len(first) == 0 {
		return nil, cmp.Or(err, errors.New("the game never started, so it kept no journal"))
	}
	store, err := record.Open(ctx, data)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	run, err := store.Load(ctx, first[0].Name)
	if err != nil {
		return nil, err
	}
	var night Night
	for _, c := range run.Cycles {
		entries, err := journal.Read(c.N)
		if err != nil {
			return nil, err
		}
		night = append(night, compare(s.Cases, c, entries))
	}
	return night, nil
}

func compare(cases []*suite.Case, played event.Cycle, entries []fault.Entry) Cycle {
	c := Cycle{N: played.N}
	struck := slices.IndexFunc(entries, func(e fault.Entry) bool { return e.Deed == fault.Struck && e.Kind != fault.Warning })
	if struck >= 0 {
		c.Fault = fault.Fault{Kind: entries[struck].Kind, At: entries[struck].Name}
		c.Twice = c.Fault.Kind == fault.SlowReply && calledTwice(entries[struck:])
	}
	read, reached := 0, false // the entries that earlier passes account for; whether the fault's case has come
	for _, r := range played.Results {
		anchors := anchorsOf(cases, r.Case)
		victim := !reached && slices.ContainsFunc(anchors, func(a suite.Anchor) bool { return a.Kind == event.RPCProof && a.Name == c.Fault.At })
		spoilt := victim && c.Fault.Kind.Spoils()
		reached = reached || victim
		if r.Verdict() == event.Pass {
			n, ok := account(anchors, entries[read:])
			if read += n; !ok || spoilt {
				c.FalsePass = append(c.FalsePass, r)
			}
			continue
		}
		c.Lost = append(c.Lost, r)
		ailing := reached && c.Fault.Kind.Lasts() && entries[max(read-1, 0)].Launch <= entries[struck].Launch
		if r.Verdict() == event.Fail && !spoilt && !ailing {
			c.FalseFail = append(c.FalseFail, r)
		}
	}
	return c
}

// anchorsOf returns what a case expects whichever way it goes.
func anchorsOf(cases []*suite.Case, id string) (anchors []suite.Anchor) {
	for _, c := range cases {
		if c.ID != id {
			continue
		}
		for _, step := range suite.Unroll(c.Steps) {
			if e, ok := step.Action.(suite.Expect); ok {
				anchors = append(anchors, e.Anchor)
			}
		}
	}
	return anchors
}

// account finds each anchor a line of its own, and returns how many entries
// that took. With no anchors, nothing bears a PASS out.
func account(anchors []suite.Anchor, entries []fault.Entry) (n int, ok bool) {
	for i, e := range entries {
		line := event.Line{Text: e.Text}
		switch e.Deed {
		case fault.Replied:
			line.RPC = e.Name
		case fault.Entered:
			line.State = e.Name
		default:
			continue
		}
		if a := slices.IndexFunc(anchors, func(a suite.Anchor) bool { return a.Matches(line) }); a >= 0 {
			if anchors = slices.Delete(anchors, a, a+1); len(anchors) == 0 {
				return i + 1, true
			}
		}
	}
	return 0, false
}

// calledTwice takes the entries from a fault on.
func calledTwice(entries []fault.Entry) bool {
	calls := 0
	for _, e := range entries[1:] {
		if e.Deed != fault.Called || e.Name != entries[0].Name {
			break
		}
		calls++
	}
	return calls > 1
}
