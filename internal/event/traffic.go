package event

import "time"

// Traffic sums round trips to the game's bridge.
type Traffic struct {
	Calls int
	Took  time.Duration
}
