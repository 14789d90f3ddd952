package verdict

import (
	"testing"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

func TestAnActionGivesALoopNoMoreTime(t *testing.T) {
	tb := newTable()
	tb.begin("a")
	loop := tb.Loop(tb.next(), tb.now, suite.Position{}, suite.Expect{Anchor: rpc("Done"), Within: within})
	tb.tap()
	tb.now = tb.now.Add(2 * within)
	tb.Finished(tb.now)
	tb.say("Done")
	tb.claims = []*Claim{loop}
	if got := tb.finish(); got != event.AnchorLate {
		t.Errorf("got %s", got)
	}
}
