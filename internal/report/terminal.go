package report

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// A console is where a view prints: a terminal, or plain lines anywhere else.
// A view that cannot be printed is no reason to stop a run, so it ignores errors.
type console struct {
	w      io.Writer
	width  int // zero if it is not a terminal
	colour bool
}

func newConsole(w io.Writer) console {
	c := console{w: w}
	if f, ok := w.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		c.width, _, _ = term.GetSize(int(f.Fd()))
		c.colour = c.width > 0 && os.Getenv("NO_COLOR") == ""
	}
	return c
}

func (c console) print(text string) { _, _ = io.WriteString(c.w, text) }

// paragraph prints text with an indent, wrapped on a terminal.
func (c console) paragraph(indent int, text string) {
	text = prose.Plain(text)
	if c.width > 2*indent {
		text = ansi.Wrap(text, c.width-indent, "")
	}
	for line := range strings.SplitSeq(text, "\n") {
		c.print(strings.Repeat(" ", indent) + line + "\n")
	}
}

// paint gives text a verdict's colour.
func (c console) paint(v event.Verdict, text string) string {
	if !c.colour {
		return text
	}
	colour := map[event.Verdict]ansi.BasicColor{
		event.Pass: ansi.Green, event.Fail: ansi.Red, event.Evidence: ansi.Cyan,
		event.Blocked: ansi.Magenta, event.Skip: ansi.Yellow, event.NA: ansi.Blue,
	}[v]
	return ansi.NewStyle().Bold().ForegroundColor(colour).Styled(text)
}

// label is a verdict, padded to the longest.
func (c console) label(v event.Verdict) string { return c.paint(v, fmt.Sprintf("%-8s", v)) }

// counts shows all six verdicts alike, so that what was not judged is as plain
// to see as what passed.
func (c console) counts(t event.Tally) string {
	var parts []string
	for _, v := range event.Verdicts() {
		part := fmt.Sprintf("%s %d", v, t[v])
		if t[v] > 0 {
			part = c.paint(v, part)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "  ")
}
