// Package pause waits for a time, but no longer than a context lasts.
package pause

import (
	"context"
	"time"
)

// For waits for a length of time, or returns why the context ended first.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// Until is [For] up to a moment.
func Until(ctx context.Context, t time.Time) error { return For(ctx, time.Until(t)) }
