package demo_test

import (
	"image"
	"slices"
	"testing"

	"midwatch/internal/suite"
)

func TestEachCasePassesFromALaunch(t *testing.T) {
	s := load(t)
	for _, c := range s.Cases {
		t.Run(c.ID, func(t *testing.T) {
			t.Parallel()
			cases, err := s.Select([]string{c.ID}, nil)
			if err != nil {
				t.Fatal(err)
			}
			r := launch(t, s, s.Screen)
			r.play(cases)
		})
	}
}

// The second round shows that the suite leaves the game fit to go on with.
func TestCasesPassInOrderTwice(t *testing.T) {
	s := load(t)
	r := launch(t, s, s.Screen)
	r.play(slices.Concat(s.Cases, s.Cases))
}

func TestCasesPassOnALargerScreen(t *testing.T) {
	s := load(t)
	r := launch(t, s, image.Pt(1920, 1080))
	r.play(s.Cases)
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
