package game

import (
	"fmt"
	"time"

	"midwatch/internal/demo/fault"
)

type level string

const (
	debug   level = "debug"
	info    level = "info"
	warning level = "warning"
	fatal   level = "fatal"
)

// logf writes one line, stamped with the game's own time. Like any engine, the
// game plays on when nobody reads its log.
func (g *Game) logf(l level, part, format string, args ...any) {
	stamp := time.Time{}.Add(g.now).Format("15:04:05.000")
	_, _ = fmt.Fprintf(g.log, "%s [%s] %s: %s\n", stamp, l, part, fmt.Sprintf(format, args...))
}

// attest logs a line on which a verdict may rest, and notes in the journal that it did.
func (g *Game) attest(deed fault.Deed, name, part, text string) {
	g.trouble.Note(fault.Entry{Deed: deed, Name: name, Text: text})
	g.logf(info, part, "%s", text)
}
