package report

import (
	"fmt"
	"time"

	"midwatch/internal/event"
)

// length is how long a run took, without its pauses, or, if it has not ended, its cycles so far.
func length(run event.Run) (d time.Duration) {
	if run.End != nil {
		return run.End.At.Sub(run.At) - paused(run)
	}
	byDevice := map[string]time.Duration{} // devices run side by side
	for _, c := range run.Cycles {
		byDevice[c.Device] += c.Took
		d = max(d, byDevice[c.Device])
	}
	return d
}

// paused is how long a run lay stopped before it was resumed.
func paused(run event.Run) (d time.Duration) {
	for _, p := range run.Pauses {
		d += p.Until.Sub(p.From)
	}
	return d
}

func rounded(d time.Duration) time.Duration {
	if d > time.Minute {
		return d.Round(time.Second)
	}
	return d.Round(100 * time.Millisecond)
}

// span shows a duration to the precision that its size calls for.
func span(d time.Duration) string {
	switch {
	case d >= time.Minute:
		return d.Round(time.Second).String()
	case d >= 10*time.Second:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}
