package verdict

import (
	"fmt"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/suite"
)

// steadyFor is how long a widget's text must stand to be a value, and not one
// that a counter passes on its way.
const steadyFor = 500 * time.Millisecond

// A Steadiness follows a widget's text from reading to reading.
type Steadiness struct {
	text  string
	since time.Time // zero unless exactly one widget showed
}

// Steady takes a reading's drawn widgets, and reports whether they are one whose text has come to rest.
func (s *Steadiness) Steady(drawn []device.Widget, at time.Time) bool {
	switch {
	case len(drawn) != 1:
		*s = Steadiness{}
		return false
	case s.since.IsZero() || s.text != drawn[0].Text:
		*s = Steadiness{drawn[0].Text, at}
	}
	return at.Sub(s.since) >= steadyFor
}

// Unread explains a read whose widget gave no value.
func (l *Ledger) Unread(r suite.Read, all []device.Widget, limit time.Duration) *Finding {
	why, reason := l.reads(all), event.TargetNotFound
	switch drawn := len(Drawn(all)); {
	case drawn > 1:
		why = fmt.Sprintf("its path names %d widgets that show", drawn)
	case drawn == 1:
		why, reason = "its text was empty or did not come to rest; "+why, event.ValueUnknown
	case len(all) > 0:
		reason = event.TargetHidden
	}
	return Findingf(reason, "Widget %s could not be read within %v: %s. Check the picture, then the path.", r.Widget, limit, why).on(event.ScreenProof)
}
