package runner

import "context"

// A stopwatch gathers the frame times of a cycle.
type stopwatch struct{}

// timeFrames takes the game's latest frame times, after a case.
func (c *cycle) timeFrames(context.Context) {}

// recordFrames emits the cycle's frame times.
func (c *cycle) recordFrames(context.Context) {}
