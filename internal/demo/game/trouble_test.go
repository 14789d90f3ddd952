package game

import (
	"image"
	"testing"

	"midwatch/internal/demo/fault"
	"midwatch/internal/device"
)

func struck(t *testing.T, kind fault.Kind) *session {
	s := play(t, image.Point{})
	s.trouble = fault.New(fault.Fault{Kind: kind, At: "EnterWorld"})
	s.tap("play")
	return s
}

func TestWhatAFaultLeavesInTheLog(t *testing.T) {
	for kind, want := range map[fault.Kind]struct{ calls, replies, inTheEnd, states int }{
		fault.None:          {1, 1, 1, 1},
		fault.DroppedTap:    {0, 0, 0, 0},
		fault.ScriptError:   {0, 0, 0, 0},
		fault.Spinner:       {0, 0, 0, 0},
		fault.SlowReply:     {0, 0, 1, 1},
		fault.LateReply:     {1, 0, 1, 1},
		fault.MissingAnchor: {1, 0, 0, 1},
		fault.Black:         {1, 1, 1, 1},
	} {
		t.Run(string(kind), func(t *testing.T) {
			s := struck(t, kind)
			s.logged("-> EnterWorld", want.calls)
			s.logged("<- EnterWorld", want.replies)
			s.Update(s.now+lateReply, nil)
			s.logged("<- EnterWorld", want.inTheEnd)
			s.logged("-> World", want.states)
		})
	}
}

func TestACoverTakesAllInput(t *testing.T) {
	for kind, closes := range map[fault.Kind]bool{fault.KnownPopup: true, fault.StrayPopup: true, fault.StuckPopup: false} {
		s := struck(t, kind)
		s.do(key("r"))
		s.logged("Rest", 0)
		s.do(key(device.Back))
		if _, shows := s.Locate("chest"); shows != closes || s.place != world {
			t.Errorf("%s: after Back, the game is in %s and its chest shows: %v", kind, s.place, shows)
		}
	}
}
