package event

import "time"

// Frames tells how long the game's frames took in one cycle.
type Frames struct {
	Cycle         int
	Count         int
	P50, P95, P99 time.Duration
}

func (Frames) event() {}
