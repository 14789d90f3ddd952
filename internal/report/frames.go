package report

import (
	"fmt"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/verdict"
)

type framesJSON struct {
	Cycle   int     `json:"cycle"`
	Count   int     `json:"count"`
	P50     float64 `json:"p50_ms"`
	P95     float64 `json:"p95_ms"`
	P99     float64 `json:"p99_ms"`
	Sampled float64 `json:"sampled_seconds"`
}

func newFramesJSON(f event.Frames) framesJSON {
	ms := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	return framesJSON{Cycle: f.Cycle, Count: f.Count, P50: ms(f.P50), P95: ms(f.P95), P99: ms(f.P99), Sampled: f.Sampled.Seconds()}
}

// frameTimes is a sentence on the game's frame times, or "" if none were measured.
func frameTimes(run event.Run) string {
	times, share := run.FrameTimes()
	if len(times) == 0 {
		return ""
	}
	return fmt.Sprintf("p50 %v, p95 %v, p99 %v, longest %v, %s", times.Percentile(50), times.Percentile(95), times.Percentile(99),
		times.Percentile(100), verdict.FrameSample(times, share))
}
