package verdict

import (
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

func TestFiles(t *testing.T) {
	for _, c := range []struct {
		path             string
		after            time.Duration
		guessed, meddled bool
		want             event.Reason
	}{
		{path: "a.sav", after: within, want: event.AnchorMatched},
		{path: "a.sav", after: within + 1, want: event.AnchorLate},
		{path: "a.sav", meddled: true, want: event.StateUnproven},
		{path: "a.sav", guessed: true, want: event.AnchorMatched},
		{guessed: true, want: event.TargetNotFound},
		{want: event.AnchorMissing},
	} {
		tb := newTable()
		tb.begin("a")
		tb.tap(suite.Step{Action: suite.Expect{File: "save"}})
		if c.guessed {
			tb.window.guessed = &Finding{}
		}
		if c.meddled {
			tb.Meddle()
		}
		if got := tb.End(tb.JudgeFile(tb.claims[0], c.path, tb.now.Add(c.after)).Stop); got.Reason != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
