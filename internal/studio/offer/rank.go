package offer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/gamelog/tally"
)

// A worth says how well a line proves that an input did its work. More is better.
type worth int

const (
	echoed worth = iota // the game only says that there was an input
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
	echoWords    = regexp.MustCompile(`(?i)\b(?:on_?)?(?:mouse|pointer|touch|cursor|hover|click|tap(?:ped)?\b|key ?(?:down|up|press|code)|input ?event|motionevent)`)
	replyWords   = regexp.MustCompile(`(?i)(?:^|\s)(?:<-+|<=+|<<+)\s|(?:\b|_)(?:recv|received?|response|resp|rsp|reply|ack|s2c)(?:\b|_)|[a-z](?-i:Response|Resp|Rsp|Reply|Ack)\b|收到|受信`)
	stateWords   = regexp.MustCompile(`(?i)\b(?:state|scene|screen|enter(?:ed|ing)?|opened|switched|transition|loadmap)\b|进入`)
	requestWords = regexp.MustCompile(`(?i)(?:^|[:\]] )(?:-+>|=+>|>>+)\s|\b(?:send(?:ing)?|sent|request(?:ing)?|req|c2s)\b|发送|送信`)
	pulseWords   = regexp.MustCompile(`(?i)heart_?beat|keep[-_ ]?alive|心跳`) // idle, before it has come twice
	detailWords  = regexp.MustCompile(`(?i)\b(?:debug|trace|verbose)\b`)
	refusalWords = regexp.MustCompile(`(?i)\b(?:ok|success)"?\s*[=:]\s*false|\b(?:failed|failure|denied|refused|rejected|cannot|could not|unable to|timed out)\b`)
)

// A candidate is a line that may be offered.
type candidate struct {
	entry
	worth   worth
	doubted bool // it may not be the input's doing
	note    string
}

// rank returns the lines of a window that could prove its input, best first.
func rank(w *window, idle []*kind) []candidate {
	var all []candidate
	for _, e := range w.entries {
		if e.kind.idle(w) || troubled(e.Line) || tally.IsFrame(e.Text) || pulseWords.MatchString(e.Shown) {
			continue
		}
		c := candidate{entry: e, worth: worthOf(e.Line), doubted: true}
		var kin int
		if c.worth < namedState {
			kin = e.kind.kinAmong(idle)
		}
		switch after := e.At.Sub(w.at); {
		case kin >= mostKin:
			continue
		case kin > 0 && c.worth < stateLike:
			c.note = "The game writes a line much like this one when it is left alone."
		case w.launch:
			c.doubted = false
		case c.worth == echoed:
			c.note = "The game may write this line for any input, even one that does nothing."
		case after > prompt:
			c.note = fmt.Sprintf("This line came %.0f s after the input. Make sure that the input caused it.", after.Seconds())
		case e.kind.launched && c.worth < stateLike:
			c.note = "The game also wrote this line by itself, some time after its launch."
		case refusalWords.MatchString(e.Shown):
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

func worthOf(line event.Line) worth {
	switch text := line.Shown; {
	case line.RPC != "":
		return namedRPC
	case line.State != "":
		return namedState
	case replyWords.MatchString(text) && !echoWords.MatchString(text):
		return replyLike
	case echoWords.MatchString(text):
		return echoed
	case requestWords.MatchString(text):
		return request
	case stateWords.MatchString(text):
		return stateLike
	case detailWords.MatchString(text):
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

// kinAmong counts the kinds that differ from k in one word.
func (k *kind) kinAmong(others []*kind) (kin int) {
	for _, other := range others {
		if len(other.words) != len(k.words) || len(k.words) < 2 {
			continue
		}
		differ := 0
		for i, word := range k.words {
			if word != other.words[i] {
				differ++
			}
		}
		if differ == 1 {
			if kin++; kin == mostKin {
				break
			}
		}
	}
	return kin
}
