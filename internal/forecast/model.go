package forecast

import (
	"cmp"
	"math"
)

const (
	wildSpread  = 0.31 // of a part that never ran: at firstMargin, a bound of four times its guess
	leastSpread = 0.01
	mostSpread  = 0.5
	firstMargin = 4.5
	marginStep  = 0.5
)

// fade halves the weight of a time with every third later one.
var fade = newFading(3)

// A model is what the runs so far have taught.
type model struct {
	runs   int
	parts  map[Part]*series
	debuts map[string]*window // the first times of each verb's newest parts
	all    window             // the same of all verbs
	ratios window             // log of actual length over the sum of the parts
	errors window             // absolute log of actual length over the forecast
	margin float64            // spreads between the forecast and its bound

	plan []Planned // a buffer for learn
	seen []*series // a buffer for guess
}

// A series is the history of one part.
type series struct {
	window
	last, typical float64
}

func newModel() *model {
	return &model{parts: map[Part]*series{}, debuts: map[string]*window{}, margin: firstMargin}
}

// A guess is a forecast with its workings. It holds until the model's next guess.
type guess struct {
	seconds, upper float64
	sum            float64 // of the parts, before the correction
	borrowed       int
	seen           []*series // for each planned part; nil if it has no history
	lent           map[int]float64
}

func (m *model) guess(plan []Planned) guess {
	g := guess{seen: m.seen[:0]}
	for _, p := range plan {
		s := m.parts[p.Part]
		if g.seen = append(g.seen, s); s == nil {
			g.borrowed++
		}
	}
	m.seen = g.seen
	if g.borrowed > 0 {
		g.lent = m.lend(plan, g.seen)
	}
	var last, variance, thin float64
	for i, s := range g.seen {
		seconds := g.part(i)
		g.sum += seconds
		if s == nil {
			last += max(seconds, plan[i].Prior)
			thin += seconds
			continue
		}
		deviation, n := s.deviation(), float64(s.count+1)
		last += s.last
		variance += deviation * deviation
		thin += seconds / n
	}
	if g.sum == 0 {
		g.upper = last
		return g
	}
	// Medians add up to less than skewed times do. Only a bias that stands
	// out from the noise is corrected, and a few runs cannot say by how much.
	trust := min(1, float64(m.ratios.count)/Training)
	bias := m.ratios.median()
	bias = math.Copysign(max(0, math.Abs(bias)-m.ratios.deviation()/2), bias)
	g.seconds = g.sum * math.Exp(trust*bias)
	spread := leastSpread + m.errors.median()/2 + math.Sqrt(variance)/g.seconds/2
	spread = min(mostSpread, max(spread, wildSpread*thin/g.sum))
	g.upper = max(g.seconds, last) * math.Exp(m.margin*spread)
	return g
}

// part is the expected time of the planned part at i, before the correction.
func (g guess) part(i int) float64 {
	if s := g.seen[i]; s != nil {
		return s.typical
	}
	return g.lent[i]
}

func (g guess) forecast(plan []Planned) Forecast {
	f := Forecast{Seconds: g.seconds, Upper: g.upper, Parts: make([]Timing, len(plan))}
	for i, p := range plan {
		f.Parts[i] = Timing{p.Part, g.part(i) * g.seconds / cmp.Or(g.sum, 1)}
	}
	return f
}

// lend returns times for the planned parts without history, by their index.
// What a verb lends is its parts' excess over their priors, so that a new wait
// of a minute is not taken for one more wait of a second.
func (m *model) lend(plan []Planned, seen []*series) map[int]float64 {
	excesses := map[string][]float64{}
	for i, s := range seen {
		if s != nil {
			excesses[plan[i].Verb] = append(excesses[plan[i].Verb], s.typical-plan[i].Prior)
		}
	}
	excess := map[string]float64{}
	for verb, values := range excesses {
		excess[verb] = median(values)
	}
	lent := map[int]float64{}
	for i, p := range plan {
		if seen[i] != nil {
			continue
		}
		if more, ok := excess[p.Verb]; ok {
			lent[i] = max(0, p.Prior+more)
		} else if m.runs > 0 {
			lent[i] = max(p.Prior, cmp.Or(m.debuts[p.Verb], &m.all).median())
		} else {
			lent[i] = cmp.Or(p.Prior, 1)
		}
	}
	return lent
}

// learn forecasts a run from its list of parts, and then learns from the miss.
func (m *model) learn(run Run) {
	if len(run.Timings) == 0 {
		return
	}
	m.plan = run.appendPlan(m.plan[:0])
	g, actual := m.guess(m.plan), run.seconds()
	if m.runs > 0 && actual > 0 && g.sum > 0 {
		m.ratios.add(math.Log(actual / g.sum))
		m.errors.add(math.Abs(math.Log(actual / g.seconds)))
		// The margin settles where the bound is passed as often as it should be.
		if actual > g.upper {
			m.margin += marginStep
		}
		m.margin = max(1, m.margin-marginStep*(1-Confidence))
	}
	for i, t := range run.Timings {
		s := g.seen[i]
		if s == nil {
			s = m.debut(t)
		}
		s.add(t.Seconds)
		s.last, s.typical = t.Seconds, s.recent(fade)
	}
	m.runs++
}

func (m *model) debut(t Timing) *series {
	m.parts[t.Part] = cmp.Or(m.parts[t.Part], &series{})
	if m.debuts[t.Verb] == nil {
		m.debuts[t.Verb] = &window{}
	}
	m.debuts[t.Verb].add(t.Seconds)
	m.all.add(t.Seconds)
	return m.parts[t.Part]
}

// Plan lists the parts of the run.
func (r Run) Plan() []Planned { return r.appendPlan(nil) }

func (r Run) appendPlan(plan []Planned) []Planned {
	for _, t := range r.Timings {
		plan = append(plan, Planned{Part: t.Part})
	}
	return plan
}

func (r Run) seconds() (sum float64) {
	for _, t := range r.Timings {
		sum += t.Seconds
	}
	return sum
}
