package suite

import "time"

// The bounds on a suite. Each lies far above real use, and keeps a damaged or
// runaway file from taking the host's memory or the night.
const (
	MaxFileBytes = 16 << 20           // as stored, and with aliases written out; 5,000 cases take about 1 MB
	maxNesting   = 100                // of YAML collections, and of do, repeat and if
	maxSteps     = 10_000             // in a case, route or routine, with do and repeat written out
	maxSide      = 16_384             // of a screen, in pixels; twice that of an 8K display
	maxNotches   = 1000               // in one scroll
	maxDuration  = 7 * 24 * time.Hour // longer than any run, and safe to add up
	maxProblems  = 1000               // nobody reads more, and each may search every name for the nearest
)
