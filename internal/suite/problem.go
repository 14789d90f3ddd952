package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// A Problem is a mistake in a suite or, as a warning, a doubt about it.
type Problem struct {
	Position        // Line is 0 when the file as a whole is at fault
	Message  string // what is wrong
	Remedy   string // what to do about it
	Source   string // the line at Position; empty if there is none, or it holds a secret
	Warning  bool
}

// String gives the place and the message, the source line with a caret, and
// the remedy. It is safe to print on a terminal, and has no final newline.
func (p Problem) String() string {
	place, level := p.File, "error"
	if p.Line > 0 {
		place = fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
	}
	if p.Warning {
		level = "warning"
	}
	lines := []string{printable(place + ": " + level + ": " + p.Message)}
	if p.Source != "" {
		before, after := excerpt(p.Source, p.Column)
		lines = append(lines, "    "+before+after, "    "+strings.Repeat(" ", ansi.StringWidth(before))+"^")
	}
	if p.Remedy != "" {
		lines = append(lines, "  "+printable(p.Remedy))
	}
	return strings.Join(lines, "\n")
}

// excerpt cuts a line at a column, and shortens both parts so that the line
// does not wrap and lose its caret.
func excerpt(line string, column int) (before, after string) {
	const lead, width = 70, 110
	runes := []rune(line)
	at := min(max(column-1, 0), len(runes))
	from := max(at-lead, 0)
	to := min(from+width, len(runes))
	before, after = printable(string(runes[from:at])), printable(string(runes[at:to]))
	if from > 0 {
		before = "..." + before
	}
	if to < len(runes) {
		after += "..."
	}
	return before, after
}

// printable spells out the characters that would steer a terminal.
func printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '\t':
			b.WriteString("    ")
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Problems are sorted by file, line and column.
type Problems []Problem

func (ps Problems) Error() string {
	texts := make([]string, len(ps))
	for i, p := range ps {
		texts[i] = p.String()
	}
	return strings.Join(texts, "\n\n")
}

// A problemSet gathers problems. An alias or a routine leads to one place many
// times, and its mistake is told once.
type problemSet map[Problem]bool

func (set problemSet) add(at Position, message, remedy string) {
	set[Problem{Position: at, Message: message, Remedy: remedy}] = true
}

// present sorts problems, adds their source lines and masks secrets.
func (s *Suite) present(set problemSet, warning bool) Problems {
	var ps Problems
	for p := range set {
		p.Message, p.Remedy, p.Warning = s.Secrets.Mask(p.Message), s.Secrets.Mask(p.Remedy), warning
		// A masked line would put the caret in the wrong place, so it is left out.
		if line := s.line(p.Position); !s.Secrets.within(line) {
			p.Source = line
		}
		ps = append(ps, p)
	}
	slices.SortFunc(ps, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Message, b.Message), cmp.Compare(a.Remedy, b.Remedy))
	})
	return ps
}
