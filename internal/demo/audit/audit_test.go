package audit

import (
	"regexp"
	"strings"
	"testing"

	"midwatch/internal/demo/fault"
	"midwatch/internal/event"
	"midwatch/internal/suite"
)

// journal reads words: A is a reply, >A a call, kind@A a fault, and | a relaunch.
func journal(words string) []fault.Entry {
	entries := []fault.Entry{{Launch: 1, Deed: fault.Launched}}
	for word := range strings.FieldsSeq(words) {
		e := fault.Entry{Launch: entries[len(entries)-1].Launch, Deed: fault.Replied, Name: word, Text: "ok"}
		if kind, at, ok := strings.Cut(word, "@"); ok {
			e.Deed, e.Kind, e.Name = fault.Struck, fault.Kind(kind), at
		} else if name, ok := strings.CutPrefix(word, ">"); ok {
			e.Deed, e.Name = fault.Called, name
		} else if word == "|" {
			e.Deed, e.Launch = fault.Launched, e.Launch+1
		}
		entries = append(entries, e)
	}
	return entries
}

func TestWrongVerdictsAreCaught(t *testing.T) {
	var cases []*suite.Case
	for _, name := range []string{"A", "B", "C"} {
		anchor := suite.Anchor{Kind: event.RPCProof, Name: name, With: regexp.MustCompile("ok")}
		cases = append(cases, &suite.Case{ID: name, Steps: []suite.Step{{Action: suite.Expect{Anchor: anchor}}}})
	}
	reasons := map[rune]event.Reason{'P': event.AnchorMatched, 'F': event.AnchorMissing, 'B': event.NoRoute}
	for _, tc := range []struct {
		journal, verdicts    string
		falsePass, falseFail int
		twice                bool
	}{
		{journal: "A B C", verdicts: "PPP"},
		{journal: "A >B C", verdicts: "PPP", falsePass: 1},
		{journal: "B A C", verdicts: "PPP", falsePass: 1},
		{journal: "A B C", verdicts: "PFB", falseFail: 1},
		{journal: "A late_reply@B B C", verdicts: "PPP", falsePass: 1},
		{journal: "A crash@B | C", verdicts: "PFP"},
		{journal: "A crash@B | C", verdicts: "FFF", falseFail: 2},
		{journal: "A dropped_tap@B C", verdicts: "PFP", falseFail: 1},
		{journal: "busy@A", verdicts: "FFF"},
		{journal: "busy@A | B C", verdicts: "FPF", falseFail: 1},
		{journal: "slow_reply@A >A A B C", verdicts: "PPP"},
		{journal: "slow_reply@A >A >A A A B C", verdicts: "PPP", twice: true},
	} {
		var played event.Cycle
		for i, v := range tc.verdicts {
			played.Results = append(played.Results, event.Result{Case: cases[i].ID, Reason: reasons[v]})
		}
		c := compare(cases, played, journal(tc.journal))
		if len(c.FalsePass) != tc.falsePass || len(c.FalseFail) != tc.falseFail || c.Twice != tc.twice || len(c.Lost) != 3-strings.Count(tc.verdicts, "P") {
			t.Errorf("%+v: got %s", tc, c)
		}
	}
}

func TestFigures(t *testing.T) {
	crash, lost := fault.Fault{Kind: fault.Crash}, make([]event.Result, 3)
	got := Night{{Fault: crash, Lost: lost}, {Lost: lost[:2]}, {Lost: lost[:1]}, {Fault: crash}, {}}.Figures()
	if want := (Figures{Faults: 2, Cost: 3, Worst: 3, Costly: 1, Spilt: 1, Unprovoked: 3}); got != want {
		t.Errorf("got %#v", got)
	}
}
