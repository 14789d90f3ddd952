package demo_test

import (
	"slices"
	"testing"

	"midwatch/internal/suite"
)

// The second round shows that the suite leaves the game fit to go on with.
func TestCasesPassInOrderTwice(t *testing.T) {
	s := load(t)
	r := launch(t, s, s.Screen)
	r.play(slices.Concat(s.Cases, s.Cases))
}

func TestAVeilHidesTargets(t *testing.T) {
	s := load(t)
	r := launch(t, s, s.Screen)
	chest := s.Cases[slices.IndexFunc(s.Cases, func(c *suite.Case) bool { return c.ID == "open-chest" })]
	r.route(r.root(), chest.At)
	r.run(chest.Steps[:1])
	if m := r.find(chest.At.See); m.Found {
		t.Errorf("%s was found at %v, under the dialog's veil", chest.At.See.Name, m.Box)
	}
}
