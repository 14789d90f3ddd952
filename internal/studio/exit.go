package studio

import (
	"fmt"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/studio/draft"
)

// exitKey names the offer of the game's end. No anchor reads so.
const exitKey = "exit"

// noteExit offers the game's end for the last input, if an expect could take it. It runs on the rig's goroutine.
func (s *session) noteExit(how event.Exit) {
	if how != (event.Exit{Code: how.Code}) || how.Code < 0 || time.Since(s.game.given) > s.suite().Limits.Within {
		return
	}
	mark := s.ear.last
	s.later(func() {
		s.change(func() {
			for _, t := range s.book.takes {
				if t.frames != nil && t.mark == mark {
					t.exit = &how.Code
				}
			}
		})
	})
}

// expectsEnd returns the place after the expects that follow an input.
func (b *book) expectsEnd(input int) int {
	i := input + 1
	for i < len(b.takes) && b.draft.Steps[i].Verb == draft.Expect {
		i++
	}
	return i
}

// owesExit reports whether an input ended the game and no expect says so. A run would call that a crash.
func (b *book) owesExit(input int) bool {
	exits := func(step draft.Step) bool { return step.Anchor.Exit != nil }
	return b.takes[input].exit != nil && !slices.ContainsFunc(b.draft.Steps[input+1:b.expectsEnd(input)], exits)
}

func exitOffer(status int) Offer {
	note := "Unless the case expects this, a run takes it for a crash."
	if status != 0 {
		note = "A status other than 0 often tells of a crash. Expect it only if the game is meant to end so."
	}
	return Offer{exitKey, "exit", fmt.Sprintf("exit: %d", status), "The game ended right after this step.", note}
}
