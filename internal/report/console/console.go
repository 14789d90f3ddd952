// Package console prints for a person, wrapped and coloured on a terminal.
package console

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

// A Console is where a view prints: a terminal, or plain lines anywhere else.
// A view that cannot be printed is no reason to stop a run, so it ignores errors.
type Console struct {
	w      io.Writer
	Width  int // zero if it is not a terminal
	colour bool
}

// New returns the console that w is.
func New(w io.Writer) Console {
	c := Console{w: w}
	if f, ok := w.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		c.Width, _, _ = term.GetSize(int(f.Fd()))
		c.colour = c.Width > 0 && os.Getenv("NO_COLOR") == ""
	}
	return c
}

// Print prints text as it is.
func (c Console) Print(text string) { _, _ = io.WriteString(c.w, text) }

// Paragraph prints text with an indent, wrapped on a terminal.
func (c Console) Paragraph(indent int, text string) {
	text = prose.Plain(text)
	if c.Width > 2*indent {
		text = ansi.Wrap(text, c.Width-indent, "")
	}
	for line := range strings.SplitSeq(text, "\n") {
		c.Print(strings.Repeat(" ", indent) + line + "\n")
	}
}

// Paint gives text a verdict's colour.
func (c Console) Paint(v event.Verdict, text string) string {
	if !c.colour {
		return text
	}
	colour := map[event.Verdict]ansi.BasicColor{
		event.Pass: ansi.Green, event.Fail: ansi.Red, event.Evidence: ansi.Cyan,
		event.Blocked: ansi.Magenta, event.Skip: ansi.Yellow, event.NA: ansi.Blue,
	}[v]
	return ansi.NewStyle().Bold().ForegroundColor(colour).Styled(text)
}

// Label is a verdict, padded to the longest.
func (c Console) Label(v event.Verdict) string { return c.Paint(v, fmt.Sprintf("%-8s", v)) }

// Counts shows all six verdicts alike, so that what was not judged is as plain
// to see as what passed.
func (c Console) Counts(t event.Tally) string {
	var parts []string
	for _, v := range event.Verdicts() {
		part := fmt.Sprintf("%s %d", v, t[v])
		if t[v] > 0 {
			part = c.Paint(v, part)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "  ")
}
