package demo_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/studio/offer"
	"midwatch/internal/suite"
)

// A checkpoint is the last reply that a case expects, and the input that leads to it.
type checkpoint struct {
	id     string
	anchor suite.Anchor
	mark   event.Mark
}

// A recording is the log of the whole suite, played as a person would.
type recording struct {
	inputs      []time.Time // by mark; the first is the launch
	lines       []event.Line
	checkpoints []checkpoint
}

// recordSuite waits before each input for the time to think.
func recordSuite(t *testing.T, s *suite.Suite, think time.Duration) recording {
	r := launch(t, s, s.Screen)
	epoch, _ := time.Parse(time.TimeOnly, "00:00:00")
	rec, read := recording{inputs: []time.Time{epoch}}, 0
	collect := func() {
		for text := range strings.Lines(r.log.String()[read:]) {
			at, err := time.Parse(time.TimeOnly, strings.Fields(text)[0])
			if err != nil {
				t.Fatal(err)
			}
			rec.lines = append(rec.lines, event.Line{Text: strings.TrimSuffix(text, "\n"), At: at, Mark: event.Mark(len(rec.inputs) - 1)})
		}
		read = r.log.Len()
	}
	r.onInput = func() {
		for end := r.now + think; r.now < end; r.now += 100 * time.Millisecond {
			r.game.Update(r.now, nil)
		}
		collect()
		rec.inputs = append(rec.inputs, epoch.Add(r.now))
	}
	for _, c := range s.Cases {
		var last checkpoint
		r.onExpect = func(e suite.Expect) {
			if e.Anchor.Kind == event.RPCProof {
				last = checkpoint{c.ID, e.Anchor, event.Mark(len(rec.inputs) - 1)}
			}
		}
		r.play([]*suite.Case{c})
		rec.checkpoints = append(rec.checkpoints, last)
	}
	collect()
	return rec
}

// firstOffers asks as each checkpoint's input is over, so with no hindsight.
func (rec recording) firstOffers(rules gamelog.Rules) map[event.Mark]offer.Offer {
	log, first := offer.New(rules), map[event.Mark]offer.Offer{}
	for i, at := range rec.inputs {
		mark := event.Mark(i)
		if i == 0 {
			log.Launch(mark, at)
		} else {
			log.Input(mark, at)
		}
		for _, line := range rec.lines {
			if line.Mark == mark {
				log.Add(line)
			}
		}
		if offers := log.Offers(mark); len(offers) > 0 {
			first[mark] = offers[0]
		}
	}
	return first
}

// An offer is right if it takes the very line that the suite's own anchor takes,
// no other line of that input, and not the opposite answer from the server.
func TestTheFirstOfferIsTheSuitesOwnLine(t *testing.T) {
	s := load(t)
	opposite := strings.NewReplacer("ok=true", "ok=false", "ok=false", "ok=true")
	for _, think := range []time.Duration{0, 3 * time.Second} {
		rec := recordSuite(t, s, think)
		for name, rules := range map[string]gamelog.Rules{"the suite's patterns": s.Log, "no patterns": {}} {
			first, right := rec.firstOffers(rules), 0
			for _, c := range rec.checkpoints {
				o, ok := first[c.mark]
				takes := func(text string) bool { return o.Anchor.Matches(rules.Classify(event.Line{Text: text})) }
				if ok && !takes(opposite.Replace(o.Line)) && takes(o.Line) && !slices.ContainsFunc(rec.lines, func(l event.Line) bool {
					return l.Mark == c.mark && takes(l.Text) != c.anchor.Matches(s.Log.Classify(l))
				}) {
					right++
				} else {
					t.Logf("%s: offered %s, want %s", c.id, o.Text, c.anchor)
				}
			}
			t.Logf("%s, %v between inputs: %d of %d right", name, think, right, len(rec.checkpoints))
			if right < 24 {
				t.Errorf("%s: too few are right", name)
			}
			for _, o := range first {
				if strings.Contains(o.Line, "heartbeat") {
					t.Errorf("%s: the idle game's line was offered: %s", name, o.Text)
				}
			}
		}
	}
}
