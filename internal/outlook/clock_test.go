package outlook

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/forecast"
	"midwatch/internal/suite"
)

func TestEachSecondOfACycleIsBookedToOnePlannedPart(t *testing.T) {
	buy := &suite.Target{Name: "buy", Text: "Buy"}
	step := func(line int, verb string, action suite.Action) suite.Step {
		return suite.Step{Position: suite.Position{File: "s", Line: line}, Verb: verb, Action: action}
	}
	tap := step(1, "tap", suite.Tap{Target: buy})
	inner := step(3, "wait", suite.Wait{For: time.Second})
	branch := step(2, "if", suite.If{See: buy, Steps: []suite.Step{inner}})
	store := &suite.Screen{Name: "store", See: buy}
	cases := []*suite.Case{
		{ID: "a", Steps: []suite.Step{branch, step(1, "repeat", suite.Repeat{Times: 2, Steps: []suite.Step{tap}})}},
		{ID: "off", Skip: "later", Steps: []suite.Step{tap}},
		{ID: "b", At: store, Steps: []suite.Step{tap, inner}},
		{ID: "c", At: store, Steps: []suite.Step{tap}},
	}
	clock, now := newPartClock(casePlans(&suite.Suite{}, "phone", cases)), time.Now()
	clock.begin(now)
	// Each case takes 10 s to reach, 1 s a step, and 2 s more.
	play := func(id string, reason event.Reason, steps ...suite.Step) {
		r := event.Result{Case: id, Reason: reason, Time: event.Split{Harness: time.Duration(len(steps)+2) * time.Second}}
		for _, s := range steps {
			r.Steps = append(r.Steps, event.Step{Verb: s.Verb, Place: s.Position.String(), Time: event.Split{Product: time.Second}})
		}
		now = now.Add(10*time.Second + r.Time.Total())
		clock.caseEnded(r, now)
	}
	play("a", event.AnchorMatched, branch, inner, tap, tap)
	play("b", event.Crashed, tap)
	play("c", event.AnchorMatched, tap)
	clock.cycleEnded(now.Add(3 * time.Second))

	planned := map[forecast.Part]bool{}
	for _, p := range Plan(&suite.Suite{}, "phone", cases) {
		planned[p.Part] = true
	}
	var got []string
	for _, timing := range clock.timings {
		if got = append(got, fmt.Sprintf("%s=%v", timing.Key, timing.Seconds)); !planned[timing.Part] {
			t.Errorf("%v is not in the plan", timing.Part)
		}
	}
	const want = "launch=10, a: if buy 1s=2, a: tap buy=1, a: tap buy #2=1, a: wrap-up=2, " +
		"b: route to store=10, b: tap buy=1, b: wrap-up=2, c: tap buy=1, c: wrap-up=2, recovery=10, tear-down=3"
	if got := strings.Join(got, ", "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
