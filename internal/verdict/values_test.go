package verdict

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/formula"
	"midwatch/internal/suite"
)

// valued expects a line, with a check unless that is empty.
func valued(pattern, check string) suite.Step {
	e := suite.Expect{Anchor: suite.Anchor{Kind: event.LogProof, Pattern: regexp.MustCompile(pattern)}}
	if c, err := formula.Parse(check); err == nil {
		e.Check = &suite.Check{Check: c}
	}
	return suite.Step{Action: e}
}

// hear plays a turn of one input, which brings the lines.
func (t *table) hear(owner Owner, steps []suite.Step, lines ...string) Finding {
	t.Begin(owner, suite.Limits{Within: within}, t.next(), t.now)
	t.tap(steps...)
	for _, line := range lines {
		t.say(line)
	}
	return t.End(t.judge())
}

func TestOnlyTheRightPricePasses(t *testing.T) {
	steps := []suite.Step{valued(`had (?P<before>\S+)`, ""), valued(`has (?P<gold>\S+)`, "gold == before - 100")}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		before, off := random.Int64()/2, random.Int64N(3)-1
		lines, first := []string{fmt.Sprint("had ", before), fmt.Sprint("has ", before-100+off)}, random.IntN(2)
		f := newTable().hear(Owner{Case: "a"}, steps, lines[first], lines[1-first], fmt.Sprint("has ", before-100))
		sides := fmt.Sprint(before-100+off, " == ", before-100)
		if off == 0 && f.Reason != event.AnchorMatched || off != 0 && (f.Reason != event.WrongValue || !strings.Contains(f.Detail, sides)) {
			t.Fatalf("seed %d: %+v", seed, f)
		}
	}
}

func TestALineThatGaveAValueIsNotHandedOn(t *testing.T) {
	tb := newTable()
	tb.begin("a")
	tb.tap(valued(`gold (?P<a>\d+)`, ""), valued(`server gold (?P<b>\d+)`, "a == b"))
	tb.say("server gold 5")
	tb.Judge(tb.claims[0], tb.now)
	tb.say("gold 7")
	tb.claims = tb.claims[1:]
	if got := tb.finish(); got == event.AnchorMatched {
		t.Error("a line was compared with itself")
	}
}

func TestHowLongAVariableLasts(t *testing.T) {
	set, use := []suite.Step{valued(`set (?P<v>\d)`, "")}, []suite.Step{valued("use", "v == 1")}
	for story, want := range map[string]event.Reason{
		"a:set b: c:use":                    event.AnchorMatched,
		"a:set finally/a:use":               event.AnchorMatched,
		"a:set finally/a: b: c:use":         event.AnchorMatched,
		"route/d:set route/d: d:use":        event.AnchorMatched,
		"a:half finally/a:use":              event.AnchorMatched,
		"a:half finally/a: b:use":           event.ValueUnknown,
		"a:set c:use":                       event.ValueUnknown,
		"a:set b:fail c:use":                event.ValueUnknown,
		"a:set b:fail finally/b: c:use":     event.ValueUnknown,
		"a:set b:fail finally/b:use":        event.ValueUnknown,
		"c:set d:use":                       event.ValueUnknown,
		"c:set route/d: d:use":              event.ValueUnknown,
		"c: finally/c:set d:use":            event.ValueUnknown,
		"route/a:set d:use":                 event.ValueUnknown,
		"c:set a:use":                       event.ValueUnknown,
		"a:set launch b: c:use":             event.ValueUnknown,
		"route/d:set launch route/d: d:use": event.ValueUnknown,
	} {
		tb := newTable()
		tb.variables.suite.Cases = []*suite.Case{{ID: "a", Steps: set}, {ID: "b", Steps: set}, {ID: "c"}, {ID: "d", At: &suite.Screen{}}}
		var got Finding
		for word := range strings.FieldsSeq(story) {
			who, what, isTurn := strings.Cut(word, ":")
			if !isTurn {
				tb.Launch(tb.next(), tb.now)
				continue
			}
			owner := Owner{Case: who[len(who)-1:], Route: len(who) > 1, After: strings.HasPrefix(who, "finally")}
			got = tb.hear(owner, map[string][]suite.Step{"set": set, "use": use, "half": {set[0], expect("Never")}, "fail": {expect("Never")}}[what], "set 1", "use")
		}
		if got.Reason != want {
			t.Errorf("%s: got %s, want %s", story, got.Reason, want)
		}
	}
}

func TestSteadiness(t *testing.T) {
	var s Steadiness
	at := time.Unix(1e9, 0)
	for i, c := range []struct {
		drawn []device.Widget
		want  bool
	}{
		{[]device.Widget{{Text: "1"}}, false},
		{[]device.Widget{{Text: "2"}}, false},
		{[]device.Widget{{Text: "2"}}, true},
		{[]device.Widget{{Text: "2"}, {Text: "2"}}, false},
		{[]device.Widget{{Text: "2"}}, false},
		{nil, false},
	} {
		if at = at.Add(steadyFor); s.Steady(c.drawn, at) != c.want {
			t.Errorf("reading %d: want %v", i, c.want)
		}
	}
}
