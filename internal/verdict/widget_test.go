package verdict

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/suite"
)

func TestAWidgetPassesOnlyOnANewStateInTime(t *testing.T) {
	const path, within = "Gold", 3
	widgets := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) device.Widget {
		return device.Widget{
			Text:  rapid.SampledFrom([]string{"90", "100"}).Draw(t, "text"),
			Reach: rapid.SampledFrom([]device.Reach{device.Reachable, device.Covered, device.Disabled, device.Hidden, device.OffScreen}).Draw(t, "reach"),
		}
	}), 0, 2)
	rapid.Check(t, func(t *rapid.T) {
		states, start := rapid.SliceOfN(widgets, 2, 7).Draw(t, "states"), time.Unix(1000, 0)
		reading := func(i int) Reading {
			return Reading{At: start.Add(time.Duration(i) * time.Second), Found: map[device.WidgetPath][]device.Widget{path: states[i]}}
		}
		l := NewLedger(&suite.Suite{})
		l.Launch(1, start)
		l.Begin(Owner{Case: "a"}, suite.Limits{Within: within * time.Second}, 2, start)
		l.Input(3, start, suite.Step{Verb: "tap"}, nil)
		l.Before(reading(0))
		claim := l.Arm([]suite.Step{{Action: suite.Expect{Widget: &suite.WidgetState{Path: path, Text: regexp.MustCompile("^90$")}}}})[0]
		var want, lacked bool
		for i, state := range states {
			shown := slices.DeleteFunc(slices.Clone(state), func(w device.Widget) bool { return w.Reach == device.Hidden || w.Reach == device.OffScreen })
			has := slices.ContainsFunc(shown, func(w device.Widget) bool { return w.Text == "90" })
			want = want || lacked && has && len(shown) == 1 && shown[0].Reach != device.Covered && i <= within
			if lacked = lacked || !has; i > 0 {
				l.Read(reading(i))
			}
		}
		if f := l.End(l.JudgeWidget(claim).Stop); (f.Reason == event.AnchorMatched) != want || l.Owes() {
			t.Fatalf("%s (%s), owing %v; a pass is %v", f.Reason, f.Detail, l.Owes(), want)
		}
	})
}
