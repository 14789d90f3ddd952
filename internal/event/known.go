package event

// A KnownBug is the one way in which a case is expected to fail.
type KnownBug struct {
	Bug    string // its id in the user's tracker
	Reason Reason // of a FAIL
}

// IsKnown reports whether a result is the known bug of its case.
func (r RunStarted) IsKnown(result Result) bool {
	known, listed := r.Known[result.Case]
	return listed && known.Reason == result.Reason && !result.Astray && result.Verdict() == Fail
}
