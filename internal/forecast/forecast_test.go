package forecast

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// nights returns runs of twenty taps with skewed times, at a speed that changes by the night.
func nights(n int) (history []Run) {
	random := rand.New(rand.NewPCG(7, 7))
	for i := range n {
		run, speed := Run{ID: fmt.Sprint(i + 1)}, math.Exp(0.03*random.NormFloat64())
		for step := range 20 {
			run.Timings = append(run.Timings, Timing{Part{fmt.Sprint("tap ", step), "tap"}, speed * (4 + random.ExpFloat64())})
		}
		history = append(history, run)
	}
	return history
}

func TestWindowHoldsTheLatestValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(0, 9), 1, 70).Draw(t, "values")
		var w window
		for _, v := range values {
			w.add(v)
		}
		latest := values[max(0, len(values)-windowSize):]
		want := middle(latest)
		var distances []float64
		for _, v := range latest {
			distances = append(distances, math.Abs(v-want))
		}
		slices.Sort(distances)
		if w.median() != want || w.deviation() != distances[len(distances)/2] {
			t.Fatalf("median %v and deviation %v of %v", w.median(), w.deviation(), latest)
		}
	})
}

func TestPartsAddUpBelowTheBound(t *testing.T) {
	part := rapid.Custom(func(t *rapid.T) Timing {
		return Timing{Part{Key: rapid.StringMatching("[a-d]").Draw(t, "key")}, rapid.SampledFrom([]float64{0, 0.001, 1, 7, 1e6}).Draw(t, "seconds")}
	})
	run := rapid.Custom(func(t *rapid.T) Run { return Run{Timings: rapid.SliceOf(part).Draw(t, "parts")} })
	rapid.Check(t, func(t *rapid.T) {
		f := Predict(rapid.SliceOf(run).Draw(t, "history"), run.Draw(t, "plan").Plan())
		if sum := (Run{Timings: f.Parts}).seconds(); !(math.Abs(sum-f.Seconds) <= 1e-9*sum && f.Seconds <= f.Upper) || math.IsInf(f.Upper, 0) {
			t.Fatalf("%+v", f)
		}
	})
}

func TestThinHistoryWidensTheBound(t *testing.T) {
	history, wider := nights(30), math.Inf(1)
	for _, n := range []int{0, 1, 3, 30} {
		f := Predict(history[:n], history[0].Plan())
		width := f.Upper / f.Seconds
		if width >= wider || strings.Contains(f.Basis, "wide") != (n < Training) {
			t.Errorf("%d runs: the bound is %.2f times the forecast; %s", n, width, f.Basis)
		}
		wider = width
	}
}

func TestNewPartsBorrow(t *testing.T) {
	tap, wait := Part{"a", "tap"}, Part{"b", "wait"}
	history := []Run{{Timings: []Timing{{tap, 3}, {wait, 1}, {Part{"gone", "swipe"}, 8}}}}
	f := Predict(history, []Planned{{tap, 1}, {wait, 1}, {Part{"c", "tap"}, 1}, {Part{"d", "wait"}, 60}, {Part{"e", "swipe"}, 1}, {Part{"f", "see"}, 1}})
	for i, want := range []float64{3, 1, 3, 60, 8, 3} {
		if f.Parts[i].Seconds != want {
			t.Errorf("got %v, want %v", f.Parts[i], want)
		}
	}
	if !strings.Contains(f.Basis, "4 of 6 parts") {
		t.Error(f.Basis)
	}
}

func TestReplay(t *testing.T) {
	b := Replay(nights(400))
	if s := b.Model; s.Runs != 390 || s.Error > 0.05 || s.Coverage < 0.93 || s.Bound > 1.25 || b.Alarms.False > s.Runs/30 {
		t.Errorf("%+v %+v", s, b.Alarms)
	}
	if len(b.Verbs) != 1 || math.Abs(b.Verbs[0].Seconds-100) > 5 || b.Periods[0].From != "11" {
		t.Errorf("%+v %+v", b.Verbs, b.Periods)
	}
}

func TestReplayDoesNotSeeAhead(t *testing.T) {
	history := nights(Training + 1)
	history[Training].Timings[0].Seconds = 1000
	f := Predict(history[:Training], history[0].Plan())
	if got, want := Replay(history).Model.Bound, f.Upper/history[Training].seconds(); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWatch(t *testing.T) {
	a, b := Part{Key: "a"}, Part{Key: "b"}
	f := Forecast{Seconds: 20, Upper: 30, Parts: []Timing{{a, 10}, {b, 10}}}
	cycles := func(n int, seconds float64) func(*Watch) {
		return func(w *Watch) {
			for range n {
				w.Done(Timing{a, seconds})
				w.Done(Timing{b, 10})
				w.EndCycle(seconds + 10)
			}
		}
	}
	for name, c := range map[string]struct {
		cycles    int
		play      func(*Watch)
		why       string
		remaining float64
	}{
		"on time":          {3, func(w *Watch) { w.Done(Timing{a, 10}) }, "", 50},
		"at the end":       {3, cycles(3, 10), "", 0},
		"one slow cycle":   {50, cycles(1, 100), "", 49 * 20},
		"two slow cycles":  {50, cycles(2, 30), "heading for 33m20s, past its bound of 25m0s", 48 * 40},
		"a hang under way": {1, func(w *Watch) { w.Running(Timing{a, 22}) }, "heading for 32s", 20},
		"open-ended":       {0, cycles(2, 30), "up to the end of cycle 3", 40},
		"drift":            {0, func(w *Watch) { cycles(5, 10)(w); cycles(5, 15)(w) }, "drifted from 20s to 25s", 25},
	} {
		w := NewWatch(f, c.cycles)
		c.play(w)
		why, culprits := w.Abnormal()
		named := len(culprits) == 1 && culprits[0].Part == a
		if !strings.Contains(why, c.why) || (why == "") != (c.why == "") || named != (c.why != "") || w.Remaining() != c.remaining {
			t.Errorf("%s: %q, %v, with %v s to go", name, why, culprits, w.Remaining())
		}
	}
}
