package cli

import (
	"fmt"
	"strings"
	"time"
)

const day = 24 * time.Hour

// A timeOfDay is what a clock shows, counted from 00:00.
type timeOfDay time.Duration

func parseTimeOfDay(text string) (timeOfDay, error) {
	tidy := strings.NewReplacer(" ", "", "a.m.", "am", "p.m.", "pm", ".", ":").Replace(strings.ToLower(text))
	if tidy == "24:00" {
		return 0, nil
	}
	for _, layout := range []string{"15:04", "15:04:05", "3pm", "3:04pm", "3:04:05pm"} {
		if t, err := time.Parse(layout, tidy); err == nil && t.Nanosecond() == 0 {
			return shown(t), nil
		}
	}
	return 0, fmt.Errorf("--until %q is not a time of day such as 07:00, 19:30 or 7am", text)
}

func shown(t time.Time) timeOfDay {
	h, m, s := t.Clock()
	return timeOfDay(time.Duration(h*3600+m*60+s) * time.Second)
}

// after returns the first moment after now at which the clock of now's zone
// shows this time, or jumps over it. [time.Date] leaves open which side of a
// change of clocks it picks, so this walks from one change to the next.
func (d timeOfDay) after(now time.Time) time.Time {
	for from := now.Truncate(time.Second); ; {
		at := from.Add((time.Duration(d-shown(from)) + day) % day)
		if !at.After(now) {
			at = at.Add(day)
		}
		_, change := from.ZoneBounds()
		if !change.After(from) || at.Before(change) {
			return at
		}
		_, before := from.Zone()
		_, after := change.Zone()
		if skipped := time.Duration(after-before) * time.Second; at.Sub(change) < skipped {
			return change
		}
		from = change
	}
}
