package offer

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/gamelog/tally"
	"midwatch/internal/lazy"
)

// A worth says how well a line proves that an input did its work. More is better.
type worth int

const (
	unweighed worth = iota
	unfit
	echoed // the game only says that there was an input
	detail
	request
	plain
	stateLike
	replyLike
	namedState
	namedRPC
)

// Where the suite has no patterns, a line's words tell what it is.
var (
	echoWords    = lazy.Regexp(`(?i)\b(?:on_?)?(?:mouse|pointer|touch|cursor|hover|click|tap(?:ped)?\b|key ?(?:down|up|press|code)|input ?event|motionevent)`)
	replyWords   = lazy.Regexp(`(?i)(?:^|\s)(?:<-+|<=+|<<+)\s|(?:\b|_)(?:recv|received?|response|resp|rsp|reply|ack|s2c)(?:\b|_)|[a-z](?-i:Response|Resp|Rsp|Reply|Ack)\b|收到|受信`)
	stateWords   = lazy.Regexp(`(?i)\b(?:state|scene|screen|enter(?:ed|ing)?|opened|switched|transition|loadmap)\b|进入`)
	requestWords = lazy.Regexp(`(?i)(?:^|[:\]] )(?:-+>|=+>|>>+)\s|\b(?:send(?:ing)?|sent|request(?:ing)?|req|c2s)\b|发送|送信`)
	pulseWords   = lazy.Regexp(`(?i)heart_?beat|keep[-_ ]?alive|心跳`) // idle, before it has come twice
	timerWords   = lazy.Regexp(`(?i)auto[-_ ]?sav|periodic|garbage collect`)
	detailWords  = lazy.Regexp(`(?i)\b(?:debug|trace|verbose)\b|[{}] *(?:begin|end)\b`)
	refusalWords = lazy.Regexp(`(?i)\b(?:ok|success)"?\s*[=:]\s*false|\b(?:failed|failure|denied|refused|rejected|cannot|could not|unable to|timed out)\b`)
)

// A candidate is a line that may be offered.
type candidate struct {
	entry
	doubted bool // it may not be the input's doing
	note    string
}

// rank returns the lines of a window that could prove its input, best first.
func rank(w *window, idle []*kind) []candidate {
	var all []candidate
	members := kinOf(w, idle)
	for i := range w.entries {
		e := &w.entries[i]
		if e.kind.idle(w) || e.weigh() == unfit {
			continue
		}
		c := candidate{entry: *e, doubted: true}
		var kin int
		if c.worth < namedState {
			if kin = e.kind.kinAmong(members); e.kind.idle(nil) {
				kin-- // itself
			}
		}
		switch after := e.At.Sub(w.at); {
		case kin >= mostKin:
			continue
		case kin > 0 && c.worth < stateLike:
			c.note = "The game writes a line much like this one when it is left alone."
		case w.launch:
			c.doubted = false
		case c.worth < namedState && timerWords().MatchString(e.Shown):
			c.note = "Games write such a line on a timer. Make sure that the input caused it."
		case c.worth == echoed:
			c.note = "The game may write this line for any input, even one that does nothing."
		case after > prompt:
			c.note = fmt.Sprintf("This line came %.0f s after the input. Make sure that the input caused it.", after.Seconds())
		case e.kind.launched && c.worth < stateLike:
			c.note = "The game also writes this line as it starts. A run is quicker than you, and could take that one for the input's."
		case e.refusal:
			c.note, c.doubted = "This looks like a refusal. Accept it only if the game should refuse here.", c.worth < replyLike
		default:
			c.doubted = false
		}
		all = append(all, c)
	}
	slices.SortStableFunc(all, func(a, b candidate) int {
		if a.doubted != b.doubted {
			if a.doubted {
				return 1
			}
			return -1
		}
		// A line that follows many inputs says less of this one.
		return cmp.Or(cmp.Compare(b.worth, a.worth), cmp.Compare(a.kind.inputs, b.kind.inputs))
	})
	return all
}

// weigh reads the line's words once, since offers are asked for often.
func (e *entry) weigh() worth {
	if e.worth == unweighed {
		e.worth, e.refusal = worthOf(e.Line), refusalWords().MatchString(e.Shown)
	}
	return e.worth
}

func worthOf(line event.Line) worth {
	switch text := line.Shown; {
	case troubled(line) || tally.IsFrame(line.Text) || pulseWords().MatchString(text):
		return unfit
	case line.RPC != "":
		return namedRPC
	case line.State != "":
		return namedState
	case replyWords().MatchString(text) && !echoWords().MatchString(text):
		return replyLike
	case echoWords().MatchString(text):
		return echoed
	case requestWords().MatchString(text):
		return request
	case stateWords().MatchString(text):
		return stateLike
	case detailWords().MatchString(text):
		return detail
	}
	return plain
}

// troubled reports whether a line is a warning, an error or a crash.
func troubled(line event.Line) bool {
	bad := func(l event.Level) bool { return l == event.WarningLevel || l == event.ErrorLevel }
	return line.Fatal || bad(line.Header.Level) || bad(tally.Level(strings.TrimSpace(line.Text)))
}

// mostKin is how many idle lines, one word apart, show that word to be a value,
// as the name is in "Alice walks".
const mostKin = 3

// kinAmong counts the idle kinds that differ from k in one word.
func (k *kind) kinAmong(idle map[uint64]int) (kin int) {
	for _, family := range k.families {
		kin = max(kin, idle[family])
	}
	return kin
}

// familiesOf returns a hash of the words with each left out in turn.
func familiesOf(seed maphash.Seed, words []string) []uint64 {
	if len(words) < 2 {
		return nil
	}
	type placed struct {
		place int
		word  string
	}
	var sum uint64
	families := make([]uint64, len(words))
	for i, word := range words {
		families[i] = maphash.Comparable(seed, placed{i, word})
		sum += families[i]
	}
	for i := range families {
		families[i] = sum - families[i]
	}
	return families
}

// kinOf counts the idle kinds in each family that a line of the window belongs to.
func kinOf(w *window, idle []*kind) map[uint64]int {
	members := map[uint64]int{}
	for _, e := range w.entries {
		for _, family := range e.kind.families {
			members[family] = 0
		}
	}
	for _, k := range idle {
		for _, family := range k.families {
			if n, ok := members[family]; ok {
				members[family] = n + 1
			}
		}
	}
	return members
}
