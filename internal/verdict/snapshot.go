package verdict

import (
	"fmt"
	"slices"
	"strings"

	"midwatch/internal/event"
)

// Snapshot takes what a snapshot of the current turn showed. A flag is added
// to the detail, and changes no verdict.
func (l *Ledger) Snapshot(s event.Snapshot) {
	if len(s.Flags) == 0 {
		return
	}
	t := l.turn
	t.differs = t.differs || slices.Contains(s.Flags, event.Differs)
	if note := fmt.Sprintf(" Snapshot %s %s.", s.Name, Flagged(s.Flags)); !strings.Contains(t.notes, note) {
		t.notes += note
	}
}

// Flagged says what flags mean, with a snapshot as the subject.
func Flagged(flags []event.Flag) string {
	meanings := map[event.Flag]string{
		event.Differs: "differs from its reference",
		event.Magenta: "shows the magenta of a missing texture",
		event.Blank:   "is blank",
	}
	var parts []string
	for _, f := range flags {
		parts = append(parts, meanings[f])
	}
	return strings.Join(parts, " and ")
}
