package demo_test

import (
	"slices"
	"strings"
	"testing"

	"midwatch/internal/demo/fault"
	"midwatch/internal/demo/game"
	"midwatch/internal/suite"
)

// The second round shows that the suite leaves the game fit to go on with.
func TestCasesPassInOrderTwice(t *testing.T) {
	s := load(t)
	r := launch(t, s, s.Screen)
	r.play(slices.Concat(s.Cases, s.Cases))
}

// The audit takes the first case that expects a call for the one that a fault there strikes.
func TestEachSiteIsFirstCalledByTheCaseThatExpectsIt(t *testing.T) {
	s := load(t)
	r, sites := launch(t, s, s.Screen), game.Sites()
	for _, c := range s.Cases {
		r.play([]*suite.Case{c})
		sites = slices.DeleteFunc(sites, func(site fault.Site) bool {
			called := strings.Contains(r.log.String(), "net: -> "+site.Call)
			expected := slices.ContainsFunc(suite.Unroll(c.Steps), func(step suite.Step) bool {
				e, ok := step.Action.(suite.Expect)
				return ok && e.Anchor.Name == site.Call
			})
			if called != expected {
				t.Errorf("%s: %s was called: %v; expected: %v", c.ID, site.Call, called, expected)
			}
			return called
		})
	}
	if len(sites) > 0 {
		t.Errorf("no case calls %v", sites)
	}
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
