package gamelog

import (
	"hash/maphash"
	"strings"
	"unicode"

	"midwatch/internal/event"
)

// echoMemory is how many distinct lines are remembered, at least. No game
// holds back one log that far behind another.
const echoMemory = 1 << 16

// echoes tells a line from its copy in another log, as when a game writes to
// both its output and a file: the nth time that a text shows in one stream, it
// is new only if no other stream has had it n times since the launch.
type echoes struct {
	seed         maphash.Seed
	serial       int
	young, older map[uint64]*telling
}

// A telling counts one text.
type telling struct {
	times  map[string]int // by stream
	most   int
	serial int // of the latest that was new
}

func (e *echoes) forget() { *e = echoes{seed: maphash.MakeSeed(), serial: e.serial} }

// number gives the line its serial, and says whether it is an echo.
func (e *echoes) number(line *event.Line, message string) {
	key := maphash.String(e.seed, message)
	t := e.young[key]
	if t == nil {
		if e.young == nil || len(e.young) == echoMemory {
			e.young, e.older = map[uint64]*telling{}, e.young
		}
		if t = e.older[key]; t == nil {
			t = &telling{times: map[string]int{}}
		}
		e.young[key] = t
	}
	t.times[line.Source]++
	switch n := t.times[line.Source]; {
	case n > t.most:
		e.serial++
		t.most, t.serial, line.Serial = n, e.serial, e.serial
	case n == t.most:
		line.Echo, line.Serial = true, t.serial
	default:
		line.Echo = true
	}
}

// message is a line without what one log may put in front of it and another not.
func (r Rules) message(line event.Line) string {
	switch {
	case line.RPC != "":
		return line.Text[r.RPC.FindStringIndex(line.Text)[0]:]
	case line.State != "":
		return line.Text[r.State.FindStringIndex(line.Text)[0]:]
	}
	return strings.TrimLeftFunc(line.Text, func(c rune) bool { return !unicode.IsLetter(c) })
}
