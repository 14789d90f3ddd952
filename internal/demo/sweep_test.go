//go:build !race

// These tests are all pixel loops, which the race detector slows twentyfold.

package demo_test

import (
	"image"
	"testing"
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

func TestCasesPassOnALargerScreen(t *testing.T) {
	s := load(t)
	r := launch(t, s, image.Pt(1920, 1080))
	r.play(s.Cases)
}
