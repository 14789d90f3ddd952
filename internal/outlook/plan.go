package outlook

import (
	"fmt"
	"strings"
	"time"

	"midwatch/internal/forecast"
	"midwatch/internal/runner"
	"midwatch/internal/suite"
)

// The stages that belong to a cycle, and to no case. Priors are rough guesses.
var (
	launchPart    = forecast.Part{Key: "launch", Verb: "launch"}
	recoveryStage = forecast.Planned{Part: forecast.Part{Key: "recovery", Verb: "recovery"}, Prior: 0.01}
	tearDownStage = forecast.Planned{Part: forecast.Part{Key: "tear-down", Verb: "tear-down"}, Prior: 0.5}
)

// guesses are rough, in seconds, for what has never been timed.
type guesses struct{ launch, route, step, wrapUp float64 }

// guessesOn follows what a look costs: a third of a second on a phone, and milliseconds on this host.
func guessesOn(s *suite.Suite, platform string) guesses {
	if p, err := s.Platform(platform); err == nil && p.Android == nil {
		return guesses{launch: 3, route: 0.3, step: 0.15, wrapUp: 0.03}
	}
	return guesses{launch: 10, route: 2, step: 1, wrapUp: 0.2}
}

// A casePlan holds the parts of one case.
type casePlan struct {
	id      string
	setUp   *forecast.Planned // the launch or the route; nil if it follows on
	steps   []forecast.Planned
	written []suite.Step     // one for each of steps
	wrapUp  forecast.Planned // its last window, its pictures and its record
}

// isWritten reports whether a step is the case's nth, and not one inside an if.
func (p casePlan) isWritten(n int, verb, place string) bool {
	return n < len(p.written) && verb == p.written[n].Verb && place == p.written[n].Position.String()
}

func (p casePlan) parts() (parts []forecast.Planned) {
	if p.setUp != nil {
		parts = append(parts, *p.setUp)
	}
	return append(append(parts, p.steps...), p.wrapUp)
}

// CaseSeconds forecasts each case that will run, by its id. The launch is left out, since every device has one.
func CaseSeconds(s *suite.Suite, platform string, cases []*suite.Case, history []forecast.Run) map[string]float64 {
	seconds, plan := map[string]float64{}, Plan(s, platform, cases)
	if len(plan) == 0 {
		return seconds
	}
	expected := forecast.Predict(history, plan).Parts
	for _, c := range casePlans(s, platform, cases) {
		for _, part := range c.parts() {
			if part.Part != launchPart {
				seconds[c.id] += expected[0].Seconds
			}
			expected = expected[1:]
		}
	}
	return seconds
}

// Plan lists the parts of one cycle, in the order in which they run.
func Plan(s *suite.Suite, platform string, cases []*suite.Case) (plan []forecast.Planned) {
	for _, c := range casePlans(s, platform, cases) {
		plan = append(plan, c.parts()...)
	}
	if len(plan) == 0 {
		return nil
	}
	return append(plan, recoveryStage, tearDownStage)
}

// casePlans plans the cases that will run. A key holds the case, the verb and
// its object, so only a like step earlier in the same case can shift it.
func casePlans(s *suite.Suite, platform string, cases []*suite.Case) (plans []casePlan) {
	guess := guessesOn(s, platform)
	for _, c := range cases {
		if !runner.Runs(c) {
			continue
		}
		seen := map[string]int{}
		part := func(verb, object string, prior float64) forecast.Planned {
			key := s.Secrets.Mask(c.ID + ": " + strings.Join(strings.Fields(verb+" "+object), " "))
			if seen[key]++; seen[key] > 1 {
				key += fmt.Sprintf(" #%d", seen[key])
			}
			return forecast.Planned{Part: forecast.Part{Key: key, Verb: verb}, Prior: prior}
		}
		p := casePlan{id: c.ID, written: suite.Unroll(c.Steps), wrapUp: part("wrap-up", "", guess.wrapUp)}
		if len(plans) == 0 {
			p.setUp = &forecast.Planned{Part: launchPart, Prior: guess.launch}
		} else if c.At != nil {
			p.setUp = new(part("route", "to "+c.At.Name, guess.route))
		}
		for _, step := range p.written {
			object, prior := describeStep(step, guess)
			if d := stated(step); d > 0 { // with another length it is another step
				object, prior = object+" "+d.String(), prior+d.Seconds()
			}
			p.steps = append(p.steps, part(step.Verb, object, prior))
		}
		for _, step := range suite.Unroll(c.Finally) {
			_, prior := describeStep(step, guess)
			p.wrapUp.Prior += prior + stated(step).Seconds()
		}
		plans = append(plans, p)
	}
	return plans
}

// describeStep returns what a step acts on, and the seconds that it may take beyond those stated.
func describeStep(step suite.Step, guess guesses) (object string, prior float64) {
	switch a := step.Action.(type) {
	case suite.Tap:
		return a.Target.Name, guess.step
	case suite.Swipe:
		return a.From.Name, guess.step
	case suite.Scroll:
		return a.Target.Name, guess.step
	case suite.See:
		return a.Target.Name, guess.step
	case suite.If:
		return a.See.Name, guess.step
	case suite.Until:
		return "until", guess.step * float64(1+len(a.Steps))
	case suite.Snapshot:
		return a.Name, guess.step
	case suite.Run:
		return a.Name, guess.step
	case suite.Grip:
		return a.Target.Name, guess.step
	case suite.Wait:
		return "", 0
	case suite.Forbid:
		return "", 0.001 // it is only armed
	case suite.Restart:
		return "", guess.launch
	default:
		return "", guess.step
	}
}

// stated is the time that the suite itself gives a step, and those inside it.
func stated(step suite.Step) (d time.Duration) {
	switch a := step.Action.(type) {
	case suite.Tap:
		return a.For
	case suite.Swipe:
		return a.For
	case suite.Key:
		return a.For
	case suite.Wait:
		return a.For
	case suite.Background:
		return a.For
	case suite.LetGo:
		return a.For
	case suite.If:
		for _, inner := range suite.Unroll(a.Steps) {
			d += stated(inner)
		}
	}
	return d
}
