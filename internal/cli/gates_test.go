package cli_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"midwatch/internal/doctor"
	"midwatch/internal/report"
)

// gated is a game that takes 300 ms over each purchase.
func gated(gates string) stage {
	return stage{
		game:  "start: log ready; show buy\ntap buy: after 300ms; log <- Purchase",
		cases: "cases: [{id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase}}, {wait: 500ms}]}]\ngates: " + gates,
	}
}

// gatesHeld checks which gates held, and that no cycle has more frames than it had time for.
func gatesHeld(want string) func(*testing.T, string, report.Result) {
	return func(t *testing.T, _ string, r report.Result) {
		var got []string
		for _, g := range r.Gates {
			held, _ := json.Marshal(g.Held)
			got = append(got, fmt.Sprintf("%s:%s", g.Name, held))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s\n%+v", got, want, r.Gates)
		}
		for _, f := range r.Frames {
			if took := r.Cycles[f.Cycle-1].Seconds; f.Sampled > 1.5*took {
				t.Errorf("%+v in a cycle of %v s", f, took)
			}
		}
	}
}

func TestGatesOnFramesLoadAndMemory(t *testing.T) {
	t.Parallel()
	const loose = "{frames: {p50: 250ms}, load: {buy: 3s}, memory: {growth: 1GB}}"
	desktop := gated(loose)
	desktop.backEnd = "desktop"
	play(t, []scenario{
		{
			name: "held", stage: gated(loose + "\nreset: keep"), args: []string{"--cycles", "3"}, want: "anchor_matched | anchor_matched | anchor_matched",
			says: []string{`"p99_ms": `, "of the cycles' time"}, then: gatesHeld("passes:true frames:true load:true memory:true"),
		},
		{
			name: "broken", stage: gated("{frames: {p50: 1ms}, load: {buy: 20ms}}"), status: 1, want: "anchor_matched",
			says: []string{"over its bound of 1ms", "over its bound of 20ms"}, then: gatesHeld("passes:true frames:false load:false"),
		},
		{
			name: "a load that blocks the frame of its tap", status: 1, want: "anchor_matched", says: []string{"over its bound of 200ms"},
			stage: stage{game: "start: log ready; show buy\ntap buy: busy 400ms; log bought", cases: "gates: {load: {buy: 200ms}}\n" +
				"cases: [{id: buy, steps: [{tap: buy}, {expect: {log: bought}}]}]\n"},
		},
		{
			name: "not measurable", stage: desktop, status: 3, want: "anchor_matched",
			says: []string{"no frame times to judge", "reset: keep"}, then: gatesHeld("passes:true frames:null load:true memory:null"),
		},
	})
}

func (c *call) overhead() (o doctor.Overhead) {
	c.tb.Helper()
	doc := struct{ Overhead *doctor.Overhead }{&o}
	if err := json.Unmarshal(c.stdout.Bytes(), &doc); err != nil || o.Pairs != 2 || o.Looks == 0 || o.CPU == nil {
		c.tb.Fatalf("%v\n%s\n%s", err, c.stdout.String(), c.stderr.String())
	}
	return o
}

func TestOverhead(t *testing.T) {
	t.Parallel()
	for backEnd, frames := range map[string]string{"bridge": "95% interval", "desktop": "this back end cannot measure it"} {
		t.Run(backEnd, func(t *testing.T) {
			t.Parallel()
			dir := ailing(t, stage{backEnd: backEnd})
			c := midwatch(t, dir, "doctor", "--overhead", "--pairs", "2", "--json").wantStatus(0)
			if o := c.overhead(); (o.FrameMean != nil) != (backEnd == "bridge") || o.CPU.Low > o.CPU.High {
				t.Errorf("got %+v", o)
			}
			wantText(t, c.stderr.String(), frames)
			wantText(t, midwatch(t, dir, "doctor", "--overhead", "--pairs", "1").wantStatus(2).stderr.String(), "2 or more")
		})
	}
}

func TestFramesThatWerePutOffAreNotLost(t *testing.T) {
	t.Parallel()
	const game = "start: show play buy quit\ntap play: log <- Play\ntap buy: busy 400ms; after 300ms; log <- Buy\ntap quit: exit 0"
	cases := `
targets: {play: {widget: play}, buy: {widget: buy}, quit: {widget: quit}}
cases:
  - {id: a, steps: [tap: play, expect: {rpc: Play}]}
  - {id: b, steps: [tap: buy, expect: {rpc: Buy}]}`
	slow := func(t *testing.T, _ string, r report.Result) {
		if len(r.Frames) != 1 || r.Frames[0].Sampled < 0.6 {
			t.Errorf("the second case's frames are missing: %+v", r.Frames)
		}
	}
	play(t, []scenario{
		{name: "at a stop", stage: stage{game: game, cases: cases}, want: "anchor_matched anchor_matched", then: slow},
		{name: "at an exit", stage: stage{game: game, cases: cases + "\n  - {id: c, steps: [tap: quit, expect: {exit: 0}]}"},
			want: "anchor_matched anchor_matched anchor_matched", then: slow},
	})
}
