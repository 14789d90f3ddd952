package outlook

import (
	"context"

	"midwatch/internal/forecast"
	"midwatch/internal/record"
)

// History returns a suite's regression runs on one platform and device, oldest
// first. An empty device means that of the latest run.
func History(ctx context.Context, store *record.Store, suiteName, platform, device string) ([]forecast.Run, error) {
	runs, err := store.Timings(ctx, suiteName, platform, device)
	history := make([]forecast.Run, len(runs))
	for i, run := range runs {
		history[i] = forecast.Run{ID: run.ID, Timings: make([]forecast.Timing, len(run.Parts))}
		for j, p := range run.Parts {
			history[i].Timings[j] = forecast.Timing{Part: forecast.Part{Key: p.Key, Verb: p.Verb}, Seconds: p.Seconds / float64(p.Cycles)}
		}
	}
	return history, err
}
