// Package verdict holds the rules that turn inputs and log lines into verdicts,
// and verdicts into a run's outcome. It is pure: it reads no clock and does no
// I/O. docs/verdicts.md states the rules that the comments here cite by number.
package verdict

import (
	"fmt"

	"midwatch/internal/event"
)

// A Finding is a reason with its explanation. As an error, it ends a case.
type Finding struct {
	Reason event.Reason
	Detail string
	Clue   event.Clue
	Proof  event.Proof
}

// Findingf makes a finding whose detail is formatted as by [fmt.Sprintf].
func Findingf(reason event.Reason, format string, args ...any) *Finding {
	return &Finding{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

func (f *Finding) on(proof event.Proof) *Finding {
	f.Proof = proof
	return f
}

func (f *Finding) with(clue event.Clue) *Finding {
	f.Clue = clue
	return f
}

func (f *Finding) Error() string { return f.Detail }

// quote shows a line, cut to what fits in a sentence.
func quote(l event.Line) string {
	const most = 200
	text := []rune(l.Shown)
	if len(text) > most {
		text = append(text[:most], '…')
	}
	return "“" + string(text) + "”"
}
