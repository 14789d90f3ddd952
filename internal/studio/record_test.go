package studio

import (
	"testing"
	"time"

	"midwatch/internal/studio/draft"
)

func TestOnlyAKeyThatNothingElseHoldsBackKeepsItsRest(t *testing.T) {
	for _, c := range []struct {
		last, next draft.Verb
		rest, want time.Duration
	}{
		{draft.Key, draft.Key, 1234 * time.Millisecond, 1200 * time.Millisecond},
		{draft.Tap, draft.Key, time.Minute, longestRest},
		{draft.Key, draft.Key, 100 * time.Millisecond, 0},
		{draft.Key, draft.Tap, time.Second, 0},
		{draft.Expect, draft.Key, time.Second, 0},
		{draft.Type, draft.Key, time.Second, 0},
	} {
		wait, ok := restAhead([]draft.Step{{Verb: c.last}}, draft.Step{Verb: c.next}, c.rest)
		if ok != (c.want > 0) || ok && wait.For != c.want {
			t.Errorf("%+v: got %v, %v", c, wait.For, ok)
		}
	}
}
