package device

import "time"

// A Polled is a [Log] that does not hear of a line at once.
type Polled interface {
	// Resolution is about the longest that a line takes to be noticed.
	Resolution() time.Duration
}
