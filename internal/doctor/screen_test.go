package doctor

import (
	"testing"

	"midwatch/internal/suite"
)

func TestTheFirstScreenIsSoughtPastACaseThatOnlyReadsTheLog(t *testing.T) {
	play := &suite.Target{Name: "play"}
	s := &suite.Suite{Cases: []*suite.Case{
		{Steps: []suite.Step{{Action: suite.Expect{}}}},
		{Steps: []suite.Step{{Action: suite.Tap{Target: play}}}},
	}}
	if got := firstTarget(s); got != play {
		t.Errorf("got %v", got)
	}
}
