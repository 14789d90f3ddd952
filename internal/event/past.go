package event

// A Past is what a run is compared with: the earlier regression runs of its suite and platform.
type Past struct {
	Runs     int
	LastGood *Origin // the latest that passed; nil if none has
	// Failing holds each FAIL that has been seen since then, with the first run that had it.
	Failing map[Failure]Origin
}

// An Origin names a run and its build.
type Origin struct{ Run, Build string }

// A Failure is one way in which one case fails.
type Failure struct {
	Case   string
	Reason Reason
}
