package game

import (
	"fmt"
	"time"
)

type level string

const (
	debug level = "debug"
	info  level = "info"
)

// logf writes one line, stamped with the game's own time. Like any engine, the
// game plays on when nobody reads its log.
func (g *Game) logf(l level, part, format string, args ...any) {
	stamp := time.Time{}.Add(g.now).Format("15:04:05.000")
	_, _ = fmt.Fprintf(g.log, "%s [%s] %s: %s\n", stamp, l, part, fmt.Sprintf(format, args...))
}
