package starter

import (
	"regexp"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
)

// anchor returns the pattern of the last line that both launches logged, and that line.
func anchor(_ gamelog.Format, first, second []event.Line) (pattern, line string) {
	for _, l := range slices.Backward(second) {
		if slices.ContainsFunc(first, func(f event.Line) bool { return f.Text == l.Text }) && strings.TrimSpace(l.Text) != "" {
			return "^" + regexp.QuoteMeta(l.Text), l.Text
		}
	}
	return "", ""
}
