package verdict

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
)

// However the replies to repeated taps are delayed, none earns a PASS for a
// later case whose own tap did nothing.
func TestRepeatsNeverPassAnotherCase(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 1))
		tb, repeats := newTable(), 1+random.IntN(2)
		tb.begin("first")
		tb.tap(expect("Buy"))
		for range repeats {
			tb.Repeated(time.Unix(0, 0))
		}
		replies := random.IntN(repeats + 2)
		early := random.IntN(replies + 1)
		for range early {
			tb.say("Buy")
		}
		first := tb.End(tb.judge())
		tb.begin("second")
		tb.tap(expect("Buy"))
		for range replies - early {
			tb.say("Buy")
		}
		if tb.finish() == event.AnchorMatched || (first.Reason == event.AnchorMatched) != (early > 0) {
			t.Fatalf("seed %d: %d repeats, %d replies, %d early", seed, repeats, replies, early)
		}
		for _, a := range tb.Amendments() {
			first.Detail = a.Detail
		}
		if strings.Contains(first.Detail, "acted twice") != (replies > 1) {
			t.Fatalf("seed %d: %d replies, and %q", seed, replies, first.Detail)
		}
	}
}

func TestWhatTheIdleGameWrites(t *testing.T) {
	const beat = 500 * time.Millisecond
	for name, c := range map[string]struct {
		before, after func(i int) string
		want          bool
	}{
		"silence":                   {want: true},
		"a timer":                   {tick("fps %d"), tick("fps %d"), true},
		"a line of its own":         {tick("fps %d"), at(0, "sending"), false},
		"a timer that the tap set":  {nil, tick("waiting %d"), false},
		"a line of an earlier tap":  {at(7, "click"), at(0, "click"), false},
		"the anchor under the hand": {at(7, "Buy"), nil, false},
	} {
		tb := newTable()
		pass := func(line func(int) string) {
			for i := range 8 {
				if line != nil && line(i) != "" {
					tb.say(line(i))
				}
				tb.now = tb.now.Add(beat)
			}
		}
		tb.begin("case")
		pass(c.before)
		tb.tap(expect("Buy"))
		if pass(c.after); tb.Unmoved(tb.now) != c.want {
			t.Errorf("%s: unmoved is %v", name, !c.want)
		}
	}
}

func tick(format string) func(int) string {
	return func(i int) string { return fmt.Sprintf(format, i*7) }
}

func at(when int, text string) func(int) string {
	return func(i int) string { return map[int]string{when: text}[i] }
}

func TestBackEarnsNothing(t *testing.T) {
	tb := newTable()
	tb.begin("case", expect("Lobby"))
	tb.Meddle()
	tb.say("Lobby")
	tb.Exit(event.Exit{}, tb.now)
	if got := tb.finish(); got != event.AnchorMissing {
		t.Errorf("got %s", got)
	}
}
