package suite

import "iter"

// Unroll returns the steps in the order in which they run, with routines and
// repeats written out. The steps inside an [If] or an [Until] stay inside it. The loader
// bounds the length.
func Unroll(steps []Step) []Step {
	var out []Step
	for _, s := range steps {
		repeat, ok := s.Action.(Repeat)
		if !ok {
			out = append(out, s)
			continue
		}
		body := Unroll(repeat.Steps)
		for range repeat.Times {
			out = append(out, body...)
		}
	}
	return out
}

// Walk yields steps in the order in which they run if every [If] holds. It goes
// through a repeat twice at most, which shows every pair of steps that can meet.
func Walk(steps []Step) iter.Seq[Step] {
	return func(yield func(Step) bool) { walk(steps, yield) }
}

func walk(steps []Step, yield func(Step) bool) bool {
	for _, step := range steps {
		var more bool
		switch action := step.Action.(type) {
		case Repeat:
			more = walk(action.Steps, yield) && (action.Times == 1 || walk(action.Steps, yield))
		case Until:
			more = yield(step) && walk(action.Steps, yield) && walk(action.Steps, yield)
		case If:
			more = yield(step) && walk(action.Steps, yield)
		default:
			more = yield(step)
		}
		if !more {
			return false
		}
	}
	return true
}

// Steps walks the steps of every route, popup and case.
func (s *Suite) Steps() iter.Seq[Step] {
	var all []Step
	for _, screen := range s.Screens {
		all = append(append(all, screen.Steps...), screen.Leave...)
	}
	for _, popup := range s.Popups {
		all = append(all, popup.Steps...)
	}
	for _, c := range s.Cases {
		all = append(append(all, c.Steps...), c.Finally...)
	}
	return Walk(all)
}
