package suite

import (
	"cmp"
	"fmt"
	"time"
)

// longHolds warns of an expect whose time has run out before the input that opens its window ends.
func (s *Suite) longHolds(warnings problemSet) {
	for _, c := range s.Cases {
		var held time.Duration
		var at Position
		for step := range Walk(c.Steps) {
			if step.Opens() {
				held, at = step.held(), step.Position
			}
			if letGo, ok := step.Action.(LetGo); ok {
				held, at = letGo.For, step.Position
			}
			e, ok := step.Action.(Expect)
			if within := cmp.Or(e.Within, c.Limits.Over(s.Limits).Within); ok && e.Since == SinceWindow && held > within {
				warnings.add(step.Position, fmt.Sprintf("the input at %s is held for %s, longer than this expect's `within` of %s", at, held, within),
					"`within` counts from the start of the hold, so a line that comes on release is late. Raise it above the hold's length.")
			}
		}
	}
}

func (s Step) held() time.Duration {
	switch action := s.Action.(type) {
	case Tap:
		return action.For
	case Key:
		return action.For
	}
	return 0
}
