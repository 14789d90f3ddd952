package event

import "time"

// A Past is what a run is compared with: the regression runs of its suite,
// platform and device, as they stood when it began.
type Past struct {
	Runs int
	// LastGood is the latest that passed and left out none of this run's cases that had run before; nil if none has.
	LastGood *Origin
	// Failing holds each FAIL of this run's cases that has been seen since the
	// case last ran in a run that passed, with the first run that had it.
	Failing map[Failure]Origin
	// Taps are those of this run's cases on the latest nights that left none out, oldest first.
	Taps []Taps
	// Good holds the latest of such nights that passed, oldest first.
	Good []Peaks
}

// An Origin names a run and its build.
type Origin struct{ Run, Build string }

// A Failure is one way in which one case fails.
type Failure struct {
	Case   string
	Reason Reason
}

// Taps counts taps, and how often they needed help.
type Taps struct{ Made, Repeats, Fallbacks int }

// Add counts more taps in.
func (t *Taps) Add(more Taps) {
	t.Made, t.Repeats, t.Fallbacks = t.Made+more.Made, t.Repeats+more.Repeats, t.Fallbacks+more.Fallbacks
}

// Peaks are the worst that a run measured of what gates can limit. Zero was not measured.
type Peaks struct {
	Cycles             int
	FrameP95, FrameP99 time.Duration
	Load               map[string]time.Duration // each case's longest product time in a PASS
	Growth             int64                    // of memory, from the first cycle's end to the last's
	HasGrowth          bool
}

// A Night is the summary of one regression run.
type Night struct {
	Origin
	Started          time.Time
	Platform, Device string
	Outcome          Outcome // empty while it runs, or if it was killed
	Peaks            Peaks   // without Load, which Cases holds
	CycleTimes       Times   // of the cycles that ran to their end
	Cases            []CaseSummary
	Failures         []Failure
}

// A CaseSummary is what one case came to over a night.
type CaseSummary struct {
	Case                               string
	Product                            Times // of its passes, which N therefore counts
	Failed, Evidence, Blocked, Skipped int
	Taps                               Taps
}

// Times sums up durations, in seconds.
type Times struct {
	N                           int
	Total, Squares, Least, Most float64
}

// Add counts more durations in.
func (t *Times) Add(more Times) {
	if t.N == 0 {
		*t = more
	} else if more.N > 0 {
		*t = Times{t.N + more.N, t.Total + more.Total, t.Squares + more.Squares, min(t.Least, more.Least), max(t.Most, more.Most)}
	}
}

// Mean is the mean duration, if there is any.
func (t Times) Mean() float64 { return t.Total / float64(max(t.N, 1)) }
