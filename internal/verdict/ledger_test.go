package verdict

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

const within = time.Second

// A table drives a ledger as the runner does, on a clock of its own.
type table struct {
	*Ledger
	now    time.Time
	mark   event.Mark
	claims []*Claim
}

func newTable(steps ...suite.Step) *table {
	t := &table{Ledger: NewLedger(&suite.Suite{Cases: []*suite.Case{{Steps: steps}}}), now: time.Unix(1e9, 0)}
	t.Launch(t.next(), t.now)
	return t
}

func (t *table) next() event.Mark { t.mark++; return t.mark }

func (t *table) begin(id string, steps ...suite.Step) {
	t.Begin(Owner{Cycle: 1, Case: id}, suite.Limits{Within: within, Launch: time.Minute}, t.next(), t.now)
	t.claims = t.Arm(steps)
}

func (t *table) tap(then ...suite.Step) {
	t.Input(t.next(), t.now, suite.Step{Verb: "tap"}, nil)
	t.claims = t.Arm(then)
}

func (t *table) say(text string) { t.sayFrom(t.mark, text) }

func (t *table) sayFrom(began event.Mark, text string) {
	t.Line(event.Line{Text: text, Shown: text, RPC: strings.Fields(text)[0], At: t.now, Mark: began})
}

// judge waits for each claim in turn, and returns what stops the case.
func (t *table) judge() *Finding {
	for _, c := range t.claims {
		if !t.Judge(c, t.now).Settled {
			t.now = c.Due().Add(1)
		}
		if stop := t.Judge(c, t.now).Stop; stop != nil {
			return stop
		}
	}
	return nil
}

func (t *table) finish() event.Reason { return t.End(t.judge()).Reason }

func rpc(name string) suite.Anchor { return suite.Anchor{Kind: event.RPCProof, Name: name} }

func expect(name string) suite.Step { return suite.Step{Action: suite.Expect{Anchor: rpc(name)}} }

func forbid(name string, line int) suite.Step {
	return suite.Step{Position: suite.Position{Line: line}, Action: suite.Forbid{Anchor: rpc(name)}}
}

// An oracle applies rules 2 to 6 in the plainest way, to anchors that are bare
// names: a queue of what is waited for, oldest first.
type oracle struct {
	queue   []*wish
	reasons map[string]event.Reason
}

type wish struct {
	id, name             string
	mark                 event.Mark
	due                  time.Time
	got, late, elsewhere bool
	failed               bool
}

func (o *oracle) line(name string, began event.Mark, at time.Time) {
	var taker *wish
	for _, w := range o.queue {
		switch late := at.After(w.due); {
		case w.got || w.name != name || began < w.mark:
		case taker == nil && (!w.elsewhere || !late):
			taker, w.got, w.late = w, true, late
			if w.failed {
				o.reasons[w.id] = event.AnchorLate
			}
		case taker != nil && taker.id != w.id && !late:
			w.elsewhere = true
		}
	}
}

func TestRulesOverRandomOrders(t *testing.T) {
	seen := map[event.Reason]int{}
	for seed := range uint64(4000) {
		random := rand.New(rand.NewPCG(seed, 0))
		tb, o, got := newTable(), &oracle{reasons: map[string]event.Reason{}}, map[string]event.Reason{}
		for n := range 5 {
			id := fmt.Sprint("case", n)
			got[id] = playRandomCase(random, tb, o, id)
			for _, a := range tb.Amendments() {
				got[a.Case] = a.Reason
			}
		}
		for id, want := range o.reasons {
			if seen[want]++; got[id] != want {
				t.Fatalf("seed %d, %s: got %s, want %s", seed, id, got[id], want)
			}
		}
	}
	if len(seen) != 7 {
		t.Errorf("the orders did not bring about all seven reasons: %v", seen)
	}
}

func playRandomCase(random *rand.Rand, tb *table, o *oracle, id string) event.Reason {
	name := func() string { return string("ABC"[random.IntN(3)]) }
	var (
		stop                      *Finding
		want                      event.Reason
		banned                    = map[string]event.Mark{}
		tripped, blindBan, shared bool
		matched                   bool
		missed                    *wish
	)
	tb.begin(id)
	for window := 0; window <= random.IntN(2) && stop == nil && !tripped; window++ {
		var steps []suite.Step
		var wishes []*wish
		for range random.IntN(3) {
			w := &wish{id: id, name: name(), mark: tb.mark + 1, due: tb.now.Add(within)}
			steps, wishes = append(steps, expect(w.name)), append(wishes, w)
		}
		if x := name(); random.IntN(6) == 0 && banned[x] == 0 {
			steps, banned[x] = append(steps, forbid(x, window)), tb.mark+1
		}
		o.queue = append(o.queue, wishes...)
		tb.tap(steps...)

		gap := false
		for range random.IntN(6) {
			tb.now = tb.now.Add(time.Duration(random.IntN(450)) * time.Millisecond)
			began, x := tb.mark, name()
			switch random.IntN(25) {
			case 0:
				tb.Gap("log", "test")
				gap, blindBan = true, blindBan || len(banned) > 0
				continue
			case 1, 2:
				began-- // half written before the input
			}
			tb.sayFrom(began, x)
			o.line(x, began, tb.now)
			tripped = tripped || banned[x] != 0 && began >= banned[x]
		}

		stop = tb.judge()
		for _, w := range wishes {
			switch {
			case want != "":
			case w.got && !w.late:
				matched = true
			case !w.got && w.elsewhere:
				shared = true
			case gap:
				want = event.LogLost
			case w.got:
				want = event.AnchorLate
			default:
				want, missed = event.AnchorMissing, w
			}
		}
		o.queue = slices.DeleteFunc(o.queue, func(w *wish) bool { return w.got || w.elsewhere })
	}
	switch {
	case tripped:
		want = event.ForbiddenLine
	case want != "":
		if missed != nil {
			missed.failed = true
		}
	case blindBan:
		want = event.LogLost
	case shared:
		want = event.AnchorShared
	case matched:
		want = event.AnchorMatched
	default:
		want = event.ScreenOnly
	}
	o.reasons[id] = want
	return tb.End(stop).Reason
}

// With patterns that overlap, a case passes just when its lines can be dealt
// out one to each expect, whatever the order of either.
func TestOverlappingPatternsInAnyOrder(t *testing.T) {
	var dealt func(patterns, lines []string) bool
	dealt = func(patterns, lines []string) bool {
		for i, line := range lines {
			if len(patterns) > 0 && strings.Contains(line, patterns[0]) && dealt(patterns[1:], slices.Delete(slices.Clone(lines), i, i+1)) {
				return true
			}
		}
		return len(patterns) == 0
	}
	random := rand.New(rand.NewPCG(7, 0))
	letter := func() string { return string("abcd"[random.IntN(4)]) }
	for range 3000 {
		var patterns, lines []string
		var steps []suite.Step
		for range 1 + random.IntN(4) {
			p := letter()
			patterns = append(patterns, p)
			steps = append(steps, suite.Step{Action: suite.Expect{Anchor: suite.Anchor{Kind: event.LogProof, Pattern: regexp.MustCompile(p)}}})
		}
		tb := newTable()
		tb.begin("a")
		tb.tap(steps...)
		for range random.IntN(6) {
			lines = append(lines, letter()+letter())
			tb.say(lines[len(lines)-1])
		}
		if got := tb.finish(); (got == event.AnchorMatched) != dealt(patterns, lines) {
			t.Fatalf("patterns %v, lines %v: %s", patterns, lines, got)
		}
	}
}

func TestAFloodIsNeverTakenForSilence(t *testing.T) {
	login := suite.Step{Action: suite.Expect{Anchor: rpc("Login"), Since: suite.SinceLaunch}}
	tb := newTable(login)
	tb.say("Login")
	tb.say("Error")
	for range 2 * historyBytes / entryBytes {
		tb.say("chatter")
	}
	if tb.lines.bytes > historyBytes+2*entryBytes {
		t.Errorf("%d bytes are kept", tb.lines.bytes)
	}
	tb.begin("forgotten", forbid("Error", 1))
	if got := tb.finish(); got != event.LogLost {
		t.Errorf("a forbid that cannot look back gave %s", got)
	}
	tb.begin("pinned")
	tb.tap(login)
	if got := tb.finish(); got != event.AnchorMatched {
		t.Errorf("since: launch gave %s", got)
	}
}

func TestDebtsEndWhenTheGameIsAskedToStop(t *testing.T) {
	tb := newTable()
	tb.begin("first")
	tb.tap(expect("Buy"))
	if got := tb.finish(); got != event.AnchorMissing {
		t.Fatal(got)
	}
	tb.Stopping()
	tb.Exit(event.Exit{Code: -1, Signal: "SIGTERM"}, tb.now)
	if tb.Crash() != nil {
		t.Error("being stopped counts as a crash")
	}
	tb.Launch(tb.next(), tb.now)
	tb.begin("second")
	tb.tap(expect("Buy"))
	tb.say("Buy")
	if got := tb.finish(); got != event.AnchorMatched || len(tb.Amendments()) > 0 {
		t.Errorf("after a relaunch: %s", got)
	}
}

func TestALogThatHealsCanBeJudgedAgain(t *testing.T) {
	tb := newTable()
	tb.Unreadable("game.log", "no such file")
	for _, want := range []event.Reason{event.LogLost, event.AnchorMissing} {
		tb.begin(string(want))
		tb.tap(expect(string(want)))
		if got := tb.finish(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		tb.Unreadable("game.log", "")
	}
}
