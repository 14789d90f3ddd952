package gamelog

import (
	"bytes"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"midwatch/internal/event"
)

const (
	// maxLine bounds the memory that a writer without line ends can take. It is
	// far above any engine's own limit, and holds a dumped JSON document.
	maxLine = 256 << 10

	// cutMark stands where a line was cut, so that ^ and $ do not match there.
	cutMark = "…"
)

// A stream cuts one run of bytes into lines.
type stream struct {
	name string
	emit func(event.Line)
	gap  func(why string)

	header   event.Header // of the lines being written
	decoder  decoder
	held     []byte     // the unfinished line
	mark     event.Mark // when it began
	ends     *lineEnds  // set for a saved log, whose lines are numbered
	ended    int        // the line feeds so far
	overlong bool       // its start has been delivered, and the rest is being dropped
}

func (s *stream) write(data []byte, mark event.Mark) {
	if s.mark != mark && !s.begun() {
		s.mark = mark
	}
	text := s.decoder.decode(data)
	if bytes.IndexByte(text, 0) >= 0 {
		text = bytes.ReplaceAll(text, []byte{0}, nil)
	}
	if s.ends != nil {
		text = s.ends.unify(text)
	}
	now := time.Now()
	for {
		end := bytes.IndexAny(text, "\r\n")
		if end < 0 {
			s.hold(text, now)
			return
		}
		s.hold(text[:end], now)
		s.endLine(now)
		if text[end] == '\n' {
			s.ended++
		}
		s.mark = mark
		text = text[end+1:]
	}
}

// begun reports whether a line is under way. A colour reset that trails the
// line before does not begin one.
func (s *stream) begun() bool {
	return s.overlong || len(s.decoder.partial) > 0 || clean(s.held) != ""
}

func (s *stream) hold(text []byte, now time.Time) {
	if s.overlong {
		return
	}
	room := maxLine - len(s.held)
	if len(text) <= room {
		s.held = append(s.held, text...)
		return
	}
	s.held = append(append(s.held, text[:room]...), cutMark...)
	s.gap(fmt.Sprintf("a line of %s is longer than %d KiB and the rest of it was not read; have the game write shorter lines", s.name, maxLine>>10))
	s.endLine(now)
	s.overlong = true
}

func (s *stream) endLine(now time.Time) {
	if text := clean(s.held); strings.TrimSpace(text) != "" && text != cutMark {
		s.emit(event.Line{Source: s.name, Text: text, At: now, Mark: s.mark, Header: s.header})
	}
	s.held, s.overlong = s.held[:0], false
}

// finish delivers the unfinished line of a writer that has ended.
func (s *stream) finish() {
	s.endLine(time.Now())
	s.decoder.partial = nil
}

// restart is finish for a stream whose next bytes may be in another encoding.
func (s *stream) restart() {
	s.finish()
	s.decoder = decoder{}
}

// interrupt keeps the text on the two sides of a gap from joining into a line
// that the game never wrote.
func (s *stream) interrupt() {
	if text := clean(s.held); text == "" || text == cutMark {
		return
	}
	s.held = append(s.held, cutMark...)
	s.endLine(time.Now())
	s.held = append(s.held, cutMark...)
}

// clean returns a line as valid UTF-8 that is safe to print on a terminal.
func clean(line []byte) string {
	for _, b := range line {
		if (b < ' ' && b != '\t') || b > '~' {
			// Strip trusts the length that a lead byte claims, so mend first.
			return strings.Map(printable, ansi.Strip(strings.ToValidUTF8(string(line), "\uFFFD")))
		}
	}
	return string(line)
}

func printable(r rune) rune {
	if r == '\uFEFF' || (r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control)) {
		return -1
	}
	return r
}
